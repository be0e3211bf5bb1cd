"""Forgets sources in the tables, memory.md and the log. `scrub_files` erases the bytes later."""

from collections.abc import Set

from actors.runtime.payloads import Appraise, CommitAppraisal, CommitImpression, Tick, payload_of
from actors.runtime.world import World
from actors.services.knowledge import rebuild
from kind import disk, memory_files
from kind.mind.concerns import OPEN
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Role
from kind.mind.text.words import fold
from kind.records import BLANK
from store.forget import tombstones
from store.forget.plan import Affected, ForgetPlan


def forget_in_tables(plan: ForgetPlan, world: World) -> Affected:
    """Erases the sources and what depends on them from the tables. `world` may be a backup's."""
    affected = plan.find_affected()
    plan.erase(affected, world.now())
    revise_jobs(affected.ids | {key for _, key in affected.deleted}, world)
    _appraise_what_is_left(affected, world)
    rebuild.rebuild(world)
    world.enqueue(Tick())
    return affected


def forget_in_home(plan: ForgetPlan, world: World) -> Affected:
    """Forgets in the tables and the home's files, writing the tombstones first.

    The files are written before the commit. After a crash in between, the next start finds
    tombstones for sources that still exist, and forgets them again.
    """
    home = world.home
    affected = forget_in_tables(plan, world)
    tombstones.append(home.tombstones, affected.ids)
    if (memory := cleaned_memory(plan, world)) is not None:
        disk.write_atomic(home.memory, memory)
    _clean_log(plan, world)
    return affected


def entry_text(ledger_name: str, key: str, world: World) -> str | None:
    """Returns the words by which the owner would know an entry, if it has any."""
    ledger = world.store.ledgers[ledger_name]
    entry = ledger.find(key) if ledger.prose else None
    if isinstance(entry, Node) and entry.kind not in (NodeKind.PERSON, NodeKind.EVENT):
        return None  # sittings and volumes are Kin's own filing
    text = getattr(entry, ledger.prose[0]) if entry else None
    return text if isinstance(text, str) and text != BLANK else None


def cleaned_memory(plan: ForgetPlan, world: World) -> bytes | None:
    """Returns memory.md without the forgotten text, or None if that changes nothing."""
    memory = world.home.memory.read_bytes() if world.home.memory.is_file() else b""
    cleaned = without_paragraphs(memory, plan)
    return None if cleaned == memory else cleaned


def without_paragraphs(memory: bytes, plan: ForgetPlan) -> bytes:
    """Removes forgotten paragraphs from a memory file, leaving the other bytes unchanged."""
    asked = {fold(each.text) for each in plan.asked if each.role is Role.DOCUMENT}
    text = memory.decode(errors="surrogateescape")
    text = memory_files.without(text, lambda each: fold(each) in asked, lambda _: True)
    return memory_files.without(text, plan.quotes, plan.echoes).encode(errors="surrogateescape")


def revise_jobs(gone: Set[str], world: World) -> None:
    """Invalidates running jobs, and removes the ids in `gone` from queued ones."""
    jobs = world.store.jobs
    jobs.invalidate_running()
    for job in jobs.all():
        # It holds a judge's words, so the judge is asked again.
        if isinstance(payload := payload_of(job), CommitAppraisal):
            jobs.drop(job)
            world.enqueue(payload.asked)
        elif isinstance(payload, CommitImpression):  # the full appraisal is still to come
            jobs.drop(job)
    for job in jobs.all() if gone else ():
        if (payload := payload_of(job)) and (left := payload.without(gone)) != payload:
            if left is None:
                jobs.drop(job)
            else:
                jobs.update(job.replace(payload=left.model_dump_json()))


def _appraise_what_is_left(affected: Affected, world: World) -> None:
    """Reappraises the remaining evidence of blanked concerns that have not yet fallen due."""
    store, left = world.store, set[str]()
    for name, key in affected.blanked:
        concern = store.concerns.find(key) if name == store.concerns.name else None
        if concern and concern.state in OPEN and not concern.fell_due:
            left.update(concern.evidence_ids)
    sources = store.sources.named(left)
    if live := tuple(s.id for s in sources if s.role is Role.OWNER and not s.historical):
        world.enqueue(Appraise(source_ids=live))


def _clean_log(plan: ForgetPlan, world: World) -> None:
    """Blanks log lines that quote the text, as provider errors may. In place: the log is open."""
    if world.home.log.is_file():
        with world.home.log.open("r+b") as log:
            while line := log.readline():
                if plan.quotes(line.decode(errors="replace")):
                    log.seek(-len(line), 1)
                    log.write(b" " * (len(line) - 1) + b"\n")
