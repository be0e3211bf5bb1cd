"""Serves `chat.history`: a page of the shared conversation, with its receipts."""

from collections.abc import Sequence
from datetime import UTC, datetime, time
from itertools import pairwise

from actors.runtime.payloads import Compose, Reply
from actors.runtime.world import World
from actors.server.methods.registry import reads
from actors.services import model_health
from kind import persona_file
from kind.jobs import JobState
from kind.mind.outbox import ACCEPTED, Bubble, Message, MessageKind
from kind.mind.sources import Role, shown_once
from kind.protocol import conversation as p
from kind.protocol.media import excerpts
from store import Store
from store.tables.timeline import Entry, Place

_END = Place(datetime.max.replace(tzinfo=UTC), 0)
# Read past each edge, since a duplicate whole reply is recognised by the bubbles beside it.
_MARGIN = 20


@reads(p.CHAT_HISTORY)
def history(request: p.HistoryRequest, world: World) -> p.History:
    store, limit = world.store, request.limit
    timeline, reach = store.timeline, 2 * limit + _MARGIN
    if request.day:
        place = Place(datetime.combine(request.day, time(), world.settings.timezone), 0)
    else:
        place = Place(request.at, request.turn) if request.at else _END
    before = timeline.before(place, reach, request.thread)
    after = timeline.onwards(place, reach, request.thread)
    duplicates = _duplicates([*before, *after])
    earlier = [entry for entry in before if entry.place not in duplicates]
    later = [entry for entry in after if entry.place not in duplicates]
    lines = [_line(entry, store) for entry in (*earlier[-limit:], *later[:limit])]
    is_empty = len(lines) == len(before) + len(after) and all(
        line.kind is MessageKind.NOTICE for line in lines
    )
    return p.History(
        lines=lines,
        greeting=world.config.persona.greet(world.settings.language) if is_empty else "",
        portrait=persona_file.portrait_version(world.home),
        earlier=len(earlier) > limit or len(before) == reach,
        later=len(later) > limit or len(after) == reach,
        writing=_is_writing(store),
        owed=model_health.owed_reply(world),
    )


def _duplicates(entries: Sequence[Entry]) -> set[Place]:
    """Returns the places of whole replies that duplicate bubbles. Bubbles carry the receipts."""
    spoken = [(entry, entry.source) for entry in entries if entry.source]
    kept = {source.id for source in shown_once([source for _, source in spoken])}
    duplicates = {
        entry.place for entry, source in spoken if source.id not in kept and not entry.bubble
    }
    for (entry, source), (following, copy) in pairwise(spoken):
        if source.id not in kept and entry.bubble and not following.bubble:
            duplicates |= {following.place} if copy.text == source.text else set()
    return duplicates


def _line(entry: Entry, store: Store) -> p.ChatLine:
    place, source, bubble = entry
    fields = place._asdict()
    if bubble and (message := store.outbox.find(bubble.message_id)):
        here = message.channel == "local" and bubble.state is ACCEPTED
        fields |= {
            "message_id": message.id,
            "kind": message.kind,
            "channel": message.channel,
            "state": bubble.state,
            "read": bool(bubble.read_at or (here and bubble.shown_at)),
            "unshown": here and bubble.shown_at is None,
            "work": _work_file(message, bubble, store),
        }
    if bubble:
        fields |= {"id": bubble.id, "bubble_id": bubble.id, "role": Role.KIN, "text": bubble.text}
    if source:
        fields = {"id": source.id, "channel": source.channel} | fields
        fields |= {"source_id": source.id, **source.non_null("role", "speaker", "text")}
        fields |= {"attachments": excerpts(source), "quote": source.quote}
        fields |= {"thread": source.thread, "historical": source.historical}
    return p.ChatLine(**fields)


def _work_file(message: Message, bubble: Bubble, store: Store) -> p.WorkFile | None:
    work = store.works.made.find(message.work_id) if message.work_id else None
    if work is None or work.needs_review or store.bubbles.of(message.id)[-1].id != bubble.id:
        return None
    return p.WorkFile(id=work.id, name=work.name, size=work.size)


def _is_writing(store: Store) -> bool:
    """Whether a message is being written. A reply that is backing off does not count."""
    replies = store.jobs.alive(Reply)
    owed = any(job.state is JobState.QUEUED and job.error is None for job in replies)
    return owed or store.jobs.exist(Reply, Compose, states=[JobState.RUNNING])
