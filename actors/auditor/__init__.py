"""The auditor tests predictions and revises the personality."""

from actors.auditor.reviewing import Audit, review, schedule
from actors.auditor.revoking import Disown, disown, heard
from actors.runner import Work
from kind.mind.jobs import Mail

__all__ = ["WORK", "heard", "schedule"]

WORK: dict[type[Mail], Work] = {Audit: review, Disown: disown}
