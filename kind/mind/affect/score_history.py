"""The course that a score has run. Each curve holds until the next, with its own parameters."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from kind.mind.affect.scores import Curve

_SAMPLES = 240
_INSTANT = timedelta(milliseconds=1)


def jump(curve: Curve) -> float:
    """How far its event moved the score. A new baseline or a review moves nothing."""
    return abs(curve.start - curve.before)


def distinct(history: Sequence[Curve]) -> list[Curve]:
    """A review repeats its curve and is left out. Curves of one instant are set a moment apart."""
    firsts = {(each.at, each.before, each.start): each.revision for each in reversed(history)}
    course: list[Curve] = []
    for curve in reversed(history):
        if curve.revision == firsts[curve.at, curve.before, curve.start]:
            crowded = course and curve.at >= course[-1].at
            course.append(curve.replace(at=course[-1].at - 2 * _INSTANT) if crowded else curve)
    return course[::-1]


def events(course: Sequence[Curve], since: datetime) -> list[Curve]:
    return [each for each in course if each.at >= since and jump(each)]


def times(since: datetime, now: datetime, steps: Iterable[datetime]) -> list[datetime]:
    """Even samples, and one on each side of a step, which keeps it sharp."""
    even = (since + (now - since) * n / _SAMPLES for n in range(_SAMPLES + 1))
    return sorted({*even, *(at - gap for at in steps for gap in (_INSTANT, timedelta()))})


def read(course: Sequence[Curve], at: datetime) -> tuple[float | None, float | None]:
    """The score and its baseline. Before the first event there was no feeling to show."""
    if place := bisect_right(course, at, key=lambda each: each.at):
        return round(course[place - 1].value(at), 2), course[place - 1].baseline
    if course and course[0].at - at <= _INSTANT:
        return course[0].before, course[0].baseline
    return None, None
