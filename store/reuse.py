"""Spares the tick from reading again, each minute, what nobody has written to since."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

# The queues change with every tick, so what is read from them is never kept.
_HARMLESS = ("SELECT", "WITH found", 'INSERT INTO "job"', 'UPDATE "job"', 'DELETE FROM "job"')


class Reuse:
    """Only the holder of the writers' gate fills it, so no write can slip past a round."""

    def __init__(self) -> None:
        self._reader: int | None = None
        self._last: dict[Hashable, Any] = {}
        self._this: dict[Hashable, Any] = {}

    @contextmanager
    def round(self) -> Iterator[None]:
        """At the start of a write transaction. What the last round read, this one may reuse."""
        self._reader, self._last, self._this = threading.get_ident(), self._this, {}
        try:
            yield
        finally:
            self._reader = None

    @property
    def is_on(self) -> bool:
        return self._reader == threading.get_ident()

    def of(self, key: Hashable, read: Callable[[], T]) -> T:
        if not self.is_on:
            return read()
        last, this = self._last, self._this  # which `before` may drop meanwhile
        if key not in this:
            this[key] = last[key] if key in last else read()
        value: T = this[key]
        return value

    def before(self, sql: str) -> None:
        """A write also ends the round, since what is read after it may yet be rolled back."""
        if not sql.lstrip().startswith(_HARMLESS):
            self._reader, self._last, self._this = None, {}, {}
