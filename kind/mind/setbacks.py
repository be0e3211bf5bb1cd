"""Notices that the machine's clock has been set back, and says where stored times belong then.

Kin cannot tell which clock was right, the old or the new. It follows the new one, and moves the
times that now lie in the future, in their order. But a machine that starts in 1970 must not redate
years of life, so a setback over days that Kin really lived through is not believed.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from kind.records import Record, Time

_SLIGHT = timedelta(minutes=1)  # no more than the wait for a tick
_SHORT = timedelta(days=3)
_LEAPS_KEPT = 8
_BEFORE_KIN = datetime(2025, 1, 1, tzinfo=UTC)


class Leap(Record):
    """Days with no tick: the machine was off, or its clock jumped ahead."""

    start: Time
    end: Time
    paused_until: Time | None = None  # the owner's pause as it began


class Reading(Record):
    """The clock as the last tick saw it."""

    at: Time | None = None
    reached: Time | None = None  # later than `at` after a setback that was not believed
    leaps: tuple[Leap, ...] = ()


@dataclass(frozen=True)
class Setback:
    was: datetime
    now: datetime
    believed: bool
    paused_until: datetime | None  # of a pause that was asked for before the clock went ahead

    @property
    def by(self) -> timedelta:
        return self.was - self.now

    @property
    def days(self) -> timedelta:
        """The setback in whole days, by which an appointment moves and keeps its hour."""
        return timedelta(days=round(self.by / timedelta(days=1)))

    @property
    def is_long(self) -> bool:
        """Whether dates were so wrong that what came at them does not count as having come."""
        return self.by > _SHORT


def notice(
    last: Reading, born_at: datetime, paused_until: datetime | None, now: datetime
) -> tuple[Reading, Setback | None]:
    """Returns the new reading, and the setback if the clock has gone back since the last."""
    was, reached, leaps = last.at or now, last.reached or now, last.leaps
    if now - reached > _SHORT and reached > _BEFORE_KIN:
        leaps = (*leaps, Leap(start=reached, end=now, paused_until=paused_until))[-_LEAPS_KEPT:]
    reading = Reading(at=now, reached=max(reached, now), leaps=leaps)
    if was - now <= _SLIGHT:
        return reading, None
    undone = [leap for leap in leaps if leap.end > now]
    leapt = sum((leap.end - max(leap.start, now) for leap in undone), timedelta())
    lived = reached - max(now, born_at) - leapt
    believed = now > _BEFORE_KIN and lived <= max(_SHORT, leapt)
    if believed:
        reading = Reading(at=now, reached=now, leaps=tuple(x for x in leaps if x.end <= now))
    return reading, Setback(was, now, believed, undone[0].paused_until if undone else None)
