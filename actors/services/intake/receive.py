"""Saves incoming messages, and queues all that follows from them in the same commit."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from actors.runtime.hooks import HookMetCorruption, run_hook
from actors.runtime.payloads import Index, Perceive, Reply
from actors.runtime.world import World
from actors.services.bond import sessions
from actors.services.commands import dispatch
from actors.services.forget import in_chat
from actors.services.growth import revoke
from actors.services.intake import bursts, senses
from actors.services.knowledge import about_me, instructions
from actors.services.mind import habits
from actors.services.mind.writer import MindWriter
from actors.services.outbox.messages import enqueue_message, notify_no_model
from actors.services.sharing import mentions
from actors.services.tasks import reminder_commands, reminders
from config.models import ModelRole
from kind.errors import Invalid
from kind.jobs import JobState
from kind.judge.rules import RulesJudge, read_signals, safety_bubbles
from kind.mind import chat_commands
from kind.mind.affect.signals import SignalKind, SignalMove
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source
from store.tables.singletons import ModelPauses

log = logging.getLogger(__name__)


def receive(
    world: World,
    sources: Sequence[Source],
    *,
    reply: bool = False,
    relayed: bool = False,
    timeout_s: float | None = None,
) -> list[Source]:
    """Saves sources, and returns those that were new.

    `reply` asks for Kin's answer. `relayed` means that Kin is addressed but the caller answers.
    A lone message that asks for an answer may be a chat command, which is carried out instead.
    """
    is_typed = reply and len(sources) == 1 and not sources[0].attachments
    if is_typed and (command := chat_commands.read(sources[0].text)):
        with world.store.write(timeout_s, urgent=True):
            if command.name == "retry":
                run_hook(world, _try_paused_models)
            return list(sources) if dispatch.carry_out(command, sources[0], world) else []
    store, historical = world.store, all(source.historical for source in sources)
    # Read before the write, since a long text would hold up every other writer.
    signals = {s.id: _signals_in(s, world) for s in reversed(sources) if is_live(s)}
    while True:
        try:
            with store.write(timeout_s, urgent=not historical):
                added = store.sources.add_all(sources)
                for source in filter(is_live, added):
                    _on_owner_message(source, signals[source.id], reply, relayed, world)
                if relayed and any(source.is_fiction for source in added):
                    run_hook(world, _try_paused_models)
                for each in (source for source in added if source.is_pending):
                    world.enqueue(Perceive(source_id=each.id, reply=reply, backlog=each.historical))
                if added:
                    run_hook(world, mentions.record_spoken, added)
                    ids, backlog = tuple(s.id for s in added), all(s.historical for s in added)
                    world.enqueue(Index(source_ids=ids, backlog=backlog))
            return added
        except HookMetCorruption:
            if store.db.in_transaction():  # only the caller can retry its own transaction
                raise


def _on_owner_message(
    source: Source, signals: Sequence[SignalMove], reply: bool, relayed: bool, world: World
) -> None:
    """Runs the message hooks, safety first. The appraisal and reply are queued even if any fail."""
    danger = _apply_words(source, signals, reply, world)
    if reply or relayed:
        run_hook(world, _try_paused_models)
        run_hook(world, sessions.on_owner_message, source)
    if not source.is_pending:
        bursts.request_appraisal(source, _model_answers(reply, world) and not danger, world)
    if not reply:
        return
    if source.attachments:
        run_hook(world, senses.notify_of_faults, source, source.attachments)
    # A voice note that has yet to be heard may be the answer to a preview.
    is_heard = bool(source.text) or not source.is_pending
    if is_heard and _answers_preview(source, world):
        return
    may_wait = source.is_pending or not danger
    held_until = run_hook(world, bursts.hold_for_reading, source) if may_wait else None
    _answer(source, danger, held_until, world)


def on_perceived(source: Source, transcript: str, reply: bool, world: World) -> None:
    """Does what had to wait for a message's attachments. The hooks have read its typed words."""
    heard = source.replace(text=transcript)
    signals = _signals_in(heard, world) if transcript else []
    danger = _apply_words(heard, signals, reply, world) if transcript else False
    bursts.request_appraisal(source, _model_answers(reply, world) and not danger, world)
    if not reply:
        return
    bursts.drop_held_reply(source, world)
    held_until = None if danger else bursts.reading_ends(source, world)
    if not (transcript and _answers_preview(heard, world)):
        _answer(heard, danger, held_until, world)
    if held_until is None:
        bursts.release_replies(source, world)


def _apply_words(source: Source, signals: Sequence[SignalMove], reply: bool, world: World) -> bool:
    """Acts on what the rules read in the owner's words, and returns whether they show danger."""
    danger = next((move for move in signals if move.kind is SignalKind.DANGER), None)
    if danger and reply:
        run_hook(world, _answer_danger, source, danger)
    for move in signals:
        run_hook(world, _apply_signal, move)
    habits.apply_chat_commands(source, reply, world)
    by_rules = reply and not _model_answers(reply, world)
    run_hook(world, instructions.on_owner_message, source, by_rules)
    run_hook(world, revoke.on_owner_message, source, reply)
    return danger is not None


def _answer(source: Source, danger: bool, held_until: datetime | None, world: World) -> None:
    run_hook(world, reminders.notify_of_missed, source)
    due_at = None
    if not _model_answers(True, world):
        run_hook(world, reminder_commands.answer, source)
        run_hook(world, about_me.answer, source)
        run_hook(world, notify_no_model, source)
    elif not (source.attachments and bursts.renew_reply(source, world)):
        due_at = held_until
        if not (held_until or danger):
            due_at = run_hook(world, bursts.delay_replies, source)
        world.enqueue(Reply(source_ids=(source.id,), held=held_until is not None), due_at)
    run_hook(world, in_chat.hear_request, source, due_at)


def _answers_preview(source: Source, world: World) -> bool | None:
    return run_hook(world, in_chat.hear_answer, source)


def _model_answers(reply: bool, world: World) -> bool:
    return reply and world.endpoint(ModelRole.REPLY) is not None


def _try_paused_models(world: World) -> None:
    """The owner may have mended the key or the balance, and a refused call costs nothing."""
    pauses = world.store.singletons.model_pauses
    if pauses.get().causes:
        pauses.set(ModelPauses())
        world.store.jobs.requeue(Reply.actor, JobState.PARKED)  # the tick requeues the rest


def is_live(source: Source) -> bool:
    return source.role is Role.OWNER and not source.historical


def shows_danger(source: Source, world: World) -> bool:
    return any(move.kind is SignalKind.DANGER for move in _signals_in(source, world))


def _signals_in(source: Source, world: World) -> list[SignalMove]:
    try:
        return read_signals(source, world.settings)
    except Exception:  # it would fail on every retry, and block the channel
        log.exception("a message's signals could not be read; it is saved without them")
        return []


def _answer_danger(source: Source, danger: SignalMove, world: World) -> None:
    """Sends the safety reply at once, without a model."""
    bubbles = safety_bubbles(source.text, world.settings)
    enqueue_message(world, MessageKind.REPLY, bubbles, danger.reason, [source], RulesJudge.name)


def _apply_signal(move: SignalMove, world: World) -> None:
    """Applies a signal such as danger or "good night" at once, ahead of any appraisal."""
    with suppress(Invalid):  # a later message overrides it, or it is future-dated
        MindWriter(world, RulesJudge.name).signal(move)
