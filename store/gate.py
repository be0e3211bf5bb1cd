"""A lock that serves writers in the order they came.

SQLite's own busy handler sleeps and retries, which lets a batch starve an owner's message.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

# A writer that will wait no longer than this can do without its write.
_IN_PASSING_S = 1


class FairGate:
    def __init__(self) -> None:
        self._turn = threading.Condition()
        self._line: deque[int] = deque()
        self._upkeep = 0  # counts beginnings and ends, so it is odd meanwhile

    def enter(self, timeout_s: float | None) -> bool:
        me = threading.get_ident()
        with self._turn:
            self._line.append(me)
            seen = self._upkeep
            while not self._turn.wait_for(lambda: self._line[0] == me, timeout_s):
                held_up, seen = seen % 2 or seen != self._upkeep, self._upkeep
                if not held_up or (timeout_s or 0) <= _IN_PASSING_S:
                    self._line.remove(me)
                    return False
            return True

    @contextmanager
    def upkeep(self) -> Iterator[None]:
        """Marks a long turn that is sure to end. Nobody is turned away for having waited on it."""
        self._upkeep += 1
        try:
            yield
        finally:
            self._upkeep += 1

    def leave(self) -> None:
        with self._turn:
            self._line.popleft()
            self._turn.notify_all()
