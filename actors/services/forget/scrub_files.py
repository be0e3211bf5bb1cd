"""Erases what was forgotten, down to the bytes: from the database's files, and from backups."""

from actors.runtime.payloads import CleanBackups, CleanRuns, Vacuum
from actors.runtime.world import World
from actors.services.forget import service
from store.backup import backups, work_copies
from store.forget.plan import ForgetPlan


def begin(world: World) -> None:
    """Each step is a job of its own, so that one which must wait holds up no other."""
    world.enqueue(Vacuum())
    world.enqueue(CleanBackups())
    if world.home.runs.is_dir():
        world.enqueue(CleanRuns())


def forget_in_copy(forgotten: set[str], world: World) -> None:
    """The copy has the text still, so all that quotes it there can be found."""
    store, name = world.store, world.home.memory.name
    with store.write():
        if revived := store.sources.by_ids(forgotten):
            erasure = ForgetPlan(store, revived)
            service.forget_in_tables(erasure, world)
            if memory := (backups.files_in(store.db) or {}).get(name):
                cleaned = service.without_paragraphs(memory, erasure)
                backups.set_file(store.db, name, cleaned)
            held = work_copies.ids(store.db)
            for work_id in set(held) - store.works.made.remembered(held):
                work_copies.remove(store.db, work_id)
        store.tombstones.add(forgotten)
