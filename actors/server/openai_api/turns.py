"""Saves what a client's request adds to memory: the owner's new message and the final reply.

Clients resend the whole chat with no ids, so retries, edits and regenerations are inferred from the
text. A utility request is one the app makes for itself, such as for a chat title.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from actors.runtime.hooks import run_hook
from actors.runtime.world import World
from actors.services.intake import receive, supersede
from actors.services.tasks import reminder_commands
from kind.errors import Invalid
from kind.judge.reasoning import without_reasoning
from kind.mind.sources import Role, Source, as_fiction, new_source, source_id
from kind.mind.text import transcript
from kind.mind.text.transcript import Line, UserTurn
from kind.records import MAX_TEXT_BYTES
from store.tables.hosts import Turn

CHANNEL = "endpoint"

# Two chats may open with the same words. Only within this time is the second a retry.
_SAME_OPENING = timedelta(minutes=10)
_UTILITY_WITHIN = timedelta(minutes=2)
_TOO_SOON_TO_TYPE = timedelta(seconds=10)
_TIMEOUT_S = 20


@dataclass(frozen=True)
class Asked:
    turn_id: str | None = None  # None where there is nothing to remember
    begun: str = ""  # the part of the reply that the client has already
    utility: bool = False
    about_reminders: tuple[str, ...] = ()  # the rules' answer to a new message


def save_request(lines: Sequence[Line], story: bool, world: World) -> Asked:
    """Saves what the owner has newly typed."""
    user_turns = transcript.last_user_turns(lines)
    # A client with prompts of its own may put more of them after the owner's, in the same role.
    prompts = any(line.role == "system" for line in lines)
    asked = Asked()
    with world.store.write(_TIMEOUT_S, urgent=True):
        if _is_about_the_last_turn(user_turns, world):
            return Asked(utility=True)
        known = (n for n, each in enumerate(user_turns) if _known_turn(each, world))
        last_known = max(known, default=0)
        for user_turn in user_turns[last_known:]:
            if turn := _known_turn(user_turn, world):
                asked = _classify_repeat(user_turn, turn)
                if user_turn.appended <= turn.appended and prompts:
                    break
            elif user_turn.text and not user_turn.asks_to_continue:
                turn_id = _save(user_turn, story, world)
                answer = run_hook(world, _serve_reminders, turn_id) if turn_id else None
                asked = Asked(turn_id, about_reminders=(*asked.about_reminders, *(answer or ())))
                if prompts:
                    break
            else:
                asked = Asked()
        if turn := world.store.hosts.turns.find(asked.turn_id or ""):
            world.store.hosts.turns.put(turn.replace(unfinished=True))
    return asked


def save_reply(turn_id: str, text: str, world: World) -> None:
    with world.store.write(_TIMEOUT_S, urgent=True):
        if turn := world.store.hosts.turns.find(turn_id):  # else it was forgotten meanwhile
            _set_reply(turn, text, world)


def _serve_reminders(turn_id: str, world: World) -> list[str]:
    """The model has no tools here, so the rules set, list, move and cancel reminders."""
    return reminder_commands.carry_out(world.store.sources.get(turn_id), world)[0]


def _is_about_the_last_turn(user_turns: Sequence[UserTurn], world: World) -> bool:
    """Detects a utility request by its quoting the last exchange soon after it."""
    for turn in world.store.hosts.turns.latest(1):
        asked = world.store.sources.get(turn.id)
        reply = supersede.latest_version(turn.reply_id, world)
        if reply and (age := world.now() - reply.recorded_at) <= _UTILITY_WITHIN:
            appended = (user_turn for user_turn in user_turns if _follows(user_turn, turn, world))
            if age <= _TOO_SOON_TO_TYPE and any(
                user_turn.asks_for_a_label for user_turn in appended
            ):
                return True
            return any(user_turn.transcribes(asked.text, reply.text) for user_turn in user_turns)
    return False


def _known_turn(user_turn: UserTurn, world: World) -> Turn | None:
    turns = world.store.hosts.turns
    same_history = turns.with_history(user_turn.history_id)
    latest = next(iter(turns.latest(1)), None)
    if user_turn.opens_chat:
        shown = "\n\n".join(user_turn.prefills)
        if answered := next(
            (each for each in same_history if _has_reply(each, shown, world)), None
        ):
            return answered
        if latest is None or latest not in same_history:
            return None
        age = world.now() - world.store.sources.get(latest.id).at
        return latest if age <= _SAME_OPENING or len(user_turn.prefills) > latest.prefills else None
    if same_history:
        replaced = world.store.sources.get(same_history[0].id).replaced_by
        return None if replaced and _edited(user_turn, world) else same_history[0]
    trimmed = latest and latest.exchange_id == user_turn.exchange_id
    return latest if latest and trimmed and not _follows(user_turn, latest, world) else None


def _follows(user_turn: UserTurn, turn: Turn, world: World) -> bool:
    """Whether it comes after the turn's reply, since the same exchange can really happen twice."""
    previous = user_turn.previous()
    return previous is not None and _has_reply(turn, previous[1], world)


