"""Records what a host or a model proposes. Nothing here establishes a trait or applies a change.

Every call is idempotent: a repeat returns the first entry.
"""

from actors.runtime.world import World
from actors.services.growth.evidence import revoked_traits, supports
from actors.services.growth.revoke import revoke
from actors.services.mind.writer import MindWriter
from kind.errors import Invalid
from kind.mind.growth import experiences, limits
from kind.mind.growth.records import (
    Change,
    ChangeDraft,
    ChangeState,
    HypothesisDraft,
    Outcome,
    OutcomeDraft,
    Prediction,
    PredictionDraft,
    Submitted,
    Trait,
)
from kind.mind.sources import Role, Source
from kind.mind.text.words import fold


def hypothesis(draft: HypothesisDraft, writer: MindWriter, world: World) -> Trait:
    traits, evidence = world.store.growth.traits, writer.evidence(draft.evidence_ids)
    if not any(map(experiences.is_lived, evidence)):
        raise Invalid(
            "a note, a document or an internal event is no experience",
            zh="笔记、文档和内部事件都不算经历",
        )
    limits.verify_support(evidence)
    if draft.text is None:
        trait = _alive(draft.trait_id or "", world)
    else:
        known = (each for each in traits.alive() if fold(each.text) == fold(draft.text or ""))
        new = Trait(id=traits.new_id(), text=draft.text, created_at=world.now())
        trait = next(known, new)
    if added := [source for source in evidence if source.id not in trait.evidence_ids]:
        _verify_not_revived(trait, added, world)
        action = "support" if trait.revision else "create"
        trait = traits.save(trait, writer.cause(action, draft.reason, added))
        submit(world)
    if draft.prediction:
        prediction(PredictionDraft(trait_id=trait.id, text=draft.prediction), writer, world)
    return trait


def prediction(draft: PredictionDraft, writer: MindWriter, world: World) -> Prediction:
    growth, trait = world.store.growth, _alive(draft.trait_id, world)
    for known in growth.predictions.of(trait.id):
        untested = not (known.needs_review or growth.outcomes.of(known.id))
        if untested and fold(known.text) == fold(draft.text):
            return known
    registered = Prediction(
        id=growth.predictions.new_id(),
        trait_id=trait.id,
        text=draft.text,
        registered_at=world.now(),
        after_seq=world.store.sources.last_seq(),
    )
    return growth.predictions.save(registered, writer.cause("register", "", ()))


def outcome(draft: OutcomeDraft, writer: MindWriter, world: World) -> Outcome:
    growth, evidence = world.store.growth, writer.evidence(draft.evidence_ids)
    predicted = growth.predictions.get(draft.prediction_id)
    trait = _alive(predicted.trait_id, world)
    if predicted.needs_review:
        raise Invalid(
            f"prediction {predicted.id} is under review", zh=f"预测 {predicted.id} 还在等待复核"
        )
    limits.verify_outcome(predicted, draft.confirmed, evidence, supports(trait, world))
    for known in growth.outcomes.of(predicted.id):
        same = known.confirmed == draft.confirmed and not known.needs_review
        if same and set(draft.evidence_ids) <= set(known.evidence_ids):
            return known
    found = Outcome(
        id=growth.outcomes.new_id(),
        prediction_id=predicted.id,
        confirmed=draft.confirmed,
        at=max(source.at for source in evidence),
    )
    submit(world)
    action = "confirm" if draft.confirmed else "refute"
    return growth.outcomes.save(found, writer.cause(action, draft.reason, evidence))


def change(draft: ChangeDraft, writer: MindWriter, world: World) -> Change:
    changes, evidence = world.store.growth.changes, writer.evidence(draft.evidence_ids)
    _alive(draft.trait_id, world)
    limits.verify_support(evidence)
    asked = draft.non_null("trait_id", "dimension", "parameter", "step")
    for known in changes.sound(ChangeState.PROPOSED):
        if known.non_null(*asked) == asked and set(known.evidence_ids) == set(draft.evidence_ids):
            return known
    submit(world)
    proposed = Change(id=changes.new_id(), proposed_at=world.now(), **asked)
    return changes.save(proposed, writer.cause("propose", draft.reason, evidence))


def correction(draft: HypothesisDraft, writer: MindWriter, world: World) -> Trait:
    """Revokes the trait that the owner complained of.

    A behaviour that is no trait yet is recorded as a revoked one, or it could be proposed later,
    when the complaint is out of view.
    """
    traits = world.store.growth.traits
    said = [s for s in writer.evidence(draft.evidence_ids) if s.role is Role.OWNER]
    if not said or said[-1].historical:
        raise Invalid(
            "only the owner's own live words can correct a trait",
            zh="只有你当下亲口说的话才能更正特质",
        )
    if draft.text is None:
        trait = traits.get(draft.trait_id or "")
    elif known := [t for t in traits.all() if experiences.alike(t.text, draft.text)]:
        trait = known[-1]
    else:
        new = Trait(id=traits.new_id(), text=draft.text, created_at=world.now())
        trait = traits.save(new, writer.cause("create", draft.reason, said[-1:]))
    return revoke(trait, writer.cause("revoke", draft.reason, said[-1:]), world)


def _alive(trait_id: str, world: World) -> Trait:
    trait = world.store.growth.traits.get(trait_id)
    if not trait.alive:
        raise Invalid(
            f"trait {trait_id} is {'revoked' if trait.revoked_at else 'under review'}",
            zh=f"特质 {trait_id} {'已经撤销' if trait.revoked_at else '还在等待复核'}",
        )
    return trait


def _verify_not_revived(trait: Trait, evidence: list[Source], world: World) -> None:
    for revoked in revoked_traits(world):
        old = (
            source.id in revoked.evidence_ids
            or (revoked.revoked_at and source.at <= revoked.revoked_at)
            for source in evidence
        )
        if experiences.alike(revoked.text, trait.text) and any(old):
            raise Invalid(
                f"the owner disowned {revoked.id}, which cannot return on the old evidence",
                zh=f"你否认过特质 {revoked.id}，不能凭旧的依据再提出来",
            )


def submit(world: World) -> None:
    world.store.growth.submitted.set(Submitted(at=world.now()))
