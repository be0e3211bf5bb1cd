"""Spares the tick from reading again, each minute, what nobody has written to since."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

T = TypeVar("T")
Key = tuple[str, *tuple[object, ...]]  # first the query, or whatever else names its tables

# These change one table alone. Any other write may cascade, and so spoils all that is kept.
_OF_ONE_TABLE = re.compile(
    r'(?:INSERT INTO|UPDATE|DELETE FROM(?= "job")|INSERT OR REPLACE INTO(?= "mark")) "?(\w+)'
)
# The queues change in every round, and triggers write the others unseen.
NEVER_KEPT = ("job", "proposal", "tally")
_IS_NEVER_KEPT = re.compile(rf"\b(?:{'|'.join(NEVER_KEPT)})\b")


class Reuse:
    """Only the holder of the writers' gate fills it, so no write can slip past a round."""

    def __init__(self) -> None:
        self._reader: int | None = None
        self._has_written = False
        self._kept: dict[Key, Any] = {}
        self._used: set[Key] = set()

    @contextmanager
    def round(self) -> Iterator[None]:
        """At the start of a write transaction. What the last round read, this one may reuse."""
        self._keep(self._used.__contains__)
        self._reader, self._has_written, self._used = threading.get_ident(), False, set()
        try:
            yield
        finally:
            self._reader = None

    @property
    def is_on(self) -> bool:
        return self._reader == threading.get_ident()

    def of(self, key: Key, read: Callable[[], T]) -> T:
        if not self.is_on:
            return read()
        self._used.add(key)
        if key in (kept := self._kept):
            return cast(T, kept[key])
        value = read()
        # What this round has written might yet be rolled back.
        if not (self._has_written or _IS_NEVER_KEPT.search(key[0])):
            kept[key] = value
        return value

    def before(self, sql: str) -> None:
        if sql.lstrip().startswith(("SELECT", "WITH found")):
            return
        written = _OF_ONE_TABLE.match(sql)
        if not (written and written[1] in NEVER_KEPT):
            self._has_written = True
            self._keep(lambda key: written is not None and written[1] not in key[0])

    def _keep(self, wanted: Callable[[Key], bool]) -> None:
        self._kept = {key: value for key, value in self._kept.copy().items() if wanted(key)}
