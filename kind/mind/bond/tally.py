"""The bond's counts, and the level that follows from them."""

from datetime import datetime, timedelta
from math import isqrt
from typing import Self

from pydantic import NonNegativeInt

from config.bond import Bond
from kind.mind import tasks
from kind.mind.tasks import Task
from kind.records import Record, Time

TASK_XP, SESSION_XP, RETURN_XP = 10, 5, 2
MAX_XP = 10**12
MAX_COUNT = 2**53 - 1  # the largest that a page's JavaScript reads exactly
HOUR_MS = 3_600_000

_LONGEST_INCREMENT = timedelta(minutes=5)
_NIGHT_ENDS = 5


class Tally(Record):
    xp: NonNegativeInt = 0
    tasks_done: NonNegativeInt = 0
    failures: NonNegativeInt = 0
    sessions: NonNegativeInt = 0
    active_ms: NonNegativeInt = 0
    longest_task_ms: NonNegativeInt = 0
    task_kinds: NonNegativeInt = 0
    nights: NonNegativeInt = 0
    host_tokens: NonNegativeInt = 0

    @property
    def level(self) -> int:
        return level_of(self.xp)

    def plus(self, **gains: int) -> Self:
        return self.at_least(**{name: getattr(self, name) + gain for name, gain in gains.items()})

    def at_least(self, **counts: int) -> Self:
        """Raises counts to these values. All changes use it, so none falls or passes its cap."""
        raised = {name: max(getattr(self, name), count) for name, count in counts.items()}
        capped = {name: min(n, MAX_XP if name == "xp" else MAX_COUNT) for name, n in raised.items()}
        return self.replace(**capped)


class Dates(Record):
    first_seen_at: Time | None = None
    updated_at: Time | None = None
    present_at: Time | None = None  # the last sign of the owner, in a host's session or Kin's own
    talked_at: Time | None = None  # their last message in Kin's own conversation

    def is_back(self, at: datetime, settings: Bond) -> bool:
        away = timedelta(hours=settings.away_hours)
        return self.present_at is None or at - self.present_at >= away


class Stopwatch(Record):
    """The active time of one open task."""

    id: str
    active_ms: NonNegativeInt = 0
    read_at: Time | None = None  # None while the task is paused

    def increment_ms(self, now: datetime) -> int:
        """Returns the time since the last reading, capped because the machine may have slept."""
        passed = min(now - (self.read_at or now), _LONGEST_INCREMENT)
        return max(passed // timedelta(milliseconds=1), 0)


def xp_for(level: int) -> int:
    return 50 * level * (level - 1) // 2


def level_of(xp: int) -> int:
    """Solves 25·L·(L−1) ≤ xp as (2L−1)² ≤ 4·⌊xp/25⌋ + 1, in integers for exact boundaries."""
    return (isqrt(4 * (xp // 25) + 1) + 1) // 2


def is_night(local: datetime) -> bool:
    return local.hour < _NIGHT_ENDS


def runs(task: Task, settings: Bond, now: datetime) -> bool:
    """Whether a task is active. A host may work on after the lock lapses, but Kin does not."""
    under_way = task.locked or not tasks.is_kins_own(task)
    silent = tasks.is_idle(task, settings.task_silence_hours, now)
    return under_way and not silent and not task.needs_review
