"""Keeps the one conversation whole across compaction, channels and restarts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import JsonValue

from actors import manifest
from actors.runner import Work
from actors.world import World
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Interrupted
from kind.judge import continuity as judge
from kind.judge.client import Filtered
from kind.judge.rules import RulesJudge
from kind.mind import continuity
from kind.mind.continuity import Advice, Compaction, Handover, Item, Segment
from kind.mind.history import Cause
from kind.mind.jobs import Job, Mail
from kind.mind.knowledge.echoes import without_echoes
from kind.mind.outbox import ACCEPTED
from kind.mind.sources import NOTES, Role, Source, shown_once
from store.segments import Weighed

_SUMMARIES = 3
_IMPORTED = 20  # so that a first chat goes on from where an imported one stopped
_WINDOWS_READ = 2  # by a compaction that was held up

_BEGUN = Phrase("对话开始了", "The conversation has begun")
_FULL = Phrase("窗口快满了", "The window was filling up")
_CHANGED = Phrase("它的消息有了变化", "Its messages have changed")


class Compact(Mail):
    actor = "consolidator"
    kind = "compact"

    for_host: bool = False


class Recompact(Mail):
    """Write a summary again, since one of its messages was corrected or forgotten."""

    actor = "consolidator"
    kind = "recompact"

    compaction_id: str


@dataclass(frozen=True)
class Place:
    """Where the conversation stands: its segment, with the compactions that a manifest shows."""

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
    manifest: dict[str, JsonValue] | None  # what came before them, ready for a briefing
    place: Place = Place()


def place(world: World) -> Place:
    segments = world.store.segments
    segment = segments.current()
    return Place(segment, segments.compactions.of(segment.id, _SUMMARIES) if segment else ())


def window(world: World) -> Window:
    """It waits for nothing. While a compaction is held up, the oldest messages drop out."""
    with world.store.read():
        here = place(world)
        messages = uncompacted(here, world)
        if not here.through_seq:
            latest = world.store.sources.conversation(world.now(), _IMPORTED)
            imported = [each for each in latest if each.historical]
            messages += world.store.appraisals.unfiltered(imported)
        messages.sort(key=lambda each: (each.at, each.seq))
        shown = continuity.newest(messages, world.settings.continuity.window_tokens)
        whole = not here.through_seq and len(shown) == len(messages)
        return Window(shown, None if whole else _briefed(here, shown, world), here)


def _briefed(here: Place, messages: Sequence[Source], world: World) -> dict[str, JsonValue]:
    """The manifest in local time, without what the window's own messages already show."""
    shown, zone = {each.id for each in messages}, world.settings.timezone

    def brief(item: Item) -> JsonValue:
        at = {"at": item.at.astimezone(zone).isoformat(timespec="minutes")} if item.at else {}
        return item.model_dump(mode="json", exclude_none=True) | at

    def adds(item: Item) -> bool:
        return item.status not in (None, ACCEPTED) or not shown.intersection(item.source_ids)

    sections = manifest.read(here.compactions, world)
    return {name: new for name, items in sections if (new := [brief(i) for i in items if adds(i)])}


def taken_in(shown: Window, world: World) -> None:
    """The model has answered with this window. Called in the transaction that stores that."""
    segment, last, handovers = shown.place.segment, shown.place.last, world.store.segments.handovers
    if segment and shown.manifest is not None:
        handover = handing_over(shown.place, segment, world, to_host=False)
        before = handovers.taken_in(segment.id, last.id if last else None)
        if all(each.to_host for each in before):
            handovers.put(handover.but(taken_in_at=world.now()))
    schedule(world)


def handing_over(here: Place, segment: Segment, world: World, *, to_host: bool) -> Handover:
    return Handover(
        id=world.store.db.new_id("man"),
        segment_id=segment.id,
        compaction_id=here.last.id if here.last else None,
        to_host=to_host,
        at=world.now(),
    )


def uncompacted(here: Place, world: World) -> list[Source]:
    """The live messages since the window's start, in the order of arrival."""
    tokens, now = _WINDOWS_READ * world.settings.continuity.window_tokens, world.now()
    limit = continuity.most_messages(tokens)
    arrived = world.store.sources.arrived_after(here.through_seq, limit, Role.OWNER, Role.KIN)
    said = [s for s in arrived if s.channel != NOTES and not s.replaced_by and s.at <= now]
    return world.store.appraisals.unfiltered(shown_once(continuity.newest(said, tokens)))


