"""Gathers the evidence for a trait or a change, in the form that the growth limits check."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from actors.runtime.world import World
from kind.mind.growth import experiences, limits, steps
from kind.mind.growth.experiences import SITTING_GAP, Experience
from kind.mind.growth.limits import Case, Check
from kind.mind.growth.records import Change, Lack, Outcome, Trait, TraitState
from kind.mind.sources import Source
from kind.records import BLANK

_LONGEST_SITTING = timedelta(days=1)


def supports(trait: Trait, world: World) -> list[Source]:
    return world.store.sources.current(set(trait.evidence_ids) - {trait.revoked_by_id or ""})


def revoked_traits(world: World) -> list[Trait]:
    """Returns the traits that were revoked, or corrected while their evidence still held."""

    def disputed(trait: Trait) -> bool:
        return trait.text != BLANK and len(supports(trait, world)) == len(trait.evidence_ids)

    traits = world.store.growth.traits.all()
    return [t for t in traits if t.state is TraitState.REVOKED or (t.needs_review and disputed(t))]


def revoked_evidence(world: World) -> list[Source]:
    """Returns all evidence of revoked traits, since code cannot recognise a reworded trait."""
    growth, ids = world.store.growth, set[str]()
    for trait in revoked_traits(world):
        confirmations = (each for each in _outcomes(trait, world) if each.confirmed)
        for entry in (trait, *growth.changes.of(trait.id), *confirmations):
            ids.update(entry.evidence_ids)
    return world.store.sources.named(ids)


def counted_experiences(trait: Trait, world: World) -> list[Experience]:
    """Returns a trait's distinct experiences. A hypothesis may not reuse revoked evidence."""
    cited = supports(trait, world)
    fresh = trait.state is TraitState.HYPOTHESIS and trait.alive
    used = revoked_evidence(world) if fresh else []
    return experiences.distinct(cited, owner_times_between([*cited, *used], world), used)


def prediction_results(trait: Trait, world: World) -> tuple[list[Check], int]:
    """Returns the confirmed predictions, and the number that met a counterexample."""
    growth, checks, refuted = world.store.growth, [], 0
    for prediction in growth.predictions.of(trait.id):
        outcomes = [each for each in growth.outcomes.of(prediction.id) if not each.needs_review]
        if not all(each.confirmed for each in outcomes):
            refuted += 1
        elif outcomes:
            checks.append(Check(outcomes[0], world.store.sources.current(outcomes[0].evidence_ids)))
    return checks, refuted


def trait_lacks(trait: Trait, world: World) -> tuple[Lack, ...]:
    checks, refuted = prediction_results(trait, world)
    confirming = [source for check in checks for source in check.evidence]
    confirmed = limits.count_confirmed(checks, owner_times_between(confirming, world))
    cited = [*supports(trait, world), *confirming]
    return limits.trait_lacks(counted_experiences(trait, world), confirmed, refuted, cited)


def counterexamples(trait: Trait, world: World) -> list[Outcome]:
    return [each for each in _outcomes(trait, world) if not each.confirmed]


def _outcomes(trait: Trait, world: World) -> list[Outcome]:
    growth = world.store.growth
    return [o for p in growth.predictions.of(trait.id) for o in growth.outcomes.of(p.id)]


def case(change: Change, review_id: str, world: World) -> Case:
    store, growth = world.store, world.store.growth
    trait = growth.traits.get(change.trait_id)
    earlier = growth.changes.ever_applied(change.dimension)
    earlier = [each for each in earlier if each.parameter is change.parameter]
    paid = store.sources.named(key for each in earlier for key in each.evidence_ids)
    outcomes = filter(None, (growth.outcomes.find(each.outcome_id or "") for each in earlier))
    evidence, spent = store.sources.current(change.evidence_ids), [*paid, *revoked_evidence(world)]
    checks, _ = prediction_results(trait, world)
    return Case(
        change=change,
        trait_stands=trait.alive and not trait_lacks(trait, world),
        evidence=evidence,
        talk=owner_times_between(
            [*evidence, *spent, *(s for check in checks for s in check.evidence)], world
        ),
        checks=checks,
        spent=spent,
        spent_prediction_ids=frozenset(each.prediction_id for each in outcomes),
        before=steps.value(growth.over(world.settings.affect), change.dimension, change.parameter),
        alongside=[each for each in earlier if each.review_id == review_id],
    )


def owner_times_between(sources: Iterable[Source], world: World) -> Sequence[datetime]:
    """Returns the times of owner messages between sources that might share one sitting."""
    return [
        at
        for earlier, later in pairwise(sorted({source.at for source in sources}))
        if SITTING_GAP < later - earlier <= _LONGEST_SITTING
        for at in world.store.sources.owner_times(earlier, later)
    ]
