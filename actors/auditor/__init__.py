"""The auditor tests predictions and revises the personality."""

from actors.auditor.daily_audit import Audit, review, schedule
from actors.runtime.runner import Work
from actors.services.growth.revoke import Disown, disown, heard
from kind.jobs import Mail

__all__ = ["WORK", "heard", "schedule"]

WORK: dict[type[Mail], Work] = {Audit: review, Disown: disown}
