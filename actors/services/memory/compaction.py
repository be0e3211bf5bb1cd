"""Decides when the conversation window is to be compacted, and which messages leave it."""

from collections.abc import Sequence

from actors.runtime.payloads import Compact, Recompact
from actors.runtime.world import World
from actors.services.memory.continuity import Position, position, uncompacted
from kind.mind import continuity
from kind.mind.sources import Source
from store.tables.segments import CheckedWindow


def schedule_compaction(world: World) -> None:
    here = position(world)
    if stale := next((each for each in here.compactions if each.needs_review), None):
        world.enqueue_once(Recompact(compaction_id=stale.id))
    segments, settings = world.store.segments, world.settings.continuity
    window = CheckedWindow(
        last_seq=world.store.sources.last_seq(),
        through_seq=here.through_seq,
        limits=(settings.window_tokens, settings.compact_at_percent),
    )
    if window == segments.weighed.get():
        return
    if due_stretch(Compact(), here, uncompacted(here, world), world):
        world.enqueue_once(Compact())
    else:
        segments.weighed.set(window)


def due_stretch(
    payload: Compact, here: Position, messages: Sequence[Source], world: World
) -> list[Source]:
    """Returns the messages to compact now, if any."""
    settings, last = world.settings.continuity, here.last
    due = settings.is_full(continuity.total_tokens(messages), settings.window_tokens)
    if payload.for_host and not due:
        # A host goes on reporting a full window until it has compacted its own.
        taken = world.store.segments.handovers.taken_in(last.segment_id, last.id) if last else []
        due = not (last and last.for_host) or any(each.to_host for each in taken)
    return continuity.to_compact(messages, settings) if due else []
