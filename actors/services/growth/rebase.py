"""Keeps the live curves in step with the baselines and half-lives that growth gives."""

from dataclasses import replace

from actors.runtime.world import World
from actors.services.mind import snapshot
from config.dimensions import Dimension
from kind.mind.affect import scores
from kind.mind.history import Cause


def rebase(dimension: Dimension, cause: Cause, world: World) -> None:
    """Points a live curve at the baseline that growth now sets.

    The revision keeps the evidence and reason of the event that set the score. A dimension that no
    event has moved has no curve, and simply rests at the new baseline.
    """
    store, configured = world.store, world.settings.affect
    curve, grown = store.curves.find(dimension), snapshot.effective_affect(world)
    if curve is None or curve.follows(grown):
        return
    turned = scores.rebase(curve, grown, cause.now)
    event = store.sources.named(curve.evidence_ids)
    store.curves.save(
        turned.replace(grown=not turned.follows(configured)),
        replace(cause, action=scores.REBASE, reason=curve.reason, evidence=event),
    )


def follow_growth(world: World) -> None:
    """Rebases each curve whose change lapsed because its evidence was corrected or forgotten."""
    if curves := world.store.curves.grown():
        grown = snapshot.effective_affect(world)
        for curve in (each for each in curves if not each.follows(grown)):
            rebase(Dimension(curve.id), Cause(scores.REBASE, "", world.now()), world)
