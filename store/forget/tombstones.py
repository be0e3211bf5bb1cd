"""The ids of forgotten sources. A file holds them too, since a restore replaces the database."""

import re
from collections.abc import Iterable
from pathlib import Path

import peewee

from kind.disk import sync
from store.db.database import Database
from store.db.prepared import among

_ID = re.compile(r"src_[0-9a-f]{16}")


class Tombstones:
    name = "tombstone"

    def __init__(self, db: Database) -> None:
        self._db = db
        self._table = peewee.Table(self.name).bind(db.sql)

    def add(self, source_ids: Iterable[str]) -> None:
        for each in source_ids:
            self._db.run(lambda key: self._table.replace(id=key), each)

    def all(self) -> set[str]:
        return {each for (each,) in self._db.run(lambda: self._table.select(self._table.c.id))}

    def among(self, source_ids: Iterable[str]) -> set[str]:
        def build(ids: object) -> object:
            return self._table.select(self._table.c.id).where(among(self._table.c.id, ids))

        return {each for (each,) in self._db.run(build, list(source_ids))}


def read(path: Path) -> set[str]:
    """A line that a crash cut short is passed over: its forgetting was never confirmed."""
    return set(_ID.findall(path.read_text("utf-8", "replace"))) if path.exists() else set()


def append(path: Path, source_ids: set[str]) -> None:
    if new := source_ids - read(path):
        path.touch(mode=0o600)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(f"{each}\n" for each in sorted(new))
        sync(path, path.parent)
