"""Builds each peewee query once.

Building a query costs about 0.5 ms, some twenty times more than SQLite takes to run it. So a
query is written as a function of its arguments, which is called once, with placeholders.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import peewee

Build = Callable[..., Any]

_COLLECTIONS = (list, tuple, set, frozenset)
AMONG = "IN (SELECT value FROM json_each(?))"  # for plain SQL, with a collection as its argument


@dataclass(frozen=True)
class _Slot:
    index: int

    def __bool__(self) -> bool:
        raise TypeError("a query is built only once, so it cannot branch on an argument")


@dataclass(frozen=True, eq=False)
class Query:
    sql: str
    params: list[object]  # constants, and slots for the arguments


def among(column: Any, values: object) -> Any:
    """Builds `column IN values`, where `values` is an argument that holds a collection."""
    return column.in_(peewee.SQL("(SELECT value FROM json_each(?))", [values]))


def contains_all(column: str, words: object) -> Any:
    """Builds a test that a column contains each of `words`, a collection argument."""
    lacks = f"SELECT 1 FROM json_each(?) WHERE NOT instr(lower({column}), lower(value))"
    return peewee.SQL(f"NOT EXISTS ({lacks})", [words])


class Prepared:
    def __init__(self) -> None:
        self._built: dict[object, Query] = {}

    def __len__(self) -> int:
        return len(self._built)

    def _of(self, build: Build, arity: int) -> Query:
        # What the function closes over is part of the query, and so of the key.
        key = (build.__code__, *[cell.cell_contents for cell in build.__closure__ or ()])
        if (query := self._built.get(key)) is None:
            query = self._built[key] = Query(*build(*map(_Slot, range(arity))).sql())
        return query

    def bind(self, build: Build, args: tuple[object, ...]) -> tuple[str, list[object]]:
        query = self._of(build, len(args))
        return query.sql, [bound(args[p.index]) if type(p) is _Slot else p for p in query.params]


def bound(arg: object) -> object:
    """Converts an argument for SQLite: a collection becomes JSON."""
    return json.dumps(list(arg)) if isinstance(arg, _COLLECTIONS) else arg
