"""Saves incoming messages, and queues all that follows from them in the same commit."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from actors.runtime.hooks import HookMetCorruption, run_hook
from actors.runtime.payloads import Index, Reply
from actors.runtime.world import World
from actors.services.bond import sessions
from actors.services.forget import in_chat
from actors.services.growth import revoke
from actors.services.intake import bursts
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
    """
    store, historical = world.store, all(source.historical for source in sources)
    # Read before the write, since a long text would hold up every other writer.
    signals = {s.id: _signals_in(s, world) for s in reversed(sources) if _is_live(s)}
    while True:
        try:
            with store.write(timeout_s, urgent=not historical):
                added = store.sources.add_all(sources)
                for source in filter(_is_live, added):
                    _on_owner_message(source, signals[source.id], reply, relayed, world)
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
    danger = next((move for move in signals if move.kind is SignalKind.DANGER), None)
    if danger and reply:
        run_hook(world, _answer_danger, source, danger)
    for move in signals:
        run_hook(world, _apply_signal, move)
    habits.apply_chat_commands(source, reply, world)
    by_rules = reply and world.endpoint(ModelRole.REPLY) is None
    run_hook(world, instructions.on_owner_message, source, by_rules)
    run_hook(world, revoke.on_owner_message, source, reply)
    if reply or relayed:
        run_hook(world, _try_paused_models)
        run_hook(world, sessions.on_owner_message, source)
    bursts.request_appraisal(source, reply and not by_rules and not danger, world)
    if not reply or run_hook(world, in_chat.hear_answer, source):
        return
    run_hook(world, reminders.notify_of_missed, source)
    due_at = None
    if by_rules:
        run_hook(world, reminder_commands.answer, source)
        run_hook(world, about_me.answer, source)
        run_hook(world, notify_no_model, source)
    else:
        due_at = None if danger else run_hook(world, bursts.delay_replies, source)
        world.enqueue(Reply(source_ids=(source.id,)), due_at)
    run_hook(world, in_chat.hear_request, source, due_at)


def _try_paused_models(world: World) -> None:
    """The owner may have mended the key or the balance, and a refused call costs nothing."""
    pauses = world.store.singletons.model_pauses
    if pauses.get().causes:
        pauses.set(ModelPauses())
        world.store.jobs.requeue(Reply.actor, JobState.PARKED)  # the tick requeues the rest


def _is_live(source: Source) -> bool:
    return source.role is Role.OWNER and not source.historical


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
