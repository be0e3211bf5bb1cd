"""The jobs that erase forgotten text from the database's files, backups and run folders."""

import shutil
from pathlib import Path

from actors.runtime.payloads import (
    Checkpoint,
    CleanBackups,
    CleanMedia,
    CleanRuns,
    Forget,
    Inspect,
    Vacuum,
    payload_of,
)
from actors.runtime.runner import postpone
from actors.runtime.world import World
from actors.services.backup import db_copies, kept_files
from actors.services.forget import in_chat, scrub_files, service
from actors.services.forget.scrub_files import forget_in_copy
from actors.services.works import run_folders
from config.language import Phrase
from kind import disk
from kind.errors import Busy, Damaged, Invalid, KinError
from kind.jobs import Job
from kind.mind.explorations import Exploration
from kind.records import BLANK
from store.backup import backups
from store.db import faults
from store.forget.plan import ForgetPlan

# Each try waits a quarter of a second for readers to leave.
_TRIES = 8

_ERASED = Phrase(
    "已经抹去了。聊天软件里的记录，和发给过模型服务商的内容，我删不了。",
    "It is erased. I cannot erase your chat app's own history, or what a model provider was sent.",
)


def forget(payload: Forget, job: Job, world: World) -> None:
    store = world.store
    with store.read():  # reading every message is slow, so it is done outside the write lock
        plan = ForgetPlan(store, payload.source_ids)
        plan.find_affected()
        plan.echoing_changes()
    with world.finishing(job):
        service.forget_in_home(plan, world)
        scrub_files.begin(world)
        if answer := store.sources.find(payload.answer_id):
            in_chat.tell(_ERASED, answer, world)


def vacuum(payload: Vacuum, job: Job, world: World) -> None:
    world.store.search.compact()
    try:
        world.store.db.vacuum()
    except Busy as error:
        _retry_later(job, str(error), world)
        return
    with world.finishing(job):
        world.enqueue(Checkpoint())


def checkpoint(payload: Checkpoint, job: Job, world: World) -> None:
    if any(world.store.db.checkpoint() for _ in range(_TRIES)):
        world.finish(job)
    else:
        _retry_later(job, "a reader of kin.db still holds the forgotten text in view", world)


def clean_backups(payload: CleanBackups, job: Job, world: World) -> None:
    """Rewrites one backup and queues itself again, so that new messages are indexed in between."""
    forgotten, damaged = world.store.tombstones.all(), []
    with world.store.db.copying, world.store.db.write_lock.maintenance():
        if not payload.continued:
            shutil.rmtree(world.home.staging, ignore_errors=True)
        for path in db_copies.in_home(world.home):
            try:
                rewritten = _clean_backup(path, forgotten, world)
            except (Damaged, Invalid):  # keep cleaning the others
                damaged.append(str(path))
                continue
            if rewritten:
                with world.finishing(job):
                    world.enqueue(CleanBackups(continued=True))
                return
    if damaged:
        raise KinError(
            f"forgotten text may remain in a damaged copy; delete {', '.join(damaged)}",
            zh=f"损坏的副本里可能还留着已忘掉的内容，请删除 {'、'.join(damaged)}",
        )
    world.finish(job)


def _clean_backup(path: Path, forgotten: set[str], world: World) -> bool:
    if not (db_copies.is_readable(path) and backups.holds_any(path, forgotten)):
        return False
    with faults.translated(), db_copies.opened(path, world) as (copy, other):
        forget_in_copy(forgotten, other)
        db_copies.scrub(other.store)
        if backups.holds_any(copy, forgotten):  # or the job would queue itself for ever
            raise Damaged(
                f"{path} still holds what was forgotten", zh=f"{path} 里还留着已忘掉的内容"
            )
        disk.replace_durably(copy, path)
    return True


def clean_media(payload: CleanMedia, job: Job, world: World) -> None:
    # An import writes its files before their messages, and holds `copying` meanwhile.
    with world.store.db.copying, world.finishing(job):
        kept_files.sweep_media(world.store, world.home)


def clean_runs(payload: CleanRuns, job: Job, world: World) -> None:
    """Deletes every idle run folder, since an executor may have written out any of its input."""
    for run_id in {path.stem for path in world.home.runs.glob("*")}:
        run = world.store.explorations.runs.find(run_id)
        if run is None or run.question == BLANK or not _is_in_use(run, world):
            run_folders.remove(run_id, world.home)
    world.finish(job)


def _is_in_use(run: Exploration, world: World) -> bool:
    """Whether the run is still going, or its inspection is still queued."""
    queued = map(payload_of, world.store.jobs.all())
    inspected = (each.exploration_id for each in queued if isinstance(each, Inspect))
    return run.state == "running" or run.id in inspected


def _retry_later(job: Job, why: str, world: World) -> None:
    with world.store.write():
        world.store.jobs.update(postpone(job, why, 0, world))
