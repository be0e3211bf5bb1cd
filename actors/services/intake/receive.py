"""A message comes in: it is saved, and all that follows from it is queued in the same commit."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from actors.runtime.payloads import Index
from actors.runtime.world import World
from actors.services.bond import sessions
from actors.services.growth import revoke
from actors.services.intake import bursts
from actors.services.intake.bursts import ask_for_appraisal
from actors.services.mind import habits
from actors.services.mind.writer import MindWriter
from actors.services.outbox.messages import enqueue_message
from actors.services.sharing import mentions
from actors.services.tasks import reminder_commands
from kind.errors import Busy, Interrupted, Invalid, NoRoom
from kind.judge.rules import RulesJudge, read_signals, safety_bubbles
from kind.mind.affect.signals import SignalKind, SignalMove
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source

log = logging.getLogger(__name__)


def receive(
    world: World,
    sources: Sequence[Source],
    *,
    reply: bool = False,
    relayed: bool = False,
    timeout_s: float | None = None,
) -> list[Source]:
    """Saves sources, and gives back those that were new.

    `reply` asks for Kin's answer. What is `relayed` is said to Kin too, but the caller answers it.
    """
    turn = partial(world.store.write, timeout_s, urgent=not all(s.historical for s in sources))
    try:
        # Read first, since a long text would hold up every other writer.
        first = {source.id: source for source in reversed(sources)}  # of an id, only it is saved
        heard = {key: read_signals(s, world.settings) for key, s in first.items() if _is_live(s)}
        with world.store.db.translate_errors(), turn():
            added = _save(sources, world)
            mentions.record_spoken(added, world)
            for source in filter(_is_live, added):
                _heed(world, heard[source.id])
                ask_for_appraisal(world, source)
                habits.apply_chat_commands(source, reply, world)
                revoke.on_owner_message(source, reply, world)
                if reply or relayed:
                    sessions.on_owner_message(source, world)
                if reply:
                    reminder_commands.on_owner_message(source, world)
                    _answer(world, source, heard[source.id])
    except (Busy, Interrupted, NoRoom):
        raise
    except Exception:  # it would fail again each time, and a channel would never get past it
        log.exception("a message's cues could not be heeded; it is saved without them")
        with turn():
            added = _save(sources, world)
            for source in filter(_is_live, added):
                ask_for_appraisal(world, source)
                if reply:
                    _answer(world, source, ())
    return added


def _is_live(source: Source) -> bool:
    return source.role is Role.OWNER and not source.historical


def _save(sources: Sequence[Source], world: World) -> list[Source]:
    added = world.store.sources.add_all(sources)
    if added:
        backlog = all(source.historical for source in added)
        world.enqueue(Index(source_ids=tuple(source.id for source in added), backlog=backlog))
    return added


def _heed(world: World, signals: Sequence[SignalMove]) -> None:
    """Danger and "good night" take hold now, under either judge, ahead of any appraisal."""
    for move in signals:
        with suppress(Invalid):  # overtaken by something said since, or dated in the future
            MindWriter(world, RulesJudge.name).signal(move)


def _answer(world: World, source: Source, signals: Sequence[SignalMove]) -> None:
    """Danger is answered at once, whatever state the model is in."""
    dangers = [move for move in signals if move.kind is SignalKind.DANGER]
    for move in dangers:
        bubbles = safety_bubbles(source.text, world.settings)
        enqueue_message(world, MessageKind.REPLY, bubbles, move.reason, [source], RulesJudge.name)
    bursts.ask_for_reply(source, bool(dangers), world)
