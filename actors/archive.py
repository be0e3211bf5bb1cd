"""Backing up and restoring, and what a start must make good after a restore or a crash."""

import logging
import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from actors import eraser, forgetting, parcels, sender
from actors.bond import merging
from actors.mail import Appraise, Compose, Deliver
from actors.world import World
from config.language import Phrase
from kind import disk
from kind.errors import Invalid, KinError
from kind.home import Home
from kind.mind import desires, reminders
from kind.mind.contact import Pause
from kind.mind.history import Cause
from kind.mind.outbox import MessageKind
from store import Store, backups, tombstones, work_copies
from store.bond import Earned
from store.erasure import Erasure

log = logging.getLogger(__name__)

_PERHAPS_SAID = Phrase(
    "副本做好之后可能已经说过了", "It may have been said since the copy was made"
)


def read_files(*paths: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def back_up(home: Home, name: str, now: datetime) -> Path:
    path = _unused(home, name, now)
    with eraser.scratch(home) as copy:
        backups.write(home.database, copy, read_files(home.settings, home.persona, home.memory))
        backups.check(copy)  # or the owner would learn of its damage only when it is needed
        if backups.has_job(copy, eraser.Rewrite.kind):  # its index still has forgotten terms
            store = Store(copy)
            try:
                eraser.scrub(store)
            finally:
                store.db.disconnect()
        if folders := [each.name for each in home.works.glob("wor_*")]:
            _add_works(copy, folders, home)
        disk.put_in_place(copy, path)
    return path


def _add_works(copy: Path, ids: list[str], home: Home) -> None:
    store = Store(copy)
    made = store.works.made
    try:
        with store.write():
            for work in filter(None, map(made.find, made.remembered(ids))):
                with suppress(FileNotFoundError):  # forgotten a moment ago, or moved by the owner
                    work_copies.put(store.db, work.id, home.works / work.id / work.name)
        store.db.execute("PRAGMA journal_mode = DELETE").fetchall()
    finally:
        store.db.disconnect()


def stage_restore(backup: Path, home: Home) -> None:
    """Checks a backup, and leaves it for the next start. One that is refused changes nothing."""
    with eraser.scratch(home) as copy:
        shutil.copyfile(backup, copy)
        try:
            backups.check(copy)
        except KinError as error:
            raise Invalid(f"nothing was restored, since {error}") from None
        with eraser.scratch(home) as ready:
            backups.write(copy, ready, {})
            disk.put_in_place(ready, home.restoring)


def finish_restore(home: Home, now: datetime) -> None:
    """Before the database is opened. Until its last step, a crash only makes it begin again."""
    if not home.restoring.exists():
        return
    earned = None
    if home.database.exists():
        kept = _set_aside(home, now)
        log.info("what the backup replaces is kept as %s", kept)
        earned = _earned_in(kept, home)
    with eraser.scratch(home) as copy:
        shutil.copyfile(home.restoring, copy)
        store = Store(copy)
        saved = backups.files_in(store.db) or {}
        if earned:  # the bond only rises
            with store.write():
                merging.merge(earned, store.bond, now)
        store.db.disconnect()
        disk.put_in_place(copy, home.restoring)
    for path in (home.settings, home.persona, home.memory):
        if path.name in saved:
            disk.write_whole(path, saved[path.name])
    for end in ("-wal", "-shm"):
        Path(f"{home.database}{end}").unlink(missing_ok=True)
    disk.put_in_place(home.restoring, home.database)


def recover(world: World) -> None:
    """Before any actor runs: settles a restored database, and applies the tombstones."""
    store, home = world.store, world.home
    for leftovers in (home.staging, home.cells):
        shutil.rmtree(leftovers, ignore_errors=True)
    with store.write(patience_s=5):
        if backups.files_in(store.db) is not None:
            backups.drop_files(store.db)
            close_the_past(world)
            store.marks.pause.set(Pause(paused=True))
        tombstones.append(home.tombstones, store.tombstones.all())
        if missed := tombstones.read(home.tombstones) - store.tombstones.all():
            forgetting.from_home(Erasure(store, missed), world)
            eraser.begin(world)
        _put_works_back(world)


def _put_works_back(world: World) -> None:
    made = world.store.works.made
    for work_id, content in work_copies.take_all(world.store.db):
        if made.remembered([work_id]) and (work := made.find(work_id)):
            path = parcels.path_of(work, world)
            if path.resolve().parent.parent == world.home.works.resolve():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                disk.write_whole(path, content)


def close_the_past(world: World) -> None:
    """What was under way when a copy was made may have happened since, so none of it goes on."""
    store, now = world.store, world.now()
    store.knowledge.backlog.carry_into_history()
    store.sources.make_historical()
    store.bubbles.give_up_open(now)
    for kind in MessageKind:
        for message in store.outbox.pending(kind):
            sender.close(message, store.bubbles.of(message.id), None, world)
    cause = Cause("abandon", _PERHAPS_SAID.say(world.settings.language), now)
    for desire in store.desires.live():
        if desire.state is desires.IN_PROGRESS and desire.kind is desires.DesireKind.CONTACT:
            store.desires.save(desires.step(desire, "abandon"), cause)
    for reminder in store.work.reminders.due(now):
        after = reminders.passed(reminder, world.settings.timezone, now)
        store.work.reminders.save(after, replace(cause, action="skip"))
    for job in store.jobs.all():
        if job.actor in (Appraise.actor, Compose.actor, Deliver.actor):
            store.jobs.drop(job)


def _set_aside(home: Home, now: datetime) -> Path:
    try:
        return back_up(home, "before-restore", now)
    except Invalid:  # a damaged database is why many a backup is restored
        path = _unused(home, eraser.DAMAGED_COPY, now)
        for end in ("", "-wal"):
            if (part := Path(f"{home.database}{end}")).exists():
                shutil.copyfile(part, f"{path}{end}")
        return path


def _earned_in(replaced: Path, home: Home) -> Earned | None:
    try:
        backups.check(replaced)
    except KinError as error:
        log.warning("the bond is as the backup had it, since the other is unreadable: %s", error)
        return None
    with eraser.scratch(home) as copy:
        shutil.copyfile(replaced, copy)
        store = Store(copy)
        try:
            return store.bond.earned()
        finally:
            store.db.disconnect()


def _unused(home: Home, name: str, now: datetime) -> Path:
    home.backups.mkdir(mode=0o700, exist_ok=True)
    paths = (home.backups / f"{name}-{now:%Y%m%d-%H%M%S}-{number}.db" for number in count(1))
    return next(path for path in paths if not path.exists())
