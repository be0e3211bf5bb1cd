"""Finds copies of the database in the home, and works on them through scratch files."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from actors.runtime.world import World
from actors.services.backup import catalog
from kind.errors import KinError
from kind.home import Home
from store import Store
from store.backup import backups


def scrub(copy: Store) -> None:
    """Compacts a copy of the database into one file, with no trace of deleted data."""
    copy.search.compact()
    copy.db.vacuum()
    copy.db.execute("PRAGMA journal_mode = DELETE").fetchall()


def in_home(home: Home) -> list[Path]:
    """Returns every copy of the database in the home, whatever its name."""
    found = (path for path in sorted(home.path.rglob("*")) if path.is_file())
    # The live files are never opened: closing one would drop SQLite's locks on it.
    live = {home.database.with_name(home.database.name + end) for end in ("", "-wal", "-shm")}
    unscanned = {home.staging, home.cells, home.media}
    others = (path for path in found if path not in live and unscanned.isdisjoint(path.parents))
    return [path for path in others if path.parent == home.backups or _may_be_database(path)]


def _may_be_database(path: Path) -> bool:
    try:
        return backups.is_database(path)
    except OSError as error:  # one unreadable file must not stop a forget
        return not isinstance(error, FileNotFoundError)


def is_readable(path: Path) -> bool:
    try:
        backups.check(path, thoroughly=False)
    except (KinError, OSError):
        return False
    return not path.name.startswith(f"{catalog.DAMAGED}-")


@contextmanager
def opened(path: Path, world: World) -> Iterator[tuple[Path, World]]:
    """Yields a migrated scratch copy of a database, and a world that uses it as its store."""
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
