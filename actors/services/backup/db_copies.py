"""Copies of the database: where they lie in the home, and how one is worked on safely."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from actors.runtime.world import World
from kind.errors import KinError
from kind.home import Home
from store import Store
from store.backup import backups

DAMAGED_COPY = "damaged"  # how the name begins of a damaged database that a restore replaced


def scrub(copy: Store) -> None:
    """Leaves a copy of the database as one file, with no trace of what was deleted from it."""
    copy.search.compact()
    copy.db.vacuum()
    copy.db.execute("PRAGMA journal_mode = DELETE").fetchall()


def in_home(home: Home) -> list[Path]:
    """Every copy of the database in the home, by whatever name."""
    found = (path for path in sorted(home.path.rglob("*")) if path.is_file())
    # The live files are never opened: closing one would drop SQLite's locks on it.
    live = {home.database.with_name(home.database.name + end) for end in ("", "-wal", "-shm")}
    passing = {home.staging, home.cells}
    others = (path for path in found if path not in live and passing.isdisjoint(path.parents))
    return [path for path in others if path.parent == home.backups or _may_be_one(path)]


def _may_be_one(path: Path) -> bool:
    try:
        return backups.is_database(path)
    except OSError as error:  # one file must not stop a forgetting
        return not isinstance(error, FileNotFoundError)


def is_readable(path: Path) -> bool:
    try:
        backups.check(path, thoroughly=False)
    except (KinError, OSError):
        return False
    return not path.name.startswith(f"{DAMAGED_COPY}-")


@contextmanager
def opened(path: Path, world: World) -> Iterator[tuple[Path, World]]:
    """A scratch copy of a database, brought up to date, and a world whose store it is."""
    with scratch(world.home) as copy:
        shutil.copyfile(path, copy)
        with closing(Store(copy)) as store:
            yield copy, replace(world, store=store)


@contextmanager
def scratch(home: Home) -> Iterator[Path]:
    path = home.new_staged()
    try:
        yield path
    finally:
        for each in home.staging.glob(f"{path.name}*"):  # with SQLite's files beside it
            each.unlink()
