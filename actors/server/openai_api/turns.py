"""What a client's request adds to memory: the owner's new message, and the reply that stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from actors.runtime.world import World
from actors.services.intake import receive, supersede
from kind.errors import Invalid
from kind.judge.reasoning import without_reasoning
from kind.mind.sources import Role, Source, new_source, source_id
from kind.mind.text import transcript
from kind.mind.text.transcript import Line, UserTurn
from kind.records import MAX_TEXT_BYTES
from store.tables.hosts import Turn

CHANNEL = "endpoint"

# Two chats may open with the same words. Only this soon is it the first one, asked again.
_SAME_OPENING = timedelta(minutes=10)
_ERRANDS_FOLLOW = timedelta(minutes=2)
_TOO_SOON_TO_TYPE = timedelta(seconds=10)
_TIMEOUT_S = 20


@dataclass(frozen=True)
class Asked:
    turn_id: str | None = None  # None where there is nothing to remember
    begun: str = ""  # the part of the reply that the client has already
    errand: bool = False


def save_request(lines: Sequence[Line], world: World) -> Asked:
    """Saves what the owner has newly typed."""
    spots = transcript.last_user_turns(lines)
    # A client with prompts of its own may put more of them after the owner's, in the same role.
    prompts = any(line.role == "system" for line in lines)
    asked = Asked()
    with world.store.write(_TIMEOUT_S, urgent=True):
        if _is_about_the_last_turn(spots, world):
            return Asked(errand=True)
        last_known = max((n for n, spot in enumerate(spots) if _known(spot, world)), default=0)
        for spot in spots[last_known:]:
            if turn := _known(spot, world):
                asked = _again(spot, turn)
                if spot.appended <= turn.appended and prompts:
                    break
            elif spot.text and not spot.asks_to_continue:
                asked = Asked(_save(spot, world))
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
            _stand(turn, text, world)


def _is_about_the_last_turn(spots: Sequence[UserTurn], world: World) -> bool:
    """However an errand is worded, it shows the exchange that it is about, and comes soon."""
    for turn in world.store.hosts.turns.latest(1):
        asked, reply = (
            world.store.sources.get(turn.id),
            supersede.latest_version(turn.reply_id, world),
        )
        if reply and (age := world.now() - reply.recorded_at) <= _ERRANDS_FOLLOW:
            appended = (spot for spot in spots if _follows(spot, turn, world))
            if age <= _TOO_SOON_TO_TYPE and any(spot.asks_for_a_label for spot in appended):
                return True
            return any(spot.transcribes(asked.text, reply.text) for spot in spots)
    return False


def _known(spot: UserTurn, world: World) -> Turn | None:
    turns = world.store.hosts.turns
    namesakes, latest = turns.with_history(spot.history_id), next(iter(turns.latest(1)), None)
    if spot.opens_chat:
        shown = "\n\n".join(spot.prefills)
        if answered := next((each for each in namesakes if _stands(each, shown, world)), None):
            return answered
        if latest is None or latest not in namesakes:
            return None
        age = world.now() - world.store.sources.get(latest.id).at
        return latest if age <= _SAME_OPENING or len(spot.prefills) > latest.prefills else None
    if namesakes:
        mended_back = world.store.sources.get(namesakes[0].id).replaced_by and _edited(spot, world)
        return None if mended_back else namesakes[0]
    trimmed = latest and latest.exchange_id == spot.exchange_id
    return latest if latest and trimmed and not _follows(spot, latest, world) else None


def _follows(spot: UserTurn, turn: Turn, world: World) -> bool:
    """Whether it comes after the turn's reply. The same exchange may really happen twice."""
    previous = spot.previous()
    return previous is not None and _stands(turn, previous[1], world)


def _stands(turn: Turn, shown: str, world: World) -> bool:
    reply = supersede.latest_version(turn.reply_id, world)
    return reply is not None and transcript.same_words(reply.text, shown)


