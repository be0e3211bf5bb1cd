"""Writes a chat client's turn: the owner's message and its reply, each with its versions."""

from datetime import datetime, timedelta
from itertools import count

from actors.runtime.world import World
from actors.services.intake import receive, supersede
from kind.judge.reasoning import without_reasoning
from kind.mind.sources import ENDPOINT, Role, Source, as_fiction, new_source, source_id
from kind.mind.text import transcript
from kind.mind.text.transcript import UserTurn
from kind.records import MAX_TEXT_BYTES
from store.tables.hosts import Turn

# Two chats may open with the same words. Only within this time is the second a retry.
SAME_OPENING = timedelta(minutes=10)


def save(
    user_turn: UserTurn, story: bool, at: datetime, world: World, corrects: Turn | None = None
) -> str | None:
    """Saves the owner's message. Returns its id, or None if it has been forgotten."""
    # The same id each time, so that a forgotten message is not brought back by a regeneration.
    message_id = f"{ENDPOINT}:{user_turn.history_id}"
    if user_turn.opens_chat:
        message_id += f":{world.store.db.new_id('chat')}"
    _sync_last_reply(user_turn, world)
    edited = corrects or edited_turn(user_turn, world)
    if edited and world.store.sources.get(edited.id).is_fiction != story:
        edited = None  # fiction never corrects real life, nor the reverse
    while edited and world.store.sources.find(source_id(message_id)):
        message_id += ":again"  # the owner has gone back to an earlier wording
    source = make_source(message_id, Role.OWNER, user_turn.text, story, world).replace(at=at)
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


def edited_turn(user_turn: UserTurn, world: World) -> Turn | None:
    """Returns the last turn, if this message is an edit of it."""
    for turn in world.store.hosts.turns.latest(1):
        old = world.store.sources.get(turn.id)
        in_place = turn.place_id == user_turn.place_id and not follows(user_turn, turn, world)
        editable = in_place and turn.reply_id and not (user_turn.opens_chat or old.replaced_by)
        if editable and transcript.is_edit(old.text, user_turn.text):
            return turn
    return None


def follows(user_turn: UserTurn, turn: Turn, world: World) -> bool:
    """Whether it comes after the turn's reply, since the same exchange can really happen twice."""
    previous = user_turn.previous()
    return previous is not None and has_reply(turn, previous[1], world)


def has_reply(turn: Turn, shown: str, world: World) -> bool:
    reply = supersede.latest_version(turn.reply_id, world)
    return reply is not None and transcript.same_words(reply.text, shown)


def set_reply(turn: Turn, text: str, at: datetime, world: World) -> None:
    old = supersede.latest_version(turn.reply_id, world)
    if not has_reply(turn, text, world) and (message_id := _reply_id(turn, text, world)):
        kept = text.strip().encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
        asked = world.store.sources.get(turn.id)
        reply = make_source(message_id, Role.KIN, kept, asked.is_fiction, world)
        # It takes the first version's time, unless the question was edited since.
        at = max(old.at, asked.at) if old else at
        receive.receive(world, [reply.replace(at=at)])
        if old:
            supersede.supersede(old, reply, world)
        turn = turn.replace(reply_id=reply.id)
    world.store.hosts.turns.put(turn.replace(unfinished=False))


def make_source(message_id: str, role: Role, text: str, story: bool, world: World) -> Source:
    source = new_source(message_id, role, text, world.now(), channel=ENDPOINT)
    return as_fiction(source) if story else source


def _sync_last_reply(user_turn: UserTurn, world: World) -> None:
    """Adopts the client's copy of the last reply, which the owner may have edited or reverted."""
    previous, turns = user_turn.previous(), world.store.hosts.turns
    if previous is None:
        return
    asked, shown = previous[0], without_reasoning(previous[1][:MAX_TEXT_BYTES])
    found = turns.with_history(asked.history_id) or [
        each for each in turns.latest(1) if each.exchange_id == asked.exchange_id
    ]
    if not found or not shown.strip() or any(has_reply(each, shown, world) for each in found):
        return
    # Do not adopt the remains of a broken stream, or a reply that was forgotten.
    if found[0].reply_id and not found[0].unfinished:
        set_reply(found[0], shown, world.now(), world)


def _reply_id(turn: Turn, text: str, world: World) -> str | None:
    """Derives a reply's id from its text, so a tombstone matches it. Returns None if one does."""
    stem = f"{ENDPOINT}:{transcript.reply_digest(turn.id, text)}"
    names = (f"{stem}:{n}" for n in count())  # the owner may go back to a version many times
    free = next(name for name in names if world.store.sources.find(source_id(name)) is None)
    return None if world.store.tombstones.among([source_id(free)]) else free
