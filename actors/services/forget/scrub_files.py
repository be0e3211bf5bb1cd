"""Erases what was forgotten, down to the bytes: from the database's files, and from backups."""

import shutil
from pathlib import Path

from actors.runtime.runner import JobHandler, postpone
from actors.runtime.world import World
from actors.services.backup import db_copies
from actors.services.forget import service
from actors.services.works import run_folders
from kind import disk
from kind.errors import Busy, Damaged, Invalid, KinError
from kind.jobs import Job, JobPayload
from kind.mind.explorations import Exploration
from kind.records import BLANK
from store.backup import backups, work_copies
from store.db import faults
from store.forget.plan import ForgetPlan

# Each try waits a quarter of a second for readers to leave.
_TRIES = 8


class _Step(JobPayload):
    actor = "indexer"

    @property
    def key(self) -> str:
        return self.kind


class Vacuum(_Step):
    kind = "erase"


class Checkpoint(_Step):
    kind = "erase_log"


class CleanBackups(_Step):
    kind = "erase_backups"


class CleanRuns(_Step):
    kind = "erase_runs"


def begin(world: World) -> None:
    """Each step is a job of its own, so that one which must wait holds up no other."""
    world.enqueue(Vacuum())
    world.enqueue(CleanBackups())
    if world.home.runs.is_dir():
        world.enqueue(CleanRuns())


def vacuum(payload: Vacuum, job: Job, world: World) -> None:
    world.store.search.compact()
    try:
        world.store.db.vacuum()
    except Busy as error:
        _wait(job, str(error), world)
        return
    with world.finishing(job):
        world.enqueue(Checkpoint())


def checkpoint(payload: Checkpoint, job: Job, world: World) -> None:
    if any(world.store.db.checkpoint() for _ in range(_TRIES)):
        world.finish(job)
    else:
        _wait(job, "a reader of kin.db still holds the forgotten text in view", world)


def clean_backups(payload: CleanBackups, job: Job, world: World) -> None:
    forgotten, damaged = world.store.tombstones.all(), []
    with world.store.db.copying, world.store.db.write_lock.maintenance():
        shutil.rmtree(world.home.staging, ignore_errors=True)
        for path in db_copies.in_home(world.home):
            try:
                _clean_backup(path, forgotten, world)
            except (Damaged, Invalid):  # it must not keep the others from being cleaned
                damaged.append(str(path))
    if damaged:
        raise KinError(f"forgotten text may remain in a damaged copy; delete {', '.join(damaged)}")
    world.finish(job)


def _clean_backup(path: Path, forgotten: set[str], world: World) -> None:
    if db_copies.is_readable(path) and backups.holds_any(path, forgotten):
        with faults.translated(), db_copies.opened(path, world) as (copy, other):
            forget_in_copy(forgotten, other)
            db_copies.scrub(other.store)
            disk.put_in_place(copy, path)


def clean_runs(payload: CleanRuns, job: Job, world: World) -> None:
    """An executor may have written anything that it was told, so no idle folder is kept."""
    store = world.store
    for run_id in {path.stem for path in world.home.runs.glob("*")}:
        run = store.explorations.runs.find(run_id)
        if run is None or run.question == BLANK or not _is_in_use(run, world):
            run_folders.remove(run_id, world.home)
    world.finish(job)


def _is_in_use(run: Exploration, world: World) -> bool:
    """Whether it is running, or a job has yet to take up what it made."""
    awaited = run.kind == "create" and any(run.id in job.payload for job in world.store.jobs.all())
    return run.state == "running" or awaited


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


def _wait(job: Job, why: str, world: World) -> None:
    with world.store.write():
        world.store.jobs.update(postpone(job, why, 0, world))


HANDLERS: dict[type[JobPayload], JobHandler] = {
    Vacuum: vacuum,
    Checkpoint: checkpoint,
    CleanBackups: clean_backups,
    CleanRuns: clean_runs,
}
