"""A score's history, for charts. Each curve applies until the next, with its own parameters."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from kind.mind.affect.scores import Curve

_SAMPLES = 240
_INSTANT = timedelta(milliseconds=1)


def jump(curve: Curve) -> float:
    """Returns how far the curve's event moved the score: 0 for a new baseline or a review."""
    return abs(curve.start - curve.before)


def distinct(history: Sequence[Curve]) -> list[Curve]:
    """Drops curves that a review repeated, and spaces out those that share an instant."""
    firsts = {(each.at, each.before, each.start): each.revision for each in reversed(history)}
    curves: list[Curve] = []
    for curve in reversed(history):
        if curve.revision == firsts[curve.at, curve.before, curve.start]:
            crowded = curves and curve.at >= curves[-1].at
            curves.append(curve.replace(at=curves[-1].at - 2 * _INSTANT) if crowded else curve)
    return curves[::-1]


def events(curves: Sequence[Curve], since: datetime) -> list[Curve]:
    return [each for each in curves if each.at >= since and jump(each)]


def times(since: datetime, now: datetime, steps: Iterable[datetime]) -> list[datetime]:
    """Returns evenly spaced sample times, plus one on each side of a step to keep it sharp."""
    even = (since + (now - since) * n / _SAMPLES for n in range(_SAMPLES + 1))
    return sorted({*even, *(at - gap for at in steps for gap in (_INSTANT, timedelta()))})


def read(curves: Sequence[Curve], at: datetime) -> tuple[float | None, float | None]:
    """Returns the score and its baseline at a time, or Nones before the first event."""
    if index := bisect_right(curves, at, key=lambda each: each.at):
        return round(curves[index - 1].value(at), 2), curves[index - 1].baseline
    if curves and curves[0].at - at <= _INSTANT:
        return curves[0].before, curves[0].baseline
    return None, None
