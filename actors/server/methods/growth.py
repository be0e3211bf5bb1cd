"""Serves the methods for growth."""

from collections.abc import Iterable

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services import stored_reasons
from actors.services.growth import evidence, explaining, proposals, revoke
from actors.services.mind.writer import MindWriter
from actors.services.tasks.evidence import record
from config.language import Phrase
from kind.errors import Invalid
from kind.mind.growth import denials, limits
from kind.mind.growth.experiences import EvidenceClass, class_of
from kind.mind.growth.records import (
    Change,
    ChangeDraft,
    ChangeState,
    HypothesisDraft,
    Outcome,
    OutcomeDraft,
    Prediction,
    PredictionDraft,
    Review,
    Trait,
    TraitState,
)
from kind.mind.history import HOST, OWNER, Cause
from kind.mind.sources import Role
from kind.protocol import growth as p
from kind.protocol.memory import Said

_REVISIONS = 20  # more than a change can have
_ACTIONS = {
    "revoke": Phrase("你撤销了这个特质", "You revoked this trait"),
    "revert": Phrase("你撤回了这项改变", "You reverted this change"),
}


@reads(p.GROWTH_READ)
def read_growth(request: p.Page, world: World) -> p.GrowthView:
    growth = world.store.growth
    page = (request.offset, request.limit, request.standing_first)
    return p.GrowthView(
        traits=[_trait(each, world) for each in growth.traits.page(*page)],
        changes=[_change(each, world) for each in growth.changes.page(*page)],
        reviews=[_review(each, world) for each in growth.reviews.page(*page)],
        totals=p.Totals(
            traits=growth.traits.count(),
            changes=growth.changes.count(),
            reviews=growth.reviews.count(),
        ),
    )


@reads(p.TRAIT_READ)
def read_trait(request: p.Which, world: World) -> p.TraitView:
    return _trait(world.store.growth.traits.get(request.id), world)


@writes(p.TRAIT_PROPOSE)
def propose_hypothesis(request: HypothesisDraft, world: World) -> p.TraitView:
    return _trait(proposals.hypothesis(request, MindWriter(world, HOST), world), world)


@writes(p.PREDICTION_REGISTER)
def register_prediction(request: PredictionDraft, world: World) -> Prediction:
    return proposals.prediction(request, MindWriter(world, HOST), world)


@writes(p.PREDICTION_REPORT)
def report_prediction(request: OutcomeDraft, world: World) -> p.OutcomeView:
    return _outcome(proposals.outcome(request, MindWriter(world, HOST), world), world)


@writes(p.GROWTH_PROPOSE)
def propose_change(request: ChangeDraft, world: World) -> p.ChangeView:
    return _change(proposals.change(request, MindWriter(world, HOST), world), world)


@writes(p.TRAIT_DISOWN)
def disown_trait(request: p.Disown, world: World) -> p.TraitView:
    trait = world.store.growth.traits.get(request.id)
    [source] = MindWriter(world, HOST).evidence([request.source_id])
    denials.verify_words(trait, request.quote, source, world.now())
    cause = revoke.revocation_cause(source, HOST, world)
    return _trait(revoke.revoke(trait, cause, world), world)


@writes(p.TRAIT_REVOKE)
def revoke_trait(request: p.Undo, world: World) -> p.TraitView:
    trait = world.store.growth.traits.get(request.id)
    if trait.state is not TraitState.REVOKED:
        trait = revoke.revoke(trait, _owner_action("revoke", request, world), world)
    return _trait(trait, world)


@writes(p.GROWTH_REVERT)
def revert_change(request: p.Undo, world: World) -> p.ChangeView:
    change = world.store.growth.changes.get(request.id)
    if change.state is ChangeState.APPLIED:
        change = revoke.revert(change, _owner_action("revert", request, world), world)
    elif change.state is not ChangeState.REVERTED:
        raise Invalid(
            f"that change is {change.state}, so there is nothing to revert",
            zh="这项改变没有生效过，没有可撤回的",
        )
    return _change(change, world)


def _owner_action(action: str, request: p.Undo, world: World) -> Cause:
    """Records the action as an internal event: a click must not pass for the owner's words."""
    said = _ACTIONS[action].say(world.settings.language)
    act = record(f"growth:{action}:{request.id}", Role.INTERNAL, said, world)
    return Cause(action, request.reason or said, world.now(), [act], OWNER)


def _trait(trait: Trait, world: World) -> p.TraitView:
    growth, act = world.store.growth, world.store.sources.find(trait.revoked_by_id or "")
    predictions = [
        p.PredictionView(
            **dict(each), outcomes=[_outcome(o, world) for o in growth.outcomes.of(each.id)]
        )
        for each in growth.predictions.of(trait.id)
    ]
    return p.TraitView(
        **dict(trait),
        experiences=len(evidence.counted_experiences(trait, world)),
        lacks=evidence.trait_lacks(trait, world) if trait.alive else (),
        evidence=_evidence(
            (key for key in trait.evidence_ids if key != trait.revoked_by_id), world
        ),
        predictions=predictions,
        revoked_by=Said.of(act) if act else None,
    )


def _outcome(outcome: Outcome, world: World) -> p.OutcomeView:
    return p.OutcomeView(**dict(outcome), evidence=_evidence(outcome.evidence_ids, world))


def _change(change: Change, world: World) -> p.ChangeView:
    growth = world.store.growth
    if change.state is ChangeState.PROPOSED:
        change = change.replace(lacks=limits.change_lacks(evidence.case(change, "", world)))
    revisions = world.store.history.of_entry(growth.changes.name, change.id, _REVISIONS)
    grounds = [each for each in revisions if each.action in ("propose", "apply")]
    outcome = growth.outcomes.find(change.outcome_id or "")
    return p.ChangeView(
        **dict(explaining.as_it_stands(change, world)),
        trait=growth.traits.get(change.trait_id).text,
        proposed_for=grounds[0].reason if grounds else change.reason,
        evidence=_evidence((key for each in grounds for key in each.evidence_ids), world),
        check=growth.predictions.find(outcome.prediction_id) if outcome else None,
    )


def _review(review: Review, world: World) -> p.ReviewView:
    refused = [stored_reasons.refused(each, world.settings.language) for each in review.refused]
    return p.ReviewView(**dict(review), refused_text=refused)


def _evidence(ids: Iterable[str], world: World) -> p.Evidence:
    sources = world.store.sources.named(ids)
    return {kind: [Said.of(s) for s in sources if class_of(s) is kind] for kind in EvidenceClass}
