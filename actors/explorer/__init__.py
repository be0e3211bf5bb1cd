"""The explorer runs one exploration or creation at a time."""

from actors.explorer.mail import StartRun
from actors.explorer.runs import start_run
from actors.explorer.scheduling import schedule
from actors.runtime.runner import JobHandler
from kind.jobs import JobPayload

__all__ = ["HANDLERS", "schedule"]

HANDLERS: dict[type[JobPayload], JobHandler] = {StartRun: start_run}
