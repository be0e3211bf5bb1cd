"""The owner's last word: a revert or a revocation takes hold at once, and erases nothing."""

from dataclasses import replace
from typing import ClassVar

from actors.runtime.world import World
from actors.services.growth.evidence import supports
from actors.services.growth.rebase import rebase
from actors.services.outbox.messages import enqueue_message
from config.language import Phrase
from config.models import ModelRole
from kind.jobs import Job, JobPayload, Priority
from kind.judge import audit
from kind.judge.rules import RulesJudge
from kind.mind.growth import denials
from kind.mind.growth.records import Change, ChangeState, Lack, Trait, TraitState
from kind.mind.history import Cause
from kind.mind.outbox import MessageKind
from kind.mind.sources import Source

_LEAD_UP = 6
_DISOWNED = Phrase("你说这不是 Kin 的样子", "You said that this is not Kin")
_DROPPED = Phrase(
    "好，我不再把「{text}」当作自己的特质，因它而起的改变也都撤回了。",
    'All right, I no longer take "{text}" for a trait of mine, and any change it made is undone.',
)


class Disown(JobPayload):
    """Asks a model which trait the owner has denied. It is no review, so it waits for no day."""

    actor = "auditor"
    kind = "disown"
    priority: ClassVar = Priority.URGENT

    source_id: str
    confirm: bool = False


def on_owner_message(source: Source, confirm: bool, world: World) -> None:
    """A live message from the owner, in the transaction that saves it.

    `confirm` is false where a host does the talking.
    """
    if not denials.may_deny(source.text) or not (traits := _known_by(source, world)):
        return
    if world.endpoint(ModelRole.AUDIT):
        world.enqueue(Disown(source_id=source.id, confirm=confirm))
    elif trait := denials.meant(source, traits, _lead_up(source, world)):
        _heed(trait, source, RulesJudge.name, confirm, world)


def disown(payload: Disown, job: Job, world: World) -> None:
    client = world.model(ModelRole.AUDIT, budgeted=False)  # a correction is no background work
    with world.store.read():
        source = world.store.sources.find(payload.source_id)
        traits = _known_by(source, world) if source and not source.replaced_by else []
        before = _lead_up(source, world) if source else []
    if source is None or not traits:
        world.finish(job)
        return
    if client:
        judge = client.endpoint.author
        trait = audit.disowned(client, source, traits, before, world.settings)
    else:
        judge, trait = RulesJudge.name, denials.meant(source, traits, before)
    with world.finishing(job):
        if trait and (trait := world.store.growth.traits.find(trait.id)):
            _heed(trait, source, judge, payload.confirm, world)


def _heed(trait: Trait, source: Source, judge: str, confirm: bool, world: World) -> None:
    if confirm and trait.alive:
        # It repeats the trait, so it must go when any of the trait's evidence is forgotten.
        evidence = [*supports(trait, world), source]
        text = _DROPPED.say(world.settings.language, text=trait.text)
        enqueue_message(world, MessageKind.NOTICE, [text], "trait", evidence, RulesJudge.name)
    revoke(trait, revocation_cause(source, judge, world), world)


def revocation_cause(source: Source, judge: str, world: World) -> Cause:
    return Cause("revoke", _DISOWNED.say(world.settings.language), world.now(), [source], judge)


def revoke(trait: Trait, cause: Cause, world: World) -> Trait:
    """`cause` cites one source: the owner's words, or the record of their act."""
    growth = world.store.growth
    if trait.state is TraitState.REVOKED:
        return trait
    for change in reversed(growth.changes.of(trait.id)):
        if change.state is ChangeState.APPLIED:
            revert(change, replace(cause, action="revert"), world)
        elif change.state is ChangeState.PROPOSED:
            refused = change.replace(state=ChangeState.REFUSED, lacks=(Lack.TRAIT,))
            growth.changes.save(refused, replace(cause, action="refuse", evidence=()))
    [said] = cause.evidence
    revoked = trait.replace(state=TraitState.REVOKED, revoked_at=cause.now, revoked_by_id=said.id)
    return growth.traits.save(revoked, cause)


def revert(change: Change, cause: Cause, world: World) -> Change:
    reverted = change.replace(state=ChangeState.REVERTED, reverted_at=cause.now)
    reverted = world.store.growth.changes.save(reverted, cause)
    rebase(change.dimension, cause, world)
    return reverted


def _known_by(source: Source, world: World) -> list[Trait]:
    return [trait for trait in world.store.growth.traits.alive() if trait.created_at <= source.at]


def _lead_up(source: Source, world: World) -> list[Source]:
    said = world.store.sources.conversation(source.at, _LEAD_UP + 1)
    return world.store.appraisals.unfiltered([each for each in said if each.id != source.id])
