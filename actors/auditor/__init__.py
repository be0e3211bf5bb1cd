"""The auditor tests predictions and revises the personality."""

from actors.auditor.daily_audit import Audit, run_audit, schedule
from actors.runtime.runner import JobHandler
from actors.services.growth.revoke import Disown, disown, on_owner_message
from kind.jobs import JobPayload

__all__ = ["HANDLERS", "on_owner_message", "schedule"]

HANDLERS: dict[type[JobPayload], JobHandler] = {Audit: run_audit, Disown: disown}
