"""A lock that serves writers in the order they came.

SQLite's own busy handler sleeps and retries, which lets a batch starve an owner's message.
Such a message is urgent, and goes ahead of whoever waits; but nobody is passed twice.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

# A writer that will wait no longer than this can do without its write.
_IN_PASSING_S = 1
# If a writer needs longer, the GIL is not what holds it up.
_GIVE_WAY_S = 0.025
_LIVELY_S = 1  # after an urgent write

T = TypeVar("T")


class WriteLock:
    def __init__(self) -> None:
        self._turn = threading.Condition()
        self._line: deque[int] = deque()
        self._lively_until = 0.0
        self._urgent: set[int] = set()
        self._give_way_until = 0.0
        self._firm: set[int] = set()  # the urgent, and those that have been passed once
        self._maintenance_begun = self._maintenance_ended = 0

    def enter(self, timeout_s: float | None, *, urgent: bool = False) -> bool:
        me = threading.get_ident()
        with self._turn:
            place = len(self._line)
            if urgent:
                while place > 1 and self._line[place - 1] not in self._firm:
                    place -= 1
                self._firm.update((me, *list(self._line)[place:]))
                if not self._urgent:  # or an unbroken stream of them would hold up every query
                    self._give_way_until = time.monotonic() + _GIVE_WAY_S
                self._urgent.add(me)
                self._lively_until = time.monotonic() + _LIVELY_S
            self._line.insert(place, me)
            ended = self._maintenance_ended
            while not self._turn.wait_for(lambda: self._line[0] == me, timeout_s):
                held_up, ended = self._maintenance_begun > ended, self._maintenance_ended
                if not held_up or (timeout_s or 0) <= _IN_PASSING_S:
                    self._drop(me)
                    return False
            return True

    @contextmanager
    def maintenance(self) -> Iterator[None]:
        """Marks long work that is sure to end. Nobody is turned away for having waited on it."""
        with self._turn:
            self._maintenance_begun += 1
        try:
            yield
        finally:
            with self._turn:
                self._maintenance_ended += 1

    def is_in_maintenance(self) -> bool:
        return self._maintenance_begun > self._maintenance_ended

    def leave(self) -> None:
        with self._turn:
            self._drop(self._line[0])

    def is_awaited(self) -> bool:
        """Whether an urgent writer is in the line."""
        return bool(self._urgent)

    def is_lively(self) -> bool:
        """Whether one has just been, so that another may be near."""
        return time.monotonic() < self._lively_until

    def give_way(self) -> None:
        """Leaves the GIL to an urgent writer, which would wait for it at each of its statements."""
        if self._urgent:
            with self._turn:
                if threading.get_ident() not in self._line:
                    left_s = self._give_way_until - time.monotonic()
                    self._turn.wait_for(lambda: not self._urgent, left_s)

    def giving_way(self, items: Iterable[T]) -> Iterator[T]:
        """Bulk work does so for any writer while the owner talks: a message may queue behind it."""
        for item in items:
            if self._line and self.is_lively():
                with self._turn:
                    self._turn.wait_for(lambda: not self._line, _GIVE_WAY_S)
            yield item

    def _drop(self, writer: int) -> None:
        self._line.remove(writer)
        self._firm.discard(writer)
        self._urgent.discard(writer)
        self._turn.notify_all()
