"""The one pykka actor: a thread that works through its duty's durable queue."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import TracebackType

import pykka

from actors.runtime.runner import requeue_running, run_next
from actors.runtime.spec import ActorSpec
from actors.runtime.world import World
from kind.errors import NoRoom
from kind.jobs import JobState

_ROOM_POLL_S = 1


@dataclass
class Heartbeat:
    """What other threads may know of an actor without asking it, and so without waiting on it."""

    woken: threading.Event = field(default_factory=threading.Event)
    lease_ends: float | None = None  # in monotonic seconds
    spared_until: float = 0  # the supervisor's alone to set

    @property
    def wedged(self) -> bool:
        ends = self.lease_ends
        return ends is not None and time.monotonic() > max(ends, self.spared_until)


class QueueActor(pykka.ThreadingActor):
    """Its pykka inbox only wakes it. The mail is in the store, where a crash cannot lose it."""

    use_daemon_thread = True  # a wedged actor must not keep the process alive

    def __init__(self, spec: ActorSpec, world: World, heartbeat: Heartbeat) -> None:
        super().__init__()
        self._spec, self._world, self._heartbeat = spec, world, heartbeat

    def on_start(self) -> None:
        """In the actor's thread. Whatever was running belonged to an actor that died."""
        with self._outlasting_a_full_disk(), self._world.store.write():
            self._world.store.jobs.requeue(self._spec.name, JobState.RUNNING)

    def on_receive(self, message: object) -> None:
        self._heartbeat.woken.clear()
        try:
            while not self._world.stopping.is_set():
                self._heartbeat.lease_ends = time.monotonic() + self._spec.lease_s
                with self._outlasting_a_full_disk():
                    if not run_next(self._spec, self._world):
                        break
        finally:
            self._heartbeat.lease_ends = None

    @contextmanager
    def _outlasting_a_full_disk(self) -> Iterator[None]:
        """No restart would help, so the actor waits, and is not taken to be wedged."""
        try:
            with self._world.store.db.translate_errors():
                yield
        except NoRoom as error:
            self._heartbeat.lease_ends = None
            while not self._world.stopping.wait(_ROOM_POLL_S):
                with suppress(NoRoom):
                    requeue_running(self._spec, str(error), self._world)
                    return

    def on_stop(self) -> None:
        self._world.store.db.disconnect()

    def on_failure(
        self,
        exception_type: type[BaseException] | None,
        exception_value: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.on_stop()
