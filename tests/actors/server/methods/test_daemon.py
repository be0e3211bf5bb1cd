import pytest

from actors.server.methods import HANDLERS
from kind.client import Busy, Invalid, KinError
from kind.protocol import METHODS
from tests.support.fakes.model import WAIT
from tests.support.fakes.server import Held, Response
from tests.support.harness import TIMEOUT_S


def test_every_declared_method_is_served():
    assert HANDLERS.keys() == METHODS.keys()


def test_settle_waits_for_running_work_and_not_for_a_backoff(daemon, model):
    held = Held(Response(500))
    model.script("appraise", held, WAIT)
    kin = daemon(model.settings)
    kin.hear("hello")
    assert kin.call("clock.advance", seconds=30) == {"now": "2026-03-02T04:00:30Z"}
    held.wait_until_reached()

    kin.settle("indexer", "ticker")
    with pytest.raises(Busy, match="evaluator"):
        kin.call("settle", timeout_s=0)
    with pytest.raises(Invalid, match="no actor is called cook"):
        kin.settle("cook")
    [job] = kin.call("jobs.list", state="running")["jobs"]
    with pytest.raises(Invalid, match="is running"):
        kin.call("jobs.retry", id=job["id"])

    held.release()
    kin.settle()
    status = kin.call("status")
    assert all(actor["alive"] for actor in status["actors"].values())
    assert (status["actors"]["evaluator"]["queued"], status["sources"]) == (1, 1)

    kin.call("jobs.retry", id=job["id"])
    kin.settle()
    assert not kin.call("state")["pending"]
    kin.call("daemon.stop")
    assert kin.process.wait(TIMEOUT_S) == 0


def test_an_unknown_job_cannot_be_retried(rig):
    with pytest.raises(KinError, match="no job has the id 99"):
        rig().call("jobs.retry", id=99)


def test_what_a_host_has_written_is_acted_on_by_the_time_that_all_is_settled(daemon):
    kin = daemon()
    evidence = kin.hear("最近在学做面包", historical=True)
    kin.want("面包", evidence)
    kin.feel(evidence, initiative=95)
    assert (kin.score("initiative"), kin.messages()) == (95, [])
    kin.settle()
    assert [each["state"] for each in kin.messages()] == ["accepted"]
