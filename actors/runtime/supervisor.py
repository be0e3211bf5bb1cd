"""Starts the actors, wakes them, restarts the dead, and notices the wedged."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import pykka

from actors.runtime.queue_actor import Heartbeat, QueueActor
from actors.runtime.spec import ActorSpec
from actors.runtime.world import World
from kind.errors import KinError
from store.db import faults

log = logging.getLogger(__name__)

MAX_RESTARTS = 5  # in a row, each within STEADY_S of the last
STEADY_S = 300
_AFTER_UPKEEP_S = 120


@dataclass
class SupervisedActor:
    spec: ActorSpec
    heartbeat: Heartbeat = field(default_factory=Heartbeat)
    ref: pykka.ActorRef[QueueActor] | None = None
    started: float = 0
    restart_at: float | None = None
    restarts: int = 0
    restarts_in_a_row: int = 0

    @property
    def alive(self) -> bool:
        return self.ref is not None and self.ref.is_alive() and not self.heartbeat.wedged


class Supervisor:
    """`wake` may be called from any thread; the rest belongs to the main one."""

    def __init__(
        self,
        specs: Sequence[ActorSpec],
        world: World,
        seconds: Callable[[], float] = time.monotonic,
    ) -> None:
        self.actors = {spec.name: SupervisedActor(spec) for spec in specs}
        self._world = world
        self._seconds = seconds
        world.store.jobs.announce = self.wake

    def start(self) -> None:
        for post in self.actors.values():
            self._world.metrics.restarts.labels(post.spec.name)
            self._start(post)

    def wake(self, name: str) -> None:
        post = self.actors.get(name)
        if post and post.ref and not post.heartbeat.woken.is_set():
            post.heartbeat.woken.set()
            with suppress(pykka.ActorDeadError):  # its successor reads the same queue
                post.ref.tell("wake")

    def wake_due(self) -> None:
        for name in self._world.store.jobs.busy_actors(self._world.now()):
            self.wake(name)

    def check(self) -> bool:
        """Restarts what has died, and says whether the watchdog should be fed."""
        for post in self.actors.values():
            if post.ref and not post.ref.is_alive():
                self._revive(post)
            if (
                self._world.store.db.write_lock.is_in_maintenance()
            ):  # a restart would only begin it again
                post.heartbeat.spared_until = time.monotonic() + _AFTER_UPKEEP_S
        return not any(post.heartbeat.wedged for post in self.actors.values())

    def stop(self, timeout_s: float) -> bool:
        """Stops the actors in reverse order. False if one would not stop in time."""
        self._world.stopping.set()
        deadline = time.monotonic() + timeout_s
        stopped = True
        for post in reversed(self.actors.values()):
            if post.ref and post.ref.is_alive():
                post.ref.stop(block=False)
                if not post.ref.actor_stopped.wait(max(deadline - time.monotonic(), 0)):
                    log.warning("%s did not stop in time; its job will resume", post.spec.name)
                    stopped = False
        return stopped

    def _start(self, post: SupervisedActor) -> None:
        heartbeat, post.started, post.restart_at = Heartbeat(), self._seconds(), None
        post.ref = QueueActor.start(post.spec, self._world, heartbeat)
        post.heartbeat = (
            heartbeat  # only now, or a wake sent to the dead actor would count for this one
        )
        self.wake(post.spec.name)

    def _revive(self, post: SupervisedActor) -> None:
        now = self._seconds()
        if post.restart_at is None:
            if now - post.started > STEADY_S:
                post.restarts_in_a_row = 0
            if post.restarts_in_a_row >= MAX_RESTARTS:
                damage = f": {faults.DAMAGED}" * self._world.store.db.corruption_seen.is_set()
                raise KinError(
                    f"the {post.spec.name} keeps dying, and restarts do not help{damage}"
                )
            post.restart_at = now + 2**post.restarts_in_a_row - 1
        if now >= post.restart_at:
            log.error("restarting the %s", post.spec.name)
            post.restarts += 1
            post.restarts_in_a_row += 1
            self._world.metrics.restarts.labels(post.spec.name).inc()
            self._start(post)
