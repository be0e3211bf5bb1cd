"""Starts and wakes the actors, restarts dead ones, and detects stuck ones."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import pykka

from actors.runtime.queue_actor import Heartbeat, QueueActor
from actors.runtime.spec import ActorSpec
from actors.runtime.world import World
from kind import job_names
from kind.errors import KinError
from store.db import faults

log = logging.getLogger(__name__)

MAX_RESTARTS = 5  # in a row, each within STEADY_S of the last
STEADY_S = 300
_MAINTENANCE_GRACE_S = 120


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
        return self.ref is not None and self.ref.is_alive() and not self.heartbeat.stuck


class Supervisor:
    """Owns the actors. `wake` is thread-safe; all else runs on the main thread."""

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
        for actor in self.actors.values():
            self._world.metrics.restarts.labels(actor.spec.name)
            self._start(actor)

    def wake(self, name: str) -> None:
        actor = self.actors.get(name)
        if actor and actor.ref and not actor.heartbeat.woken.is_set():
            actor.heartbeat.woken.set()
            with suppress(pykka.ActorDeadError):  # its successor reads the same queue
                actor.ref.tell("wake")

    def wake_due(self) -> None:
        for name in self._world.store.jobs.busy_actors(self._world.now()):
            self.wake(name)

    def check(self) -> bool:
        """Restarts dead actors. Returns False if one is stuck, so the watchdog must not be fed."""
        for actor in self.actors.values():
            if actor.ref and not actor.ref.is_alive():
                self._restart(actor)
            # A restart would only begin the maintenance again.
            if self._world.store.db.write_lock.is_in_maintenance():
                actor.heartbeat.grace_until = time.monotonic() + _MAINTENANCE_GRACE_S
        return not any(actor.heartbeat.stuck for actor in self.actors.values())

    def stop(self, timeout_s: float) -> bool:
        """Stops the actors in reverse order. False if one would not stop in time."""
        self._world.stopping.set()
        deadline = time.monotonic() + timeout_s
        stopped = True
        for actor in reversed(self.actors.values()):
            if actor.ref and actor.ref.is_alive():
                actor.ref.stop(block=False)
                if not actor.ref.actor_stopped.wait(max(deadline - time.monotonic(), 0)):
                    log.warning("%s did not stop in time; its job will resume", actor.spec.name)
                    stopped = False
        return stopped

    def _start(self, actor: SupervisedActor) -> None:
        heartbeat, actor.started, actor.restart_at = Heartbeat(), self._seconds(), None
        actor.ref = QueueActor.start(actor.spec, self._world, heartbeat)
        # Set only now, or a wake sent to the dead actor would count for this one.
        actor.heartbeat = heartbeat
        self.wake(actor.spec.name)

    def _restart(self, actor: SupervisedActor) -> None:
        now = self._seconds()
        if actor.restart_at is None:
            if now - actor.started > STEADY_S:
                actor.restarts_in_a_row = 0
            if actor.restarts_in_a_row >= MAX_RESTARTS:
                corrupt = self._world.store.db.corruption_seen.is_set()
                zh, damage = (f": {each}" if corrupt else "" for each in faults.DAMAGED)
                duty = job_names.actor(actor.spec.name, "zh")
                raise KinError(
                    f"the {actor.spec.name} keeps dying, and restarts do not help{damage}",
                    zh=f"「{duty}」反复出错停止，重启也没有用{zh}",
                )
            actor.restart_at = now + 2**actor.restarts_in_a_row - 1
        if now >= actor.restart_at:
            log.error("restarting the %s", actor.spec.name)
            actor.restarts += 1
            actor.restarts_in_a_row += 1
            self._world.metrics.restarts.labels(actor.spec.name).inc()
            self._start(actor)
