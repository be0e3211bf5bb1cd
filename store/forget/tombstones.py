"""The ids of forgotten sources. A file holds them too, since a restore replaces the database."""

import re
from collections.abc import Iterable
from pathlib import Path

from kind.disk import sync
from store.db.database import Database
from store.db.prepared import AMONG

_ID = re.compile(r"src_[0-9a-f]{16}")


class Tombstones:
    name = "tombstone"

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, source_ids: Iterable[str]) -> None:
        for each in source_ids:
            self._db.execute("REPLACE INTO tombstone (id) VALUES (?)", each)

    def all(self) -> set[str]:
        return {each for (each,) in self._db.rows("SELECT id FROM tombstone")}

    def among(self, source_ids: Iterable[str]) -> set[str]:
        select = f"SELECT id FROM tombstone WHERE id {AMONG}"
        return {each for (each,) in self._db.rows(select, list(source_ids))}


def read(path: Path) -> set[str]:
    """Reads the file's ids, skipping a line cut short by a crash: it was never confirmed."""
    return set(_ID.findall(path.read_text("utf-8", "replace"))) if path.exists() else set()


def append(path: Path, source_ids: set[str]) -> None:
    if new := source_ids - read(path):
        path.touch(mode=0o600)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(f"{each}\n" for each in sorted(new))
        sync(path, path.parent)
