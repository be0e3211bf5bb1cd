"""Summarises the start of a nearly full window, and rewrites summaries that went stale."""

from collections.abc import Sequence
from contextlib import suppress

from actors.runtime.payloads import Compact, Recompact
from actors.runtime.world import World
from actors.services.memory.compaction import due_stretch
from actors.services.memory.continuity import current_segment, position, uncompacted
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Interrupted
from kind.jobs import Job
from kind.judge import continuity as judge
from kind.judge.errors import Filtered
from kind.judge.rules import RulesJudge
from kind.mind.continuity import Compaction
from kind.mind.history import Cause
from kind.mind.knowledge.echoes import without_echoes
from kind.mind.sources import Source

_FULL = Phrase("窗口快满了", "The window was filling up")
_CHANGED = Phrase("它的消息有了变化", "Its messages have changed")


def compact(payload: Compact, job: Job, world: World) -> None:
    with world.store.read():
        here = position(world)
        stretch = due_stretch(payload, here, uncompacted(here, world), world)
    summary, author = _summarise(stretch, world)
    with world.finishing(job):
        if not stretch or position(world).through_seq != here.through_seq:
            return
        _check_still_current(stretch, world)
        ledger, now = world.store.segments.compactions, world.now()
        compaction = Compaction(
            id=ledger.new_id(),
            segment_id=current_segment(world).id,
            at=now,
            through_seq=stretch[-1].seq,
            seen_seq=world.store.sources.last_seq(),
            for_host=payload.for_host,
            summary=summary,
        )
        reason = _FULL.say(world.settings.language)
        ledger.save(compaction, Cause("compact", reason, now, stretch, author))


def recompact(payload: Recompact, job: Job, world: World) -> None:
    ledger = world.store.segments.compactions
    with world.store.read():
        stale = ledger.find(payload.compaction_id)
        stretch = world.store.knowledge.as_corrected(stale.evidence_ids if stale else ())
    summary, author = _summarise(stretch, world)
    with world.finishing(job):
        if stale:
            _check_still_current(stretch, world)
            new = [each for each in stretch if each.id not in stale.evidence_ids]
            cause = Cause("mend", _CHANGED.say(world.settings.language), world.now(), new, author)
            ledger.save(stale.replace(summary=summary, needs_review=False), cause)


def _summarise(stretch: Sequence[Source], world: World) -> tuple[str, str]:
    """Returns the summary and its author. Falls back to quoting if the provider filters it."""
    said, settings = without_echoes(stretch, world.config.persona), world.settings
    if said and (client := world.model(ModelRole.CONSOLIDATE)):
        digests = world.store.digests.of_sources([each.id for each in said])
        stories = world.store.knowledge.summaries_within(said)
        with suppress(Filtered):
            summary = judge.summarise(client, said, digests, stories, settings)
            return summary, client.endpoint.author
    return judge.quote(said, settings), RulesJudge.name


def _check_still_current(stretch: Sequence[Source], world: World) -> None:
    if len(world.store.sources.current(each.id for each in stretch)) < len(stretch):
        raise Interrupted  # one was corrected or forgotten meanwhile, so retry
