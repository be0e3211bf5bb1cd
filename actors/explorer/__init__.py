"""The explorer runs one exploration or creation at a time."""

from actors.explorer.mail import Pursue
from actors.explorer.runs import pursue
from actors.explorer.scheduling import schedule
from actors.runtime.runner import Work
from kind.jobs import Mail

__all__ = ["WORK", "schedule"]

WORK: dict[type[Mail], Work] = {Pursue: pursue}
