import pytest

from actors.runtime.payloads import Tick
from actors.runtime.spec import ActorSpec
from actors.runtime.supervisor import MAX_RESTARTS, STEADY_S, Supervisor
from kind.errors import KinError
from tests.support.fakes.server import TIMEOUT_S, Held


class Supervised:
    """One real actor, which dies of its next job once `deadly` is set."""

    def __init__(self, kin, lease_s=120):
        self.kin, self.deadly, self.held, self.seconds = kin, False, None, 0
        spec = ActorSpec("ticker", {Tick: self.work}, lease_s=lease_s)
        self.supervisor = Supervisor([spec], kin.world, lambda: self.seconds)
        self.running = self.supervisor.actors["ticker"]
        self.supervisor.start()

    def work(self, payload, job, world):
        if self.deadly:
            self.deadly = False
            raise OSError("the disk is gone")
        if self.held:
            self.held.hold()
        with world.finishing(job):
            pass

    def enqueue(self):
        with self.kin.store.write():
            self.kin.world.enqueue(Tick())

    def kill(self):
        self.kin.call("settle", timeout_s=TIMEOUT_S)
        self.deadly = True
        self.enqueue()
        assert self.running.ref.actor_stopped.wait(TIMEOUT_S)

    def revive(self):
        """How many seconds the restart was put off."""
        dead, since = self.running.ref, self.seconds
        while self.supervisor.check() and self.running.ref is dead:
            self.seconds += 1
        return self.seconds - since


@pytest.fixture
def supervise(rig, monkeypatch):
    def unguarded(spec, job, world):
        """Lets a failure through, as when the runner cannot even record it."""
        spec.handlers[Tick](None, job, world)
        return "done"

    monkeypatch.setattr("actors.runtime.runner._run", unguarded)
    kin, started = rig(), []

    def start(**options):
        started.append(Supervised(kin, **options))
        return started[-1]

    yield start
    assert all(each.supervisor.stop(TIMEOUT_S) for each in started)


def test_a_dead_actor_is_restarted_and_finishes_its_job(supervise):
    actor = supervise()
    actor.kill()
    assert not actor.running.alive
    actor.revive()
    actor.kin.call("settle", timeout_s=TIMEOUT_S)
    assert (actor.running.alive, actor.running.restarts) == (True, 1)
    assert actor.kin.call("jobs.list")["jobs"] == []


def test_restarts_back_off_and_then_end(supervise):
    actor, waits = supervise(), []
    for _ in range(MAX_RESTARTS):
        actor.kill()
        waits.append(actor.revive())
    assert waits == [0, 1, 3, 7, 15]
    actor.kill()
    with pytest.raises(KinError, match="ticker keeps dying"):
        actor.supervisor.check()


def test_deaths_far_apart_are_forgiven(supervise):
    actor = supervise()
    for _ in range(MAX_RESTARTS + 2):
        actor.kill()
        actor.seconds += STEADY_S + 1
        assert actor.revive() == 0


def test_no_actor_is_taken_for_stuck_during_a_long_vacuum_or_just_after(supervise):
    actor = supervise(lease_s=0)
    actor.held = Held()
    actor.enqueue()
    actor.held.wait_until_reached()
    assert not actor.supervisor.check()
    lock = actor.kin.store.db.write_lock
    with lock.maintenance(), lock.maintenance():
        assert actor.supervisor.check()
    assert not lock.is_in_maintenance()
    assert actor.supervisor.check()
    actor.held.release()


def test_a_stuck_actor_starves_the_watchdog_and_cannot_hold_up_a_stop(supervise):
    actor = supervise(lease_s=0)
    actor.held = Held()
    actor.enqueue()
    actor.held.wait_until_reached()
    assert not actor.supervisor.check()
    assert not actor.running.alive
    assert not actor.supervisor.stop(timeout_s=0)
    actor.held.release()
