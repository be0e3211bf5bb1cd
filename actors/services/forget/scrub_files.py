"""Enqueues the jobs that erase forgotten text from disk, and forgets sources in a backup."""

from actors.runtime.payloads import CleanBackups, CleanMedia, CleanRuns, Vacuum
from actors.runtime.world import World
from actors.services.backup import kept_files
from actors.services.forget import service
from store.backup import backups
from store.forget.plan import ForgetPlan


def begin(world: World) -> None:
    """Enqueues each step as its own job, so that one which must wait blocks no other."""
    if world.home.media.is_dir():
        world.enqueue(CleanMedia())
    world.enqueue(Vacuum())
    world.enqueue(CleanBackups())
    if world.home.runs.is_dir():
        world.enqueue(CleanRuns())


def forget_in_copy(forgotten: set[str], world: World) -> None:
    """Forgets sources in a database copy, using the copy's own text to find quotations."""
    store, name = world.store, world.home.memory.name
    with store.write():
        if revived := store.sources.by_ids(forgotten):
            plan = ForgetPlan(store, revived)
            service.forget_in_tables(plan, world)
            if memory := (backups.files_in(store.db) or {}).get(name):
                cleaned = service.without_paragraphs(memory, plan)
                backups.set_file(store.db, name, cleaned)
            kept_files.drop_forgotten(store, world.home)
        store.tombstones.add(forgotten)
