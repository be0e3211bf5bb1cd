"""A peewee table whose rows are read and written as frozen records."""

import json
from typing import Any, ClassVar, Generic, TypeVar

import peewee
from pydantic_core import to_json

from kind.errors import NotFound
from kind.records import Record
from store.db.database import Database
from store.db.prepared import Build

R = TypeVar("R", bound=Record)

ROWID = peewee.SQL("rowid")
COUNT = peewee.fn.COUNT(peewee.SQL("*"))


def unindexed(column: Any) -> Any:
    """Wraps a column in an expression, so that SQLite skips its index for a better one."""
    return column.concat(peewee.SQL("''"))


class Rows(Generic[R]):
    name: ClassVar[str]
    record: type[R]
    nested: ClassVar[tuple[str, ...]] = ()  # the columns that hold JSON

    def __init__(self, db: Database) -> None:
        self.db = db
        self.table = peewee.Table(self.name).bind(db.sql)
        self.c = self.table.c

    def find(self, row_id: str | int) -> R | None:
        return self._first(lambda row_id: self._where(self.c.id == row_id), row_id)

    def get(self, row_id: str | int) -> R:
        found = self.find(row_id)
        if found is None:
            raise NotFound(
                f"no {self.name} has the id {row_id}",
                zh=f"找不到 {row_id}，它可能不存在，或者已经被忘掉了",
            )
        return found

    def latest(self, limit: int) -> list[R]:
        """Returns the last rows to be created, oldest first."""
        newest = self._select(lambda n: self.table.select().order_by(ROWID.desc()).limit(n), limit)
        return newest[::-1]

    def last(self) -> R | None:
        return next(iter(self.latest(1)), None)

    def all(self) -> list[R]:
        """Returns every row, oldest first."""
        return self._select(lambda: self.table.select().order_by(ROWID))

    def count(self) -> int:
        return int(self.db.scalar(lambda: self.table.select(COUNT)))

    def _where(self, *conditions: Any) -> Any:
        return self.table.select().where(*conditions)

    def _tail(self, limit: object, *conditions: Any) -> Any:
        """Builds a query for the last rows that meet the conditions, newest first."""
        return self._where(*conditions).order_by(ROWID.desc()).limit(limit)

    def _equal(self, names: tuple[str, ...], values: tuple[object, ...]) -> list[Any]:
        return [getattr(self.c, name) == value for name, value in zip(names, values, strict=True)]

    def _filter(self, **columns: object) -> list[R]:
        """Returns the rows whose columns have the given values, oldest first."""
        names, values = tuple(columns), columns.values()
        return self._select(lambda *v: self._where(*self._equal(names, v)).order_by(ROWID), *values)

    def _filter_latest(self, limit: int, **columns: object) -> list[R]:
        """Returns the last `limit` rows of `_filter`, oldest first."""
        names, args = tuple(columns), (limit, *columns.values())
        return self._select(lambda n, *v: self._tail(n, *self._equal(names, v)), *args)[::-1]

    def _first(self, build: Build, *args: object) -> R | None:
        return next(iter(self._select(build, *args)), None)

    def _select(self, build: Build, *args: object) -> list[R]:
        """Runs a query and returns its records. A corrupt row is reported and skipped."""
        cursor = self.db.run(build, *args)
        names = [column[0] for column in cursor.description]
        records = []
        for values in cursor.fetchall():
            row = dict(zip(names, values, strict=True))
            try:
                parsed = {name: json.loads(row[name]) for name in self.nested if row[name]}
                records.append(self.record.model_validate(row | parsed))
            except (TypeError, ValueError):
                self.db.report_damage(f"{self.name} {row.get('id', row.get('revision'))}")
        return records

    def _insert(self, row: dict[str, Any]) -> int:
        """Inserts a row and returns its rowid."""
        names = tuple(row)
        cursor = self.db.run(
            lambda *values: self.table.insert(**dict(zip(names, values, strict=True))),
            *row.values(),
        )
        return cursor.lastrowid or 0

    def _update(self, row: dict[str, Any]) -> bool:
        """Updates the row with that id, and returns whether there was one."""
        names = tuple(row)

        def update(*values: object) -> object:
            fields = dict(zip(names, values, strict=True))
            row_id = fields.pop("id")
            return self.table.update(**fields).where(self.c.id == row_id)

        self.db.damaged.discard(f"{self.name} {row['id']}")
        return self.db.run(update, *row.values()).rowcount > 0

    def _upsert(self, row: dict[str, Any]) -> None:
        if not self._update(row):
            self._insert(row)

    def _delete(self, row_id: str | int) -> None:
        self.db.run(lambda key: self.table.delete().where(self.c.id == key), row_id)

    def _row(self, record: R, *without: str) -> dict[str, Any]:
        """Validates a record, and returns the columns to write for it."""
        self.db.check_save(record)
        return {
            name: to_json(value).decode() if name in self.nested and value is not None else value
            for name, value in vars(record).items()
            if name not in without
        }


class PlainTable(Rows[R]):
    """A table with no private text and no history, whose rows are simply overwritten."""

    def put(self, record: R) -> None:
        self._upsert(self._row(record))

    def drop(self, row_id: str) -> None:
        self._delete(row_id)
