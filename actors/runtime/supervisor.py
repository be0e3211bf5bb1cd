"""Starts the actors, wakes them, restarts the dead, and notices the wedged."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import pykka

from actors.runtime.queue_actor import Pulse, QueueActor
from actors.runtime.runner import Duty
from actors.runtime.world import World
from kind.errors import KinError
from store.db import faults

log = logging.getLogger(__name__)

MAX_RESTARTS = 5  # in a row, each within STEADY_S of the last
STEADY_S = 300
_AFTER_UPKEEP_S = 120


@dataclass
class Post:
    duty: Duty
    pulse: Pulse = field(default_factory=Pulse)
    ref: pykka.ActorRef[QueueActor] | None = None
    started: float = 0
    restart_at: float | None = None
    restarts: int = 0
    restarts_in_a_row: int = 0

    @property
    def alive(self) -> bool:
        return self.ref is not None and self.ref.is_alive() and not self.pulse.wedged


class Supervisor:
    """`wake` may be called from any thread; the rest belongs to the main one."""

    def __init__(
        self, duties: Sequence[Duty], world: World, seconds: Callable[[], float] = time.monotonic
    ) -> None:
        self.posts = {duty.name: Post(duty) for duty in duties}
        self._world = world
        self._seconds = seconds
        world.store.jobs.announce = self.wake

    def start(self) -> None:
        for post in self.posts.values():
            self._world.metrics.restarts.labels(post.duty.name)
            self._start(post)

    def wake(self, name: str) -> None:
        post = self.posts.get(name)
        if post and post.ref and not post.pulse.woken.is_set():
            post.pulse.woken.set()
            with suppress(pykka.ActorDeadError):  # its successor reads the same queue
                post.ref.tell("wake")

    def wake_due(self) -> None:
        for name in self._world.store.jobs.busy_actors(self._world.now()):
            self.wake(name)

    def check(self) -> bool:
        """Restarts what has died, and says whether the watchdog should be fed."""
        for post in self.posts.values():
            if post.ref and not post.ref.is_alive():
                self._revive(post)
            if self._world.store.db.gate.is_in_upkeep():  # a restart would only begin it again
                post.pulse.spared_until = time.monotonic() + _AFTER_UPKEEP_S
        return not any(post.pulse.wedged for post in self.posts.values())

    def stop(self, patience_s: float) -> bool:
        """Stops the actors in reverse order. False if one would not stop in time."""
        self._world.stopping.set()
        deadline = time.monotonic() + patience_s
        stopped = True
        for post in reversed(self.posts.values()):
            if post.ref and post.ref.is_alive():
                post.ref.stop(block=False)
                if not post.ref.actor_stopped.wait(max(deadline - time.monotonic(), 0)):
                    log.warning("%s did not stop in time; its job will resume", post.duty.name)
                    stopped = False
        return stopped

    def _start(self, post: Post) -> None:
        pulse, post.started, post.restart_at = Pulse(), self._seconds(), None
        post.ref = QueueActor.start(post.duty, self._world, pulse)
        post.pulse = pulse  # only now, or a wake sent to the dead actor would count for this one
        self.wake(post.duty.name)

    def _revive(self, post: Post) -> None:
        now = self._seconds()
        if post.restart_at is None:
            if now - post.started > STEADY_S:
                post.restarts_in_a_row = 0
            if post.restarts_in_a_row >= MAX_RESTARTS:
                damage = f": {faults.DAMAGED}" * self._world.store.db.suspect.is_set()
                raise KinError(
                    f"the {post.duty.name} keeps dying, and restarts do not help{damage}"
                )
            post.restart_at = now + 2**post.restarts_in_a_row - 1
        if now >= post.restart_at:
            log.error("restarting the %s", post.duty.name)
            post.restarts += 1
            post.restarts_in_a_row += 1
            self._world.metrics.restarts.labels(post.duty.name).inc()
            self._start(post)
