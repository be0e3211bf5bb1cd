"""Forgetting, up to its commit: from then on no table holds the words. The eraser does the rest."""

from collections.abc import Set

from actors.runtime.payloads import Appraise, CommitAppraisal, Tick, payload_of
from actors.runtime.world import World
from actors.services.knowledge import rebuild
from kind import disk, memory_files
from kind.mind.concerns import OPEN
from kind.mind.sources import Role
from kind.mind.text.words import fold
from store.forget import tombstones
from store.forget.plan import Affected, ForgetPlan


def forget_in_tables(erasure: ForgetPlan, world: World) -> Affected:
    """In the caller's transaction. The world may be that of a backup."""
    survey = erasure.survey()
    erasure.erase(survey, world.now())
    revise_jobs(survey.ids | {key for _, key in survey.deleted}, world)
    _appraise_what_is_left(survey, world)
    rebuild.rebuild(world)
    world.enqueue(Tick())
    return survey


def forget_in_home(erasure: ForgetPlan, world: World) -> Affected:
    """The files are written before the commit, the tombstones first.

    After a crash in between, the next start finds tombstones for sources that are still there,
    and with their text to go by, forgets them again.
    """
    home = world.home
    survey = forget_in_tables(erasure, world)
    tombstones.append(home.tombstones, survey.ids)
    if (memory := cleaned_memory(erasure, world)) is not None:
        disk.write_whole(home.memory, memory)
    _clean_log(erasure, world)
    return survey


def cleaned_memory(erasure: ForgetPlan, world: World) -> bytes | None:
    """memory.md as forgetting leaves it, if that is any different."""
    memory = world.home.memory.read_bytes() if world.home.memory.is_file() else b""
    cleaned = without_paragraphs(memory, erasure)
    return None if cleaned == memory else cleaned


def without_paragraphs(memory: bytes, erasure: ForgetPlan) -> bytes:
    """A memory file without the forgotten paragraphs. The rest keeps its very bytes."""
    asked = {fold(each.text) for each in erasure.asked if each.role is Role.DOCUMENT}
    text = memory.decode(errors="surrogateescape")
    text = memory_files.without(text, lambda each: fold(each) in asked, lambda _: True)
    return memory_files.without(text, erasure.quotes, erasure.echoes).encode(
        errors="surrogateescape"
    )


def revise_jobs(gone: Set[str], world: World) -> None:
    """No job may finish on what it read before now, nor wait for what is gone."""
    jobs = world.store.jobs
    jobs.invalidate_running()
    for job in jobs.all():
        # It holds a judge's words, so the judge is asked again.
        if isinstance(payload := payload_of(job), CommitAppraisal):
            jobs.drop(job)
            world.enqueue(payload.asked)
    for job in jobs.all() if gone else ():
        if (payload := payload_of(job)) and (left := payload.without(gone)) != payload:
            if left is None:
                jobs.drop(job)
            else:
                jobs.update(job.replace(payload=left.model_dump_json()))


def _appraise_what_is_left(survey: Affected, world: World) -> None:
    """A concern that lost its words is stated afresh, unless it has been asked about already."""
    store, left = world.store, set[str]()
    for name, key in survey.blanked:
        concern = store.concerns.find(key) if name == store.concerns.name else None
        if concern and concern.state in OPEN and not concern.fell_due:
            left.update(concern.evidence_ids)
    sources = store.sources.named(left)
    if live := tuple(s.id for s in sources if s.role is Role.OWNER and not s.historical):
        world.enqueue(Appraise(source_ids=live))


def _clean_log(erasure: ForgetPlan, world: World) -> None:
    """A provider's error may repeat what it was sent. Blanked in place, as the log is open."""
    if world.home.log.is_file():
        with world.home.log.open("r+b") as log:
            while line := log.readline():
                if erasure.quotes(line.decode(errors="replace")):
                    log.seek(-len(line), 1)
                    log.write(b" " * (len(line) - 1) + b"\n")
