"""The only pykka actor class: a thread that works through one durable job queue."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import pykka

from actors.runtime.runner import requeue_running, run_next
from actors.runtime.spec import ActorSpec
from actors.runtime.world import World
from kind.errors import NoRoom
from kind.jobs import JobState

_DISK_POLL_S = 1


@dataclass
class Heartbeat:
    """An actor's liveness state, which other threads can read without blocking on it."""

    woken: threading.Event = field(default_factory=threading.Event)
    lease_ends: float | None = None  # in monotonic seconds
    grace_until: float = 0  # set only by the supervisor

    @property
    def stuck(self) -> bool:
        ends = self.lease_ends
        return ends is not None and time.monotonic() > max(ends, self.grace_until)


class QueueActor(pykka.ThreadingActor):
    """Runs jobs from the store, where a crash cannot lose them. The pykka inbox only wakes it."""

    use_daemon_thread = True  # a stuck actor must not keep the process alive

    def __init__(self, spec: ActorSpec, world: World, heartbeat: Heartbeat) -> None:
        super().__init__()
        self._spec, self._world, self._heartbeat = spec, world, heartbeat

    def on_start(self) -> None:
        """Requeues the jobs that a dead predecessor left running. Runs in the actor's thread."""
        with self._waiting_out_full_disk(), self._world.store.write():
            self._world.store.jobs.requeue(self._spec.name, JobState.RUNNING)

    def on_receive(self, message: object) -> None:
        self._heartbeat.woken.clear()
        try:
            while not self._world.stopping.is_set():
                self._heartbeat.lease_ends = time.monotonic() + self._spec.lease_s
                with self._waiting_out_full_disk():
                    if not run_next(self._spec, self._world):
                        break
        finally:
            self._heartbeat.lease_ends = None

    @contextmanager
    def _waiting_out_full_disk(self) -> Iterator[None]:
        """Waits for free space if the disk is full, without counting as stuck. No restart helps."""
        try:
            with self._world.store.db.translate_errors():
                yield
        except NoRoom as error:
            self._heartbeat.lease_ends = None
            while not self._world.stopping.wait(_DISK_POLL_S):
                with suppress(NoRoom):
                    requeue_running(self._spec, str(error), self._world)
                    return

    def on_stop(self) -> None:
        self._world.store.db.disconnect()

    def on_failure(self, *_: object, **__: object) -> None:
        self.on_stop()
