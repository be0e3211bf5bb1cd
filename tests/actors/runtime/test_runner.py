from datetime import timedelta

import pytest

from actors.runtime.payloads import Tick
from actors.runtime.runner import run_next
from actors.runtime.spec import ActorSpec
from kind.errors import Interrupted
from kind.jobs import MAX_ATTEMPTS
from kind.judge.errors import ModelPaused, ModelUnavailable
from kind.mind.contact.gate import Pause


@pytest.fixture
def kin(rig):
    kin = rig()
    with kin.store.write():
        kin.world.enqueue(Tick())
    return kin


def fail(kin, error):
    """Runs the job once with work that writes and then raises, and gives what is left of it."""

    def work(payload, job, world):
        with world.finishing(job):
            world.store.singletons.pause.set(Pause(paused=True))
            raise error

    assert run_next(ActorSpec("ticker", {Tick: work}), kin.world)
    assert not kin.store.singletons.pause.get().paused
    [job] = kin.store.jobs.listed(None, 10)
    return job


def wait_for(job, kin):
    wait = job.due_at - kin.clock.now()
    kin.clock.advance(wait.total_seconds())
    return wait


def test_a_failing_job_backs_off_is_quarantined_and_can_be_retried(kin):
    waits = []
    for _ in range(MAX_ATTEMPTS - 1):
        job = fail(kin, ValueError("broken"))
        assert not kin.step("ticker")
        waits.append(wait_for(job, kin))
    assert waits == sorted(set(waits))

    job = fail(kin, ValueError("broken"))
    assert (job.state, job.error) == ("quarantined", "ValueError('broken')")
    assert not kin.step("ticker")

    assert kin.call("jobs.retry", id=job.id) == {"retried": 1}
    assert kin.step("ticker")
    assert kin.call("jobs.list")["jobs"] == []


def test_an_outage_uses_up_no_attempts(kin):
    for _ in range(2 * MAX_ATTEMPTS):
        job = fail(kin, ModelUnavailable("overloaded", retry_after_s=600))
        assert wait_for(job, kin) >= timedelta(seconds=600)
    assert (job.state, job.attempts) == ("queued", 0)


@pytest.mark.parametrize(("error", "state"), [(Interrupted(), "queued"), (ModelPaused(), "parked")])
def test_work_that_is_held_back_has_not_failed(kin, error, state):
    job = fail(kin, error)
    assert (job.state, job.attempts, job.due_at) == (state, 0, kin.clock.now())
