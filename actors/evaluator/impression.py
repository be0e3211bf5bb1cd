"""Commits the first impression that came with a reply. It is checked as any proposal is."""

from actors.runtime.payloads import CommitImpression
from actors.runtime.world import World
from actors.services.mind.writer import MindWriter
from config.language import Phrase
from kind.errors import Conflict
from kind.jobs import Job
from kind.mind.affect.signals import SignalMove
from kind.mind.proposal import Appraisal, Trigger

_FIRST = Phrase("第一感受", "A first impression")


def commit(payload: CommitImpression, job: Job, world: World) -> None:
    felt, store = payload.impression, world.store
    reason = felt.reason or _FIRST.say(world.settings.language)
    with world.finishing(job):
        if len(heard := store.sources.current(payload.source_ids)) < len(payload.source_ids):
            return  # a message has been corrected since
        writer = MindWriter(world, payload.judge, read_revision=payload.read_revision)
        for dimension, value in felt.scores.items():
            with writer.section(dimension, Conflict):
                evidence = writer.evidence(payload.source_ids)
                writer.score(dimension, value, None, writer.cause("move", reason, evidence), heard)
        for kind, minutes in felt.signals.items():
            with writer.section("signal"):
                cited = payload.source_ids
                writer.signal(
                    SignalMove(kind=kind, minutes=minutes, reason=reason, evidence_ids=cited)
                )
        if writer.refused:
            entry = Appraisal(
                id=store.appraisals.new_id(),
                at=world.now(),
                occasion=Trigger.EXPERIENCE,
                decision="wait",
                refused=tuple(writer.refused),
            )
            store.appraisals.save(entry, writer.cause("appraise", reason, heard))