def _has_reply(turn: Turn, shown: str, world: World) -> bool:
    reply = supersede.latest_version(turn.reply_id, world)
    return reply is not None and transcript.same_words(reply.text, shown)


def _classify_repeat(user_turn: UserTurn, turn: Turn) -> Asked:
    """Classifies a known turn sent again: a retry, a continuation or a utility request."""
    if len(user_turn.prefills) <= turn.prefills:
        return Asked(turn.id)
    if user_turn.asks_to_continue or user_turn.after[-1].role == "assistant":
        # With no reply on record, what the client shows was forgotten, or broke off.
        return Asked(turn.id if turn.reply_id else None, begun=user_turn.prefills[0])
    return Asked(utility=True)  # an instruction about an exchange that is over


def _save(user_turn: UserTurn, story: bool, world: World) -> str | None:
    if len(user_turn.text.encode()) > MAX_TEXT_BYTES:
        raise Invalid(
            "the message is longer than the limit of 256 KiB; nothing was saved",
            zh="消息超过了 256 KiB 的上限，没有保存",
        )
    # The same id each time, so that a forgotten message is not brought back by a regeneration.
    message_id = f"{CHANNEL}:{user_turn.history_id}"
    if user_turn.opens_chat:
        message_id += f":{world.store.db.new_id('chat')}"
    _sync_last_reply(user_turn, world)
    edited = _edited(user_turn, world)
    if edited and world.store.sources.get(edited.id).is_fiction != story:
        edited = None  # fiction never corrects real life, nor the reverse
    while edited and world.store.sources.find(source_id(message_id)):
        message_id += ":again"  # the owner has gone back to an earlier wording
    source = _source(message_id, Role.OWNER, user_turn.text, story, world)
    if not receive.receive(world, [source], relayed=True):
        return None
    if edited:
        supersede.supersede(world.store.sources.get(edited.id), source, world)
    turn = Turn(
        id=source.id,
        history_id=user_turn.history_id,
        exchange_id=user_turn.exchange_id,
        place_id=user_turn.place_id,
        appended=user_turn.appended,
        prefills=len(user_turn.prefills),
        reply_id=edited.reply_id if edited else None,  # the new reply will replace it
    )
    world.store.hosts.turns.put(turn)
    return turn.id


def _edited(user_turn: UserTurn, world: World) -> Turn | None:
    """Returns the last turn, if this message is an edit of it."""
    for turn in world.store.hosts.turns.latest(1):
        old = world.store.sources.get(turn.id)
        in_place = turn.place_id == user_turn.place_id and not _follows(user_turn, turn, world)
        editable = in_place and turn.reply_id and not (user_turn.opens_chat or old.replaced_by)
        if editable and transcript.is_edit(old.text, user_turn.text):
            return turn
    return None


def _sync_last_reply(user_turn: UserTurn, world: World) -> None:
    """Adopts the client's copy of the last reply, which the owner may have edited or reverted."""
    previous, turns = user_turn.previous(), world.store.hosts.turns
    if previous is None:
        return
    asked, shown = previous[0], without_reasoning(previous[1][:MAX_TEXT_BYTES])
    found = turns.with_history(asked.history_id) or [
        each for each in turns.latest(1) if each.exchange_id == asked.exchange_id
    ]
    if not found or not shown.strip() or any(_has_reply(each, shown, world) for each in found):
        return
    # Do not adopt the remains of a broken stream, or a reply that was forgotten.
    if found[0].reply_id and not found[0].unfinished:
        _set_reply(found[0], shown, world)


def _set_reply(turn: Turn, text: str, world: World) -> None:
    old = supersede.latest_version(turn.reply_id, world)
    if not _has_reply(turn, text, world) and (message_id := _reply_id(turn, text, world)):
        kept = text.strip().encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
        asked = world.store.sources.get(turn.id)
        reply = _source(message_id, Role.KIN, kept, asked.is_fiction, world)
        # It takes the first version's time, unless the question was edited since.
        at = max(old.at, asked.at) if old else reply.at
        receive.receive(world, [reply.replace(at=at)])
        if old:
            supersede.supersede(old, reply, world)
        turn = turn.replace(reply_id=reply.id)
    world.store.hosts.turns.put(turn.replace(unfinished=False))


def _reply_id(turn: Turn, text: str, world: World) -> str | None:
    """Derives a reply's id from its text, so a tombstone matches it. Returns None if one does."""
    stem = f"{CHANNEL}:{transcript.reply_digest(turn.id, text)}"
    names = (f"{stem}:{n}" for n in count())  # the owner may go back to a version many times
    free = next(name for name in names if world.store.sources.find(source_id(name)) is None)
    return None if world.store.tombstones.among([source_id(free)]) else free


def _source(message_id: str, role: Role, text: str, story: bool, world: World) -> Source:
    source = new_source(message_id, role, text, world.now(), channel=CHANNEL)
    return as_fiction(source) if story else source
