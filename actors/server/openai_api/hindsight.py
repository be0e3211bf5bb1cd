"""Learns from a request's history which words of the earlier requests were the owner's."""

from collections.abc import Sequence
from datetime import datetime

from actors.runtime.world import World
from actors.server.openai_api import reminders, saving
from actors.services.intake import supersede
from kind.judge.reasoning import without_reasoning
from kind.mind.text import held, transcript
from kind.mind.text.transcript import Line, UserTurn
from kind.records import MAX_TEXT_BYTES


def pick_up(sent: Sequence[Line], world: World) -> tuple[str, ...]:
    """Saves the held lines that this history shows to be the owner's, each with its reply."""
    stored, turns = world.store.hosts.doubts, world.store.hosts.turns
    settled, typed = held.settle(stored.get(), sent)
    if not typed:
        return ()
    stored.set(settled)
    lines = held.without_notes(settled, sent)
    told: tuple[str, ...] = ()
    for n, was_held in typed.items():
        user_turn = transcript.last_user_turns([*lines[:n], sent[n]])[-1]
        if len(user_turn.text.encode()) > MAX_TEXT_BYTES:  # it must not block the chat
            continue
        shown = without_reasoning(transcript.reply_in(lines[n + 1 :])[:MAX_TEXT_BYTES])
        at = min(was_held.at, world.now())
        if _was_saved(user_turn, shown, at, world):
            continue
        turn_id = saving.save(user_turn, was_held.story, at, world)
        told += reminders.serve(turn_id, world)
        if turn_id and shown.strip():
            saving.set_reply(turns.get(turn_id), shown, at, world)
    return told


def take_out_note(sent: Sequence[Line], world: World) -> tuple[str, ...]:
    """Corrects the last message, if this history shows that a note was saved in it or for it."""
    hosts = world.store.hosts
    turn = hosts.turns.last()
    reply = supersede.latest_version(turn.reply_id, world) if turn else None
    if turn is None or reply is None:
        return ()
    old, doubts = world.store.sources.get(turn.id), hosts.doubts.get()
    found = held.moved_note(old.text, reply.text, sent)
    again = any(each.history_id == turn.history_id for each in transcript.last_user_turns(sent))
    if found is None or again or old.replaced_by:
        return ()
    n, note = found
    hosts.doubts.set(doubts := held.with_note(doubts, note))
    user_turn = transcript.last_user_turns(held.without_notes(doubts, sent)[: n + 1])[-1]
    if len(user_turn.text.encode()) > MAX_TEXT_BYTES:
        return ()
    turn_id = saving.save(user_turn, old.is_fiction, old.at, world, corrects=turn)
    if turn_id:
        world.store.sources.make_way_after(old)
    return reminders.serve(turn_id, world)


def _was_saved(user_turn: UserTurn, shown: str, held_at: datetime, world: World) -> bool:
    return any(
        not user_turn.opens_chat
        or saving.has_reply(each, shown, world)
        or abs(held_at - world.store.sources.get(each.id).at) <= saving.SAME_OPENING
        for each in world.store.hosts.turns.with_history(user_turn.history_id)
    )
