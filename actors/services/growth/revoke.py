"""Revokes traits and reverts changes for the owner. Both apply at once and erase nothing."""

from dataclasses import replace

from actors.runtime.payloads import Disown
from actors.runtime.world import World
from actors.services.growth.evidence import supports
from actors.services.growth.rebase import rebase
from actors.services.outbox.messages import enqueue_message
from config.language import Phrase
from config.models import ModelRole
from kind.judge.rules import RulesJudge
from kind.mind.growth import complaints, denials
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


def on_owner_message(source: Source, confirm: bool, world: World) -> None:
    """Revokes a trait that the message denies or, with a model, complains of.

    `confirm` is false when a host is replying.
    """
    objects = denials.may_deny(source.text) or complaints.is_complaint(source)
    if not objects or not (traits := traits_known_by(source, world)):
        return
    if world.endpoint(ModelRole.AUDIT):
        world.enqueue(Disown(source_id=source.id, confirm=confirm))
    elif trait := denials.denied_trait(source, traits, lead_up(source, world)):
        revoke_as_asked(trait, source, RulesJudge.name, confirm, world)


def revoke_as_asked(trait: Trait, source: Source, judge: str, confirm: bool, world: World) -> None:
    if confirm and trait.alive:
        # The notice quotes the trait, so it must be forgotten with any of the trait's evidence.
        evidence = [*supports(trait, world), source]
        text = _DROPPED.say(world.settings.language, text=trait.text)
        enqueue_message(world, MessageKind.NOTICE, [text], "trait", evidence, RulesJudge.name)
    revoke(trait, revocation_cause(source, judge, world), world)


def revocation_cause(source: Source, judge: str, world: World) -> Cause:
    return Cause("revoke", _DISOWNED.say(world.settings.language), world.now(), [source], judge)


def revoke(trait: Trait, cause: Cause, world: World) -> Trait:
    """Revokes a trait and its changes. `cause` must cite one source: the owner's words or act."""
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


def traits_known_by(source: Source, world: World) -> list[Trait]:
    return [trait for trait in world.store.growth.traits.alive() if trait.created_at <= source.at]


def lead_up(source: Source, world: World) -> list[Source]:
    said = world.store.sources.conversation(source.at, _LEAD_UP + 1)
    return world.store.appraisals.unfiltered([each for each in said if each.id != source.id])
