"""Saves what a client's request adds to memory: the owner's new message and the final reply.

Clients resend the whole chat with no ids, so retries, edits and regenerations are inferred from the
text. A utility request is one the app makes for itself, such as for a chat title.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from actors.runtime.world import World
from actors.server.openai_api import doubts, hindsight, reminders, saving
from kind.errors import Invalid
from kind.mind.sources import ENDPOINT, Role, Source
from kind.mind.text import app_tasks, held, transcript
from kind.mind.text.transcript import Line, UserTurn
from kind.records import MAX_TEXT_BYTES
from store.tables.hosts import Turn

_TIMEOUT_S = 20


@dataclass(frozen=True)
class Asked:
    turn_id: str | None = None  # None where there is nothing to remember
    begun: str = ""  # the part of the reply that the client has already
    utility: bool = False
    about_reminders: tuple[str, ...] = ()  # the rules' answer
    unsaved: Source | None = None  # the lines that are held, since one may be the app's


def save_request(lines: Sequence[Line], story: bool, streams: bool, world: World) -> Asked:
    """Saves what the owner has newly typed, and holds what cannot be told from the app's words."""
    with world.store.write(_TIMEOUT_S, urgent=True):
        if transcript.is_utility_request(lines):
            doubts.hold_task(lines, story, world, sure=True)
            return Asked(utility=True)
        user_turns = transcript.last_user_turns(lines)
        if doubts.seems_a_task(lines, user_turns, world):
            doubts.hold_task(lines, story, world, sure=False)
            # A prompt may only sound like a task's, so signs of danger must still be answered.
            fresh = user_turns if app_tasks.orders_work(lines) else []
            return Asked(utility=True, unsaved=_unsaved(fresh, story, world))
        told = hindsight.pick_up(lines, world) + hindsight.take_out_note(lines, world)
        asked = _save_last_run(lines, story, streams, world)
        if turn := world.store.hosts.turns.find(asked.turn_id or ""):
            world.store.hosts.turns.put(turn.replace(unfinished=True))
    return replace(asked, about_reminders=(*told, *asked.about_reminders))


def save_reply(turn_id: str, text: str, world: World) -> None:
    with world.store.write(_TIMEOUT_S, urgent=True):
        if turn := world.store.hosts.turns.find(turn_id):  # else it was forgotten meanwhile
            saving.set_reply(turn, text, world.now(), world)


def _save_last_run(sent: Sequence[Line], story: bool, streams: bool, world: World) -> Asked:
    learned = world.store.hosts.doubts.get()
    if held.ends_with_notes_only(learned, sent):  # or the owner has typed a note's very words
        doubts.hold_task(sent, story, world, sure=False)
    lines = held.without_notes(learned, sent)
    user_turns = transcript.last_user_turns(lines)
    # A client with prompts of its own may put more of them beside the owner's, in the same role.
    prompts = any(line.role == "system" for line in lines)
    asked, turn, new = Asked(), None, list[UserTurn]()
    for user_turn in user_turns:
        if known := _known_turn(user_turn, world):
            asked, turn, new = _classify_repeat(user_turn, known), known, []
            if len(user_turn.prefills) > known.prefills:
                break
            if prompts and user_turn.appended <= known.appended:
                break
        elif user_turn.text and not user_turn.asks_to_continue:
            new.append(user_turn)
        else:
            asked = Asked()
    if not new:
        if asked.turn_id and not asked.begun:
            return replace(asked, about_reminders=reminders.serve(asked.turn_id, world))
        return asked
    for user_turn in new:
        _check_length(user_turn)
    answered = turn is not None and turn.reply_id is not None
    crowded = prompts and (len(new) > 1 or answered)
    nudged = any(app_tasks.may_be_a_nudge(each.text) for each in new)
    if crowded or nudged or (app_tasks.is_probe(lines) and not streams):
        return Asked(unsaved=_unsaved(new if doubts.hold(sent, story, world) else [], story, world))
    doubts.release(sent, world)
    told: tuple[str, ...] = ()
    for user_turn in new:
        turn_id = saving.save(user_turn, story, world.now(), world)
        told += reminders.serve(turn_id, world)
    return Asked(turn_id, about_reminders=told)


def _unsaved(user_turns: Sequence[UserTurn], story: bool, world: World) -> Source | None:
    words = "\n\n".join(each.text for each in user_turns).encode()[:MAX_TEXT_BYTES]
    text = words.decode(errors="ignore").strip()
    return saving.make_source(ENDPOINT, Role.OWNER, text, story, world) if text else None


def _known_turn(user_turn: UserTurn, world: World) -> Turn | None:
    turns = world.store.hosts.turns
    same_history = turns.with_history(user_turn.history_id)
    latest = next(iter(turns.latest(1)), None)
    # A note that moves through the history changes its digests, but not the last exchange.
    is_latest = latest and world.store.sources.get(latest.id).text == user_turn.text
    if (
        latest
        and is_latest
        and any(saving.has_reply(latest, r, world) for r in user_turn.prefills[:1])
    ):
        return latest
    if user_turn.opens_chat:
        shown = "\n\n".join(user_turn.prefills)
        if answered := next(
            (each for each in same_history if saving.has_reply(each, shown, world)), None
        ):
            return answered
        if latest is None or latest not in same_history:
            return None
        age = world.now() - world.store.sources.get(latest.id).at
        return (
            latest
            if age <= saving.SAME_OPENING or len(user_turn.prefills) > latest.prefills
            else None
        )
    if same_history:
        replaced = world.store.sources.get(same_history[0].id).replaced_by
        return None if replaced and saving.edited_turn(user_turn, world) else same_history[0]
    trimmed = latest and latest.exchange_id == user_turn.exchange_id
    return latest if latest and trimmed and not saving.follows(user_turn, latest, world) else None


def _classify_repeat(user_turn: UserTurn, turn: Turn) -> Asked:
    """Classifies a known turn sent again: a retry, a continuation or a utility request."""
    if len(user_turn.prefills) <= turn.prefills:
        return Asked(turn.id)
    if user_turn.asks_to_continue or user_turn.after[-1].role == "assistant":
        # With no reply on record, what the client shows was forgotten, or broke off.
        return Asked(turn.id if turn.reply_id else None, begun=user_turn.prefills[0])
    return Asked(utility=True)  # an instruction about an exchange that is over


def _check_length(user_turn: UserTurn) -> None:
    if len(user_turn.text.encode()) > MAX_TEXT_BYTES:
        raise Invalid(
            "the message is longer than the limit of 256 KiB; nothing was saved",
            zh="消息超过了 256 KiB 的上限，没有保存",
        )
