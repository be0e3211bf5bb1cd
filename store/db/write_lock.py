"""A FIFO lock for the process's writers.

SQLite's own busy handler sleeps and retries, which lets a batch starve an owner's message.
Such a message is urgent, and goes ahead of the writers that wait. No writer is passed twice.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

# A write with a timeout this short is optional, and does not wait for maintenance.
_OPTIONAL_WRITE_S = 1


class WriteLock:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[int] = deque()  # thread ids; the first holds the lock
        self._fixed: set[int] = set()  # the urgent, and those that have been passed once
        self._maintenance_begun = self._maintenance_ended = 0

    def acquire(self, timeout_s: float | None, *, urgent: bool = False) -> bool:
        me = threading.get_ident()
        with self._changed:
            place = len(self._queue)
            if urgent:
                while place > 1 and self._queue[place - 1] not in self._fixed:
                    place -= 1
                self._fixed.update((me, *list(self._queue)[place:]))
            self._queue.insert(place, me)
            ended = self._maintenance_ended
            while not self._changed.wait_for(lambda: self._queue[0] == me, timeout_s):
                held_up, ended = self._maintenance_begun > ended, self._maintenance_ended
                if not held_up or (timeout_s or 0) <= _OPTIONAL_WRITE_S:
                    self._remove(me)
                    return False
            return True

    def release(self) -> None:
        with self._changed:
            self._remove(self._queue[0])

    @contextmanager
    def maintenance(self) -> Iterator[None]:
        """Marks long work that is sure to end, such as VACUUM. Writers do not time out on it."""
        with self._changed:
            self._maintenance_begun += 1
        try:
            yield
        finally:
            with self._changed:
                self._maintenance_ended += 1

    def is_in_maintenance(self) -> bool:
        return self._maintenance_begun > self._maintenance_ended

    def _remove(self, writer: int) -> None:
        self._queue.remove(writer)
        self._fixed.discard(writer)
        self._changed.notify_all()
