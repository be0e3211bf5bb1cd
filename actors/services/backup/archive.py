"""Creates backups, and stages and completes restores."""

import logging
import shutil
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from actors.runtime import payloads
from actors.services.backup import catalog, db_copies, kept_files
from actors.services.bond import merge
from kind import disk
from kind.errors import Invalid, KinError
from kind.home import Home
from store import Store
from store.backup import backups, file_copies
from store.tables.bond import Earned

log = logging.getLogger(__name__)


def read_files(*paths: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def size_of(home: Home) -> int:
    """Returns the most bytes that a backup would take."""
    size, wal = 0, Path(f"{home.database}-wal")
    for path in (home.database, wal, *home.works.rglob("*"), *home.media.glob("*")):
        with suppress(FileNotFoundError):
            size += path.stat().st_size
    return size


def back_up(home: Home, path: Path) -> Path:
    """Writes a backup, which gets its name only when it has passed the check."""
    with db_copies.scratch(home) as copy:
        backups.write(home.database, copy)
        # Read after the snapshot: a paragraph can be forgotten only in a copy that has its source.
        backups.add_files(copy, read_files(home.settings, home.persona, home.portrait, home.memory))
        backups.check(copy)  # or corruption would show only at restore time
        if unscrubbed := backups.has_job(copy, payloads.Vacuum.kind):
            with closing(Store(copy)) as store:  # its index still has forgotten terms
                db_copies.scrub(store)
        if has_files := home.works.is_dir() or home.media.is_dir():
            _add_files(copy, home)
        if unscrubbed or has_files:
            backups.check(copy)
        disk.replace_durably(copy, path)
    return path


def _add_files(copy: Path, home: Home) -> None:
    with closing(Store(copy)) as store:
        for key, content in kept_files.in_home(store, home):
            with store.write():  # or the log would grow as large as all of them
                file_copies.put(store.db, key, content)
        store.db.execute("PRAGMA journal_mode = DELETE").fetchall()


def stage_restore(backup: Path, home: Home) -> None:
    """Validates a backup and stages it for the next start. An invalid one changes nothing."""
    with db_copies.scratch(home) as copy:
        shutil.copyfile(backup, copy)
        try:
            backups.check(copy)
        except KinError as error:
            raise Invalid(
                f"nothing was restored, since {error}", zh=f"没有恢复，因为{error.say('zh')}"
            ) from None
        with db_copies.scratch(home) as ready:
            backups.write(copy, ready)
            disk.replace_durably(ready, home.restoring)


def finish_restore(home: Home, now: datetime) -> None:
    """Installs a staged backup before the database is opened. Safe to rerun after a crash."""
    if not home.restoring.exists():
        return
    earned = None
    if home.database.exists():
        kept = _save_replaced(home, now)
        log.info("what the backup replaces is kept as %s", kept)
        earned = _earned_in(kept, home)
    with db_copies.scratch(home) as copy:
        shutil.copyfile(home.restoring, copy)
        with closing(Store(copy)) as store:
            saved = backups.files_in(store.db) or {}
            if earned:  # the bond never decreases
                with store.write():
                    merge.merge(earned, store.bond, now)
        disk.replace_durably(copy, home.restoring)
    for path in (home.settings, home.persona, home.portrait, home.memory):
        if path.name in saved:
            disk.write_atomic(path, saved[path.name])
    if home.persona.name in saved and home.portrait.name not in saved:  # it was another persona's
        home.portrait.unlink(missing_ok=True)
    for end in ("-wal", "-shm"):
        Path(f"{home.database}{end}").unlink(missing_ok=True)
    disk.replace_durably(home.restoring, home.database)


def _save_replaced(home: Home, now: datetime) -> Path:
    try:
        return back_up(home, catalog.unused(home, "before-restore", now))
    except Invalid:  # a corrupt database is a common reason to restore
        path = catalog.unused(home, catalog.DAMAGED, now)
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
    with db_copies.scratch(home) as copy:
        shutil.copyfile(replaced, copy)
        with closing(Store(copy)) as store:
            return store.bond.earned()