def current_segment(world: World) -> Segment:
    """In the caller's transaction, since the first segment is recorded when it is first named."""
    segments, now = world.store.segments, world.now()
    return segments.current() or segments.save(
        Segment(id=segments.new_id(), at=now),
        Cause("open", _BEGUN.say(world.settings.language), now),
    )


def start_afresh(advice: Advice, cause: Cause, world: World) -> Segment:
    """Opens a segment that keeps the last exchanges, and none of the summaries that failed."""
    segments, here = world.store.segments, place(world)
    continuity.verify_advice(cause.evidence, here.last)
    left = continuity.leaving(uncompacted(here, world), world.settings.continuity)
    through_seq = left[-1].seq if left else here.through_seq
    segment = Segment(
        id=segments.new_id(), at=world.now(), through_seq=through_seq, fault=advice.fault
    )
    return segments.save(segment, cause)


def schedule(world: World) -> None:
    here = place(world)
    if spoilt := next((each for each in here.compactions if each.needs_review), None):
        world.tell_once(Recompact(compaction_id=spoilt.id))
    segments, settings = world.store.segments, world.settings.continuity
    window = Weighed(
        last_seq=world.store.sources.last_seq(),
        through_seq=here.through_seq,
        limits=(settings.window_tokens, settings.compact_at_percent),
    )
    if window == segments.weighed.get():
        return
    if _due(Compact(), here, uncompacted(here, world), world):
        world.tell_once(Compact())
    else:
        segments.weighed.set(window)


def _due(mail: Compact, here: Place, messages: Sequence[Source], world: World) -> list[Source]:
    """The stretch to compact now, if there is one."""
    settings, last = world.settings.continuity, here.last
    due = settings.is_full(continuity.weigh(messages), settings.window_tokens)
    if mail.for_host and not due:
        # A host goes on reporting a full window until it has compacted its own.
        taken = world.store.segments.handovers.taken_in(last.segment_id, last.id) if last else []
        due = not (last and last.for_host) or any(each.to_host for each in taken)
    return continuity.leaving(messages, settings) if due else []


def compact(mail: Compact, job: Job, world: World) -> None:
    with world.store.read():
        here = place(world)
        stretch = _due(mail, here, uncompacted(here, world), world)
    summary, author = _summarise(stretch, world)
    with world.finishing(job):
        if not stretch or place(world).through_seq != here.through_seq:
            return
        _still_stand(stretch, world)
        ledger, now = world.store.segments.compactions, world.now()
        compaction = Compaction(
            id=ledger.new_id(),
            segment_id=current_segment(world).id,
            at=now,
            through_seq=stretch[-1].seq,
            seen_seq=world.store.sources.last_seq(),
            for_host=mail.for_host,
            summary=summary,
        )
        reason = _FULL.say(world.settings.language)
        ledger.save(compaction, Cause("compact", reason, now, stretch, author))


def recompact(mail: Recompact, job: Job, world: World) -> None:
    ledger = world.store.segments.compactions
    with world.store.read():
        spoilt = ledger.find(mail.compaction_id)
        stretch = world.store.knowledge.as_corrected(spoilt.evidence_ids if spoilt else ())
    summary, author = _summarise(stretch, world)
    with world.finishing(job):
        if spoilt:
            _still_stand(stretch, world)
            new = [each for each in stretch if each.id not in spoilt.evidence_ids]
            cause = Cause("mend", _CHANGED.say(world.settings.language), world.now(), new, author)
            ledger.save(spoilt.but(summary=summary, needs_review=False), cause)


def _summarise(stretch: Sequence[Source], world: World) -> tuple[str, str]:
    """The summary and its author. What a provider will not handle is quoted instead."""
    said, settings = without_echoes(stretch, world.config.persona), world.settings
    if said and (client := world.model(ModelRole.CONSOLIDATE)):
        digests = world.store.digests.of_sources([each.id for each in said])
        stories = world.store.knowledge.stories_within(said)
        with suppress(Filtered):
            summary = judge.summarise(client, said, digests, stories, settings)
            return summary, f"model:{client.endpoint.name}"
    return judge.quote(said, settings), RulesJudge.name


def _still_stand(stretch: Sequence[Source], world: World) -> None:
    if len(world.store.sources.current(each.id for each in stretch)) < len(stretch):
        raise Interrupted  # one was corrected or forgotten meanwhile, so summarise afresh


WORK: dict[type[Mail], Work] = {Compact: compact, Recompact: recompact}
