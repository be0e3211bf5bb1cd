"""Scores rise with events and fade with time.

An event stores a curve. Reading a score evaluates the curve, and writes nothing.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from pydantic import PositiveFloat

from config.dimensions import DRIVES, Dimension
from config.settings import Affect
from config.values import Score
from kind.errors import Invalid
from kind.mind.sources import Source, has_owner
from kind.records import Entry, Line, Record, Time

DRIVE_HALF_LIVES = 4
REBASE = "rebase"  # the action of a revision that growth brings about
# Silence must never raise these, or Kin would come to reproach its owner for it.
NEEDS_THE_OWNER = (Dimension.GRIEVANCE, Dimension.POSSESSIVENESS, Dimension.REASSURANCE)

# Absence may raise longing, but only this far at a time, and no higher than this.
_LONGING_STEP, _LONGING_CEILING = 10, 70

Driven = Literal[Dimension.INITIATIVE, Dimension.CURIOSITY]


class Motivation(Record):
    target: Score
    half_life_minutes: Literal[20, 60, 180]
    reason: Line | None = None


class Drive(Record):
    target: float
    half_life_hours: PositiveFloat
    lapses_at: Time


class Curve(Entry):
    """One dimension since its last event, with the parameters frozen by that event."""

    at: Time
    before: float
    start: float
    baseline: float
    half_life_hours: PositiveFloat
    drive: Drive | None = None
    grown: bool = False  # whether growth, and not the settings alone, gave the parameters
    lag: float = 0  # how much of `start - baseline` is left from a former baseline

    def drive_at(self, now: datetime) -> Drive | None:
        return self.drive if self.drive and now < self.drive.lapses_at else None

    def value(self, now: datetime) -> float:
        start, since = self.start, self.at
        if drive := self.drive:
            until = min(now, drive.lapses_at)
            start, since = fade(start, drive.target, until - since, drive.half_life_hours), until
        return fade(start, self.baseline, now - since, self.half_life_hours)

    def lag_at(self, now: datetime) -> float:
        return fade(self.lag, 0, now - self.at, self.half_life_hours)

    def shift(self, now: datetime) -> float:
        """Returns how far events have moved the score, ignoring drift to a new baseline."""
        return abs(self.value(now) - self.baseline - self.lag_at(now))

    def follows(self, affect: Affect) -> bool:
        dimension = Dimension(self.id)
        wanted = (affect.baseline(dimension), affect.half_life(dimension))
        return (self.baseline, self.half_life_hours) == wanted


def fade(start: float, target: float, elapsed: timedelta, half_life_hours: float) -> float:
    hours = max(elapsed / timedelta(hours=1), 0)  # a clock set back must not amplify a score
    return float(target + (start - target) * 0.5 ** (hours / half_life_hours))


def at_rest(dimension: Dimension, affect: Affect, now: datetime) -> Curve:
    """Returns the curve of a dimension that no event has moved."""
    baseline = affect.baseline(dimension)
    return Curve(
        id=dimension.value,
        at=now,
        before=baseline,
        start=baseline,
        baseline=baseline,
        half_life_hours=affect.half_life(dimension),
    )


def move(
    curve: Curve,
    value: float | None,
    motivation: Motivation | None,
    unused: Sequence[Source],
    affect: Affect,
    now: datetime,
) -> Curve:
    """Returns the curve after an event. `unused` is evidence that has not yet moved it."""
    dimension = Dimension(curve.id)
    if not unused:
        raise Invalid(f"{dimension} has already been moved by this evidence")
    before = curve.value(now)
    start = before if value is None else value
    if dimension in NEEDS_THE_OWNER and start > before and not has_owner(unused):
        raise Invalid(f"{dimension} may rise only on a message from the owner")
    drive = curve.drive_at(now)
    if motivation:
        hours = motivation.half_life_minutes / 60
        lapses_at = now + timedelta(minutes=motivation.half_life_minutes * DRIVE_HALF_LIVES)
        drive = Drive(target=motivation.target, half_life_hours=hours, lapses_at=lapses_at)
    return at_rest(dimension, affect, now).replace(before=before, start=start, drive=drive)


def in_absence(dimension: Dimension, value: float | None, present: float) -> float | None:
    """Limits a move that has no new evidence behind it."""
    if dimension is Dimension.LONGING and value is not None:
        return min(value, max(present, min(present + _LONGING_STEP, _LONGING_CEILING)))
    if dimension not in DRIVES:
        raise Invalid("with no new evidence, only a drive or longing may move")
    return value


def rebase(curve: Curve, affect: Affect, now: datetime) -> Curve:
    """Returns a curve that continues from the current value with new parameters."""
    rest, value = at_rest(Dimension(curve.id), affect, now), curve.value(now)
    return rest.replace(
        before=value,
        start=value,
        drive=curve.drive_at(now),
        lag=curve.lag_at(now) + curve.baseline - rest.baseline,
        needs_review=curve.needs_review,
    )


def reaches(score: float, threshold: float) -> bool:
    """Compares a score with a threshold as the score is displayed: rounded, halves up."""
    return int(score + 0.5) >= threshold
