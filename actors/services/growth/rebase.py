"""Keeps the live curves in step with the baselines and half-lives that growth gives."""

from dataclasses import replace

from actors.runtime.world import World
from actors.services.mind import snapshot
from config.dimensions import Dimension
from kind.mind.affect import scores
from kind.mind.history import Cause


def rebase(dimension: Dimension, cause: Cause, world: World) -> None:
    """Turns a live curve toward the baseline that growth now gives, in the caller's transaction.

    The score still rests on the event that set it, so the revision keeps that event's evidence and
    reason. A dimension that no event has moved has no curve: it simply rests at the new baseline.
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
    """Rebases each curve whose change has lapsed, its evidence being corrected or forgotten."""
    if curves := world.store.curves.grown():
        grown = snapshot.effective_affect(world)
        for curve in (each for each in curves if not each.follows(grown)):
            rebase(Dimension(curve.id), Cause(scores.REBASE, "", world.now()), world)
