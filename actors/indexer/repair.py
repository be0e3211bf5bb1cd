"""Repairs corruption that a query ran into: locates it, and rebuilds the index from the sources."""

import logging
from collections.abc import Iterator

from actors.runtime import payloads
from actors.runtime.payloads import Reindex, RepairIndex
from actors.runtime.world import World
from actors.services.knowledge import facts
from actors.services.memory import embedding
from config.language import Language, Phrase
from kind.jobs import ALIVE, Job
from kind.mind.sources import Role
from store.db import faults, integrity
from store.db.integrity import Part
from store.search.word_index import entry_of

log = logging.getLogger(__name__)

UNRECOVERABLE = Phrase(
    f"kin.db 损坏的不只是搜索索引，{faults.RESTORE.zh}",
    f"kin.db is damaged beyond its search index; {faults.RESTORE.en}",
)
_REBUILDING = Phrase(
    "正在重建搜索索引，完成之前有些事会想不起来",
    "the search index is being rebuilt, and recall is incomplete until then",
)
_HOOK_FAILED = Phrase(
    "一项例行工作（{name}）上次出错了，原因记在日志里",
    "{name} failed when it last ran; the daemon's log has the cause",
)
_PAGE = 100


def repair_index(payload: RepairIndex, job: Job, world: World) -> None:
    store, db = world.store, world.store.db
    damaged = integrity.damaged_parts(db)
    if Part.RECORDS in damaged:
        log.error(UNRECOVERABLE.en)
        with world.finishing(job):
            db.unrecoverable = True
        return
    # Always rebuild the word index: it is cheap, and some corruption shows only in a query.
    parts = {Part.WORDS, *damaged, *([Part.VECTORS] if payload.vectors else [])}
    log.warning("rebuilding the search index: %s", " and ".join(sorted(parts)))
    with world.finishing(job):
        integrity.discard(db, parts)
        if Part.VECTORS in parts:
            store.vectors.reset()
            store.jobs.invalidate_running()  # or an embedding job would record lost progress
            embedding.schedule(world)
        world.enqueue(payloads.Vacuum())
        world.enqueue(Reindex())
        db.after_commit(db.corruption_seen.clear)


def reindex(payload: Reindex, job: Job, world: World) -> None:
    store = world.store
    page = store.sources.page(payload.after_seq, _PAGE)
    entries = [entry_of(source) for source in page if source.role is not Role.INTERNAL]
    with world.finishing(job):
        store.search.add(entries)
        known = store.knowledge.facts_from([source.id for source in page])
        cited = {key for fact in known for key in fact.evidence_ids}
        facts.set_keys(cited.intersection(source.id for source in page), world)
        if page:
            world.enqueue(Reindex(after_seq=page[-1].seq))


def is_due(world: World) -> bool:
    db = world.store.db
    return (
        db.corruption_seen.is_set()
        and not db.unrecoverable
        and not world.store.jobs.exist(RepairIndex, states=ALIVE)
    )


def store_faults(world: World, language: Language) -> Iterator[str]:
    """Yields the database problems to show the owner."""
    db = world.store.db
    if db.full:
        yield faults.NO_ROOM.say(language)
    if db.unrecoverable:
        yield UNRECOVERABLE.say(language)
    elif db.corruption_seen.is_set() or world.store.jobs.exist(RepairIndex, Reindex, states=ALIVE):
        yield _REBUILDING.say(language)
    for name in sorted(world.failed_hooks.copy()):
        yield _HOOK_FAILED.say(language, name=name)
