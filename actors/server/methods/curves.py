"""Serves the scores over time."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from actors.runtime.world import World
from actors.server.methods.registry import reads
from config.dimensions import Dimension
from kind.mind.affect import score_history
from kind.mind.affect.scores import Curve
from kind.mind.sources import Role
from kind.mind.text.words import clip
from kind.protocol import curves as p
from kind.protocol.memory import Said
from store import Store

_MOVED_MOST = 3
_EVENTS = 60
_EXCERPT = 160


@reads(p.AFFECT_HISTORY)
def history(request: p.HistoryRequest, world: World) -> p.AffectHistory:
    store, now = world.store, world.now()
    since = now - timedelta(days=request.days)
    asked = Dimension if request.dimensions is None else request.dimensions
    courses = {each: score_history.distinct(store.curves.course(each, since)) for each in asked}
    if request.dimensions is None:
        courses = _moved_most(courses, since, now)
    together = defaultdict[datetime, list[Curve]](list)
    for curves in courses.values():
        for curve in score_history.events(curves, since):
            together[curve.at].append(curve)
    largest = sorted(together, key=lambda at: sum(map(score_history.jump, together[at])))[-_EVENTS:]
    events = [event for at in sorted(largest) for event in _events(together[at], store)]
    times = score_history.times(since, now, largest)
    series = [_series(dimension, curves, times) for dimension, curves in courses.items()]
    return p.AffectHistory(times=times, series=series, events=events[-_EVENTS:])


def _moved_most(
    courses: dict[Dimension, list[Curve]], since: datetime, now: datetime
) -> dict[Dimension, list[Curve]]:
    moved = {
        dimension: sum(map(score_history.jump, score_history.events(curves, since)))
        + curves[-1].shift(now)
        for dimension, curves in courses.items()
        if curves
    }
    return {key: courses[key] for key in sorted(moved, key=lambda key: -moved[key])[:_MOVED_MOST]}


def _series(dimension: Dimension, curves: Sequence[Curve], times: Sequence[datetime]) -> p.Series:
    values, baselines = zip(*(score_history.read(curves, at) for at in times), strict=True)
    return p.Series(dimension=dimension, values=list(values), baselines=list(baselines))


def _events(curves: Sequence[Curve], store: Store) -> list[p.Event]:
    """Groups the moves of one instant into events, by their evidence."""
    cited = store.history.evidence_of_revisions([each.revision for each in curves])
    by_evidence = defaultdict[tuple[str, ...], list[Curve]](list)
    for curve in curves:
        by_evidence[cited.get(curve.revision, ())].append(curve)
    return [
        p.Event(
            at=moved[0].at,
            reason=moved[0].reason,
            said=_said(evidence, store),
            moves=[
                p.Move(dimension=Dimension(each.id), before=each.before, after=each.start)
                for each in moved
            ],
        )
        for evidence, moved in by_evidence.items()
    ]


def _said(evidence: Sequence[str], store: Store) -> Said | None:
    sources = store.sources.named(evidence)
    source = max(sources, key=lambda each: (each.role is Role.OWNER, each.at), default=None)
    return Said.of(source).replace(text=clip(source.text, _EXCERPT)) if source else None
