"""An open concern holds its feeling above the baseline, however long ago it was last spoken of."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from config.dimensions import Dimension
from config.settings import Concerns
from kind.mind.affect.scores import Curve, fade
from kind.mind.concerns import OPEN, Concern, ConcernKind

FEELINGS = {
    ConcernKind.CARE: Dimension.WORRY,
    ConcernKind.DISTRESS: Dimension.WORRY,
    ConcernKind.ANTICIPATION: Dimension.ANTICIPATION,
    ConcernKind.SHARED_PLAN: Dimension.ANTICIPATION,
}
_SHARE = 0.5  # of a concern's weight, which is added to the baseline
_NEARING_HOURS = (24, 30 * 24)  # half its weight comes over days, and half over months


def weight(concern: Concern, settings: Concerns, now: datetime) -> float:
    """Returns its intensity. A dated one weighs little months ahead, and most on its day."""
    if concern.due_at is None or concern.due_at <= concern.felt_at:
        return concern.intensity_at(now, settings)
    if now < concern.due_at:
        ahead = concern.due_at - now
        return sum(fade(concern.intensity / 2, 0, ahead, hours) for hours in _NEARING_HOURS)
    return concern.replace(felt_at=concern.due_at).intensity_at(now, settings)


def held_up(
    curves: Mapping[Dimension, Curve],
    concerns: Iterable[Concern],
    settings: Concerns,
    now: datetime,
) -> dict[Dimension, Curve]:
    """Returns the curves as they are felt now. One that is held up cites its concern instead."""
    felt = dict(curves)
    for concern in concerns:
        dimension = FEELINGS.get(concern.kind)
        if dimension is None or concern.state not in OPEN or concern.needs_review:
            continue
        curve = felt[dimension]
        floor = min(curve.baseline + _SHARE * weight(concern, settings, now), 100)
        if floor >= max(curve.value(now), curve.baseline + 1):
            cause = concern.non_null("revision", "judge", "evidence_ids", "needs_review")
            felt[dimension] = curve.replace(
                at=now, before=floor, start=floor, lag=0, reason=concern.content, **cause
            )
    return felt