def _again(spot: UserTurn, turn: Turn) -> Asked:
    """A retry or a regeneration, unless the reply is there too."""
    if len(spot.prefills) <= turn.prefills:
        return Asked(turn.id)
    if spot.asks_to_continue or spot.after[-1].role == "assistant":
        # With no reply on record, what the client shows was forgotten, or broke off.
        return Asked(turn.id if turn.reply_id else None, begun=spot.prefills[0])
    return Asked(errand=True)  # an instruction about an exchange that is over


def _save(spot: UserTurn, world: World) -> str | None:
    if len(spot.text.encode()) > MAX_TEXT_BYTES:
        raise Invalid("the message is longer than the limit of 256 KiB; nothing was saved")
    turns = world.store.hosts.turns
    # The same id each time, so that a forgotten message is not brought back by a regeneration.
    message_id = f"{CHANNEL}:{spot.history_id}"
    if spot.opens_chat:
        message_id += f":{world.store.db.new_id('chat')}"
    _follow_the_client(spot, world)
    edited = _edited(spot, world)
    while edited and world.store.sources.find(source_id(message_id)):
        message_id += ":again"  # the owner has gone back to an earlier wording
    source = _source(message_id, Role.OWNER, spot.text, world)
    if not receive.receive(world, [source], relayed=True):
        return None
    if edited:
        supersede.supersede(world.store.sources.get(edited.id), source, world)
    turn = Turn(
        id=source.id,
        history_id=spot.history_id,
        exchange_id=spot.exchange_id,
        place_id=spot.place_id,
        appended=spot.appended,
        prefills=len(spot.prefills),
        reply_id=edited.reply_id if edited else None,  # which its own reply will replace
    )
    turns.put(turn)
    return turn.id


def _edited(spot: UserTurn, world: World) -> Turn | None:
    """The last turn, if this message is the same one mended."""
    for turn in world.store.hosts.turns.latest(1):
        old = world.store.sources.get(turn.id)
        in_place = turn.place_id == spot.place_id and not _follows(spot, turn, world)
        mendable = in_place and turn.reply_id and not (spot.opens_chat or old.replaced_by)
        if mendable and transcript.is_edit(old.text, spot.text):
            return turn
    return None


def _follow_the_client(spot: UserTurn, world: World) -> None:
    """The owner may have edited the last reply, or gone back to an earlier version of it."""
    previous, turns = spot.previous(), world.store.hosts.turns
    if previous is None:
        return
    asked, shown = previous[0], without_reasoning(previous[1][:MAX_TEXT_BYTES])
    found = turns.with_history(asked.history_id) or [
        each for each in turns.latest(1) if each.exchange_id == asked.exchange_id
    ]
    if not found or not shown.strip() or any(_stands(each, shown, world) for each in found):
        return
    # What is left of a broken stream is no reply, and one that was forgotten stays so.
    if found[0].reply_id and not found[0].unfinished:
        _stand(found[0], shown, world)


def _stand(turn: Turn, text: str, world: World) -> None:
    old = supersede.latest_version(turn.reply_id, world)
    if not _stands(turn, text, world) and (message_id := _reply_id(turn, text, world)):
        kept = text.strip().encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
        reply = _source(message_id, Role.KIN, kept, world)
        # It stands where the first version stood, unless that answered words since edited.
        at = max(old.at, world.store.sources.get(turn.id).at) if old else reply.at
        receive.receive(world, [reply.replace(at=at)])
        if old:
            supersede.supersede(old, reply, world)
        turn = turn.replace(reply_id=reply.id)
    world.store.hosts.turns.put(turn.replace(unfinished=False))


def _reply_id(turn: Turn, text: str, world: World) -> str | None:
    """It follows from the words, so that a tombstone knows them again. None if one does."""
    stem = f"{CHANNEL}:{transcript.reply_digest(turn.id, text)}"
    names = (f"{stem}:{n}" for n in count())  # the owner may go back to a version many times
    free = next(name for name in names if world.store.sources.find(source_id(name)) is None)
    return None if world.store.tombstones.among([source_id(free)]) else free


def _source(message_id: str, role: Role, text: str, world: World) -> Source:
    return new_source(message_id, role, text, world.now(), channel=CHANNEL)
