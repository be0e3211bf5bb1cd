"""The conversation window, and the segments and handovers that carry it across compactions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from actors.runtime.world import World
from actors.services.memory import manifest
from config.language import Phrase
from kind.mind import continuity
from kind.mind.continuity import Advice, Compaction, Handover, Item, Segment
from kind.mind.history import Cause
from kind.mind.outbox import ACCEPTED
from kind.mind.sources import NOTES, SILLYTAVERN, Role, Source, shown_once

_SUMMARIES = 3
_IMPORTED = 20  # so that a first chat goes on from where a restored one stopped
_WINDOWS_READ = 2  # the most that a delayed compaction reads

_BEGUN = Phrase("对话开始了", "The conversation has begun")


@dataclass(frozen=True)
class Position:
    """The current segment, with the compactions that a manifest shows."""

    segment: Segment | None = None
    compactions: Sequence[Compaction] = ()

    @property
    def last(self) -> Compaction | None:
        return self.compactions[-1] if self.compactions else None

    @property
    def through_seq(self) -> int:
        start = self.last or self.segment
        return start.through_seq if start else 0


@dataclass(frozen=True)
class Window:
    """What the responder is shown of the conversation."""

    messages: list[Source]  # since the last compaction, oldest first
    manifest: dict[str, list[dict[str, Any]]] | None  # what came before them, ready for a briefing
    position: Position = Position()


def position(world: World) -> Position:
    segments = world.store.segments
    segment = segments.current()
    return Position(segment, segments.compactions.of(segment.id, _SUMMARIES) if segment else ())


def window(world: World) -> Window:
    """Returns the window without waiting. If compaction is late, the oldest messages drop out."""
    with world.store.read():
        here = position(world)
        messages = uncompacted(here, world)
        if not here.through_seq:
            messages += world.store.appraisals.unfiltered(_brought_along(messages, world))
        messages.sort(key=lambda each: (each.at, each.seq))
        shown = continuity.newest(messages, world.settings.continuity.window_tokens)
        whole = not here.through_seq and len(shown) == len(messages)
        return Window(shown, None if whole else _manifest_for_prompt(here, shown, world), here)


def _brought_along(live: Sequence[Source], world: World) -> list[Source]:
    """Returns the end of a restored talk, or else of Kin's own last chat in SillyTavern."""
    sources, name = world.store.sources, world.config.persona.name
    restored = [each for each in sources.conversation(world.now(), _IMPORTED) if each.historical]
    if restored or not (last := sources.last_imported(SILLYTAVERN, name)):
        return restored
    moved_at = min((each.at for each in live), default=world.now())
    said = sources.conversation(moved_at, _IMPORTED, last.thread)
    return [each.replace(speaker=None) if each.speaker == name else each for each in said]


def _manifest_for_prompt(
    here: Position, messages: Sequence[Source], world: World
) -> dict[str, list[dict[str, Any]]]:
    """Returns the manifest in local time, without what the window's messages already show."""
    shown, zone = {each.id for each in messages}, world.settings.timezone

    def brief(item: Item) -> dict[str, Any]:
        at = {"at": item.at.astimezone(zone).isoformat(timespec="minutes")} if item.at else {}
        return item.model_dump(mode="json", exclude_none=True) | at

    def adds(item: Item) -> bool:
        says_more = item.status not in (None, ACCEPTED) and item.kind != "question"
        return says_more or not shown.intersection(item.source_ids)

    sections = manifest.read(here.compactions, world)
    return {name: new for name, items in sections if (new := [brief(i) for i in items if adds(i)])}


def acknowledge(shown: Window, world: World) -> None:
    """Records that the model saw this manifest, in the transaction that saves its answer."""
    segment, last = shown.position.segment, shown.position.last
    handovers = world.store.segments.handovers
    if segment and shown.manifest is not None:
        handover = new_handover(shown.position, segment, world, to_host=False)
        before = handovers.taken_in(segment.id, last.id if last else None)
        if all(each.to_host for each in before):
            handovers.put(handover.replace(taken_in_at=world.now()))


def new_handover(here: Position, segment: Segment, world: World, *, to_host: bool) -> Handover:
    return Handover(
        id=world.store.db.new_id("man"),
        segment_id=segment.id,
        compaction_id=here.last.id if here.last else None,
        to_host=to_host,
        at=world.now(),
    )


def uncompacted(here: Position, world: World) -> list[Source]:
    """Returns the live messages since the window's start, in order of arrival."""
    tokens, now = _WINDOWS_READ * world.settings.continuity.window_tokens, world.now()
    limit = continuity.most_messages(tokens)
    arrived = world.store.sources.arrived_after(here.through_seq, limit, Role.OWNER, Role.KIN)
    said = [s for s in arrived if s.channel != NOTES and not s.replaced_by and s.at <= now]
    return world.store.appraisals.unfiltered(shown_once(continuity.newest(said, tokens)))


def current_segment(world: World) -> Segment:
    """Returns the current segment, creating the first on demand. Needs a write transaction."""
    segments, now = world.store.segments, world.now()
    return segments.current() or segments.save(
        Segment(id=segments.new_id(), at=now),
        Cause("open", _BEGUN.say(world.settings.language), now),
    )


def start_segment(advice: Advice, cause: Cause, world: World) -> Segment:
    """Opens a segment that keeps the last exchanges and drops the faulty summaries."""
    segments, here = world.store.segments, position(world)
    continuity.verify_advice(cause.evidence, here.last)
    left = continuity.to_compact(uncompacted(here, world), world.settings.continuity)
    through_seq = left[-1].seq if left else here.through_seq
    segment = Segment(
        id=segments.new_id(), at=world.now(), through_seq=through_seq, fault=advice.fault
    )
    return segments.save(segment, cause)
