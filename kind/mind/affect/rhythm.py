"""Infers Kin's daily rhythm from the times at which the owner writes.

Rhythm affects tone and timing only. The contact gate alone decides whether Kin may write.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise
from typing import Literal

from config.settings import Settings
from kind.records import Entry, Line, Record, Time


class Phase(StrEnum):
    AWAKE = "awake"
    SETTLING = "settling"
    DROWSY = "drowsy"
    RESTING = "resting"
    ROUSED = "roused"
    RECOVERING = "recovering"


STATED_FOR = timedelta(hours=2)
_REST_HOURS = range(5, 10)


class PhaseMove(Record):
    phase: Phase
    reason: Line | None = None


class StatedPhase(Entry):
    """A phase that a host named. It stands for a short while over the computed one."""

    phase: Phase
    until: Time


class Rhythm(Record):
    status: Literal["forming", "formed"]
    phase: Phase
    days: int
    windows: int
    bedtime: str | None = None
    wake_time: str | None = None


def read(
    times: Sequence[datetime], stated: StatedPhase | None, settings: Settings, now: datetime
) -> Rhythm:
    """Computes the rhythm from the times of the owner's recent messages."""
    zone, gap = settings.timezone, timedelta(minutes=settings.rhythm.gap_minutes)
    windows = 1 + sum(b - a > gap for a, b in pairwise(sorted(times))) if times else 0
    local = [at.astimezone(zone) for at in times]
    days = len({at.date() for at in local})
    rhythm = Rhythm(status="forming", phase=Phase.AWAKE, days=days, windows=windows)
    if days >= settings.rhythm.min_days and windows >= settings.rhythm.min_windows:
        rhythm = rhythm.replace(status="formed")
        if rest := _rest_hours(local):
            silent = now - max(times)
            rhythm = rhythm.replace(
                phase=_phase(now.astimezone(zone).hour, rest, silent / gap),
                bedtime=f"{rest[0]:02}:00",
                wake_time=f"{(rest[-1] + 1) % 24:02}:00",
            )
    return rhythm.replace(phase=stated.phase) if stated and now < stated.until else rhythm


def _rest_hours(local: Sequence[datetime]) -> list[int]:
    """Returns the hours of the longest lull. One late night in five days does not break it."""
    active = {(at.date(), at.hour) for at in local}
    rare = len({day for day, _ in active}) / 5
    quiet = [sum(hour == when for _, when in active) <= rare for hour in range(24)]
    if all(quiet):
        return []
    lulls = []
    for start in range(24):
        if quiet[start] and not quiet[start - 1]:
            length = next(n for n in range(24) if not quiet[(start + n) % 24])
            lulls.append([(start + n) % 24 for n in range(length)])
    longest = max(lulls, key=len, default=[])
    if len(longest) < min(_REST_HOURS):
        return []
    # A lull longer than sleep is mostly a busy day: keep the part nearest the small hours.
    length = min(len(longest), max(_REST_HOURS))
    spans = [longest[n : n + length] for n in range(len(longest) - length + 1)]
    return min(spans, key=lambda span: sum(min((h - 3) % 24, (3 - h) % 24) for h in span))


def _phase(hour: int, rest: Sequence[int], gaps_of_silence: float) -> Phase:
    if hour in rest:
        if gaps_of_silence <= 1:
            return Phase.ROUSED
        return Phase.RECOVERING if gaps_of_silence <= 2 else Phase.RESTING
    if hour == (rest[-1] + 1) % 24:
        return Phase.RECOVERING
    return {1: Phase.DROWSY, 2: Phase.SETTLING}.get((rest[0] - hour) % 24, Phase.AWAKE)
