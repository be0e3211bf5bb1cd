import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from actors.services.backup import recovery
from actors.services.runs import eligibility
from config.agents import Agents
from kind.client import KinError
from kind.executors.contract import Found, Result, RunFailed
from kind.executors.sandbox import Sandbox
from kind.jobs import JobState
from tests.actors.explorer.steps import EN, runs, waits, wonder
from tests.scenarios.test_plans import plan, states, step
from tests.support.fakes.model import call
from tests.support.harness import TIMEOUT_S


@contextmanager
def hung(kin, explorer):
    """The explorer works in a thread. On leaving, its run must end, child and all."""
    kin.tick(minutes=1)
    kin.step("ticker")
    with ThreadPoolExecutor() as pool:
        working = pool.submit(kin.step, "explorer")
        try:
            explorer.wait_until_hung()
            yield
            working.result(TIMEOUT_S)
        finally:
            kin.world.stopping.set()
    kin.world.stopping.clear()
    explorer.wait_until_gone()


def in_place_of_the_command(monkeypatch, run):
    executor = SimpleNamespace(missing=lambda kind, target: None, run=run)
    monkeypatch.setitem(eligibility._EXECUTORS, "command", lambda world: executor)


def test_a_run_has_its_own_folder_group_and_environment(rig, explorer):
    settings = explorer.settings + 'command_env = ["MINE"]\n'
    kin = rig(settings, environ={"SECRET": "x", "MINE": "y"})
    wonder(kin)
    kin.skip(minutes=1)
    [seen], [run] = explorer.requests, runs(kin)
    assert (seen["kind"], seen["question"]) == ("explore", "酸面团为什么耐放？")
    assert seen["cwd"] == seen["workdir"] == run["workdir"]
    assert seen["group"] == seen["pid"]
    assert set(seen["env"]) - {"PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ"} == {"MINE"}
    assert run["open_questions"] == ["全麦呢？"]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"stdout": "Sure! Here you are"}, "not the JSON object"),
        ({"stdout": {"findings": [{"text": 3}]}}, "findings.0.text"),
        ({"stdout": {"answer": "yes"}}, "no `findings`"),
        ({"stdout": {"findings": [{"text": "a"}] * 101}}, "limit of 100"),
        ({"stdout": "x" * 1024, "times": 9000}, "limit of 8 MiB"),
        ({"status": 3, "stderr": "no network"}, "status 3: no network"),
    ],
)
def test_bad_output_is_a_named_failure(rig, explorer, plan, cause):
    kin = rig(explorer.settings)
    explorer.will(**plan)
    desire = wonder(kin)
    kin.skip(minutes=1)
    [run] = runs(kin)
    assert (run["state"], run["findings"]) == ("failed", [])
    assert cause in run["error"]
    assert kin.desire(desire)["state"] == "waiting"


def test_an_answer_may_have_a_bom_and_fields_of_its_own(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will('\ufeff{"findings": [{"text": "a", "score": 1}],\r\n"cost": 2}')
    wonder(kin)
    kin.skip(minutes=1)
    assert [each["text"] for each in runs(kin)[0]["findings"]] == ["a"]


def test_a_question_is_given_up_after_three_failures(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will(status=1)
    desire = wonder(kin)
    for _ in range(5):
        kin.feel(curiosity=100)
        kin.skip(minutes=1)
        kin.skip(hours=1)
    assert (len(explorer.requests), kin.desire(desire)["state"]) == (3, "abandoned")


def test_a_failed_run_keeps_its_notes_and_marks_what_it_never_opened(rig, monkeypatch):
    def run(run):
        run.opened("read")
        run.keep(Result(findings=[Found(text="a", sources=("read", "cited"))], unknown=("far",)))
        raise RunFailed("the web went away")

    in_place_of_the_command(monkeypatch, run)
    kin = rig()
    wonder(kin)
    kin.skip(minutes=1)
    [run] = runs(kin)
    assert (run["findings"][0]["unverified"], run["unknown"]) == (["cited"], ["far"])


def test_an_executor_that_notices_the_shutdown_itself_has_not_finished(rig, monkeypatch):
    kin = rig()
    in_place_of_the_command(monkeypatch, lambda run: kin.world.stopping.set() or Result())
    desire = wonder(kin)
    kin.tick(minutes=1)
    kin.step("ticker")
    kin.step("explorer")
    assert (runs(kin)[0]["halt"], kin.desire(desire)["state"]) == ("stopping", "wanted")


def test_a_run_that_kills_the_daemon_keeps_its_notes_and_is_tried_three_times(rig, monkeypatch):
    def run(run):
        run.keep(Result(open_questions=("how?",)))
        raise SystemExit

    in_place_of_the_command(monkeypatch, run)
    kin = rig()
    desire = wonder(kin)
    for _ in range(3):
        kin.clock.advance(3600)
        kin.feel(curiosity=100)
        with pytest.raises(SystemExit):
            kin.skip(minutes=1)
        with kin.store.write():
            kin.store.jobs.requeue("explorer", JobState.RUNNING)
        kin.settle()
    assert [(r["state"], r["open_questions"]) for r in runs(kin)] == [("crashed", ["how?"])] * 3
    assert kin.desire(desire)["state"] == "abandoned"


def test_a_creation_is_handed_on_for_review(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will({"findings": []}, files={"poem.txt": "床前明月光"})
    desire = wonder(kin, "写一首诗", kind="create")
    kin.skip(minutes=1)
    assert (explorer.requests[0]["kind"], kin.desire(desire)["state"]) == ("create", "completed")


def test_the_deadline_ends_a_hung_executor_in_real_time(rig, explorer):
    kin = rig(explorer.settings + "minutes = 0.05\n")
    explorer.will("", hang=True)
    desire = wonder(kin)
    kin.skip(minutes=1)
    explorer.wait_until_hung()
    explorer.wait_until_gone()
    assert [(each["state"], each["halt"]) for each in runs(kin)] == [("partial", "deadline")]
    assert kin.desire(desire)["state"] == "waiting"


def test_what_a_run_has_by_its_deadline_is_its_answer(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will(hang=True)
    desire = wonder(kin)
    with hung(kin, explorer):
        kin.clock.advance(20 * 60)
    assert (len(runs(kin)[0]["findings"]), kin.desire(desire)["state"]) == (3, "completed")


def test_a_child_does_not_outlive_a_program_that_has_answered(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will(child=True)
    wonder(kin)
    kin.skip(minutes=1)
    explorer.wait_until_left()
    assert runs(kin)[0]["state"] == "finished"


def test_the_owners_task_preempts_a_run_and_the_question_is_taken_up_after_it(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will({"findings": [{"text": "so far"}]}, hang=True)
    desire = wonder(kin)
    with hung(kin, explorer):
        kin.call("task.open", id="t", title="the report")
    kin.skip(minutes=1)
    [run] = runs(kin)
    assert (run["halt"], run["findings"][0]["text"]) == ("preempted", "so far")
    assert waits(kin, desire) == ["yields_to_task"]
    explorer.will()
    kin.call("task.close", id="t", outcome="completed")
    kin.settle()
    assert [each["state"] for each in runs(kin)] == ["partial", "finished"]


def test_a_run_that_is_stopped_is_not_begun_again(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will("", hang=True)
    desire = wonder(kin)
    with hung(kin, explorer):
        kin.call("exploration.stop", id=runs(kin)[0]["id"])
    kin.skip(minutes=1)
    assert [each["halt"] for each in runs(kin)] == ["cancelled"]
    assert kin.desire(desire)["state"] == "abandoned"


def test_a_plans_run_that_is_put_off_is_taken_up_a_day_later(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will("", hang=True)
    kin.feel(curiosity=0)
    steps = (step("explore"), step("owner", after=[1]), step("contact", after=[2]))
    plan_id = plan(kin, *steps, step("contact", opens_at=kin.now().replace(year=2027).isoformat()))
    kin.feel(curiosity=95)
    with hung(kin, explorer):
        [run] = runs(kin)
        kin.call("exploration.postpone", id=run["id"])
    assert run["stake"] == {"title": "酸面包", "step": 1, "later_steps": [2, 3], "ends_plan": False}
    explorer.will()
    kin.skip(hours=23)
    kin.feel(curiosity=95)
    kin.skip(minutes=1)
    assert len(runs(kin)) == 1
    kin.skip(hours=1)
    kin.skip(minutes=1)
    assert states(kin, plan_id)[1][0] == "done"


def test_a_task_whose_run_is_stopped_has_not_failed_and_is_not_taken_up_again(rig, explorer, model):
    kin = rig(model.settings + explorer.settings)
    explorer.will("", hang=True)
    model.script("reply", call("take_task", title="查烤箱", kind="research"), {"bubbles": ["好"]})
    kin.chat("帮我查查烤箱")
    [task] = kin.call("task.list")["tasks"]
    twin = wonder(kin, "烤箱", evidence=task["evidence_ids"][0])
    with hung(kin, explorer):
        with pytest.raises(KinError, match="cannot be put off"):
            kin.call("exploration.postpone", id=runs(kin)[0]["id"])
        kin.call("exploration.stop", id=runs(kin)[0]["id"])
    task = kin.call("task.read", id=task["id"])
    assert (task["state"], task["steps"][-1]["status"]) == ("dismissed", None)
    assert kin.desire(twin)["state"] == "abandoned"
    assert kin.store.bond.tally().failures == 0


def test_forgetting_a_remark_takes_its_findings_and_folder(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will(files={"notes.txt": "最近在学做酸面团"})
    remark = kin.hear("最近在学做酸面团")
    wonder(kin, evidence=remark)
    kin.skip(minutes=1)
    assert Path(runs(kin)[0]["workdir"], "notes.txt").exists()
    kin.call("source.forget", source_id=remark)
    kin.settle()
    assert (runs(kin), list(kin.home.runs.iterdir())) == ([], [])
    assert "乳酸菌".encode() not in kin.home.database.read_bytes()


def test_forgetting_its_remark_ends_a_run_under_way(rig, explorer):
    kin = rig(explorer.settings)
    explorer.will(hang=True)
    remark = kin.hear("最近在学做酸面团")
    wonder(kin, evidence=remark)
    with hung(kin, explorer):
        kin.call("source.forget", source_id=remark)
    kin.settle()
    assert (runs(kin), list(kin.home.runs.iterdir())) == ([], [])
    assert kin.call("recall", query="乳酸菌", limit=5)["hits"] == []


@pytest.mark.parametrize(
    ("how", "states"),
    [(signal.SIGKILL, ["crashed"]), (signal.SIGTERM, ["partial", "finished"])],
    ids=["crash", "sigterm"],
)
def test_the_daemons_end_leaves_a_record_and_no_process(daemon, explorer, how, states):
    kin = daemon(EN + explorer.settings)
    explorer.will("", hang=True)
    wonder(kin)
    kin.tick(minutes=1)
    explorer.wait_until_hung()
    at = kin.now().isoformat()
    kin.stop(how)
    explorer.wait_until_gone()
    explorer.will()
    kin.start(at)
    kin.settle()
    assert [each["state"] for each in runs(kin)] == states


def test_a_clis_home_outlasts_a_forgetting_but_not_its_daemon(rig):
    kin = rig()
    remark = kin.hear("最近在学做酸面团")
    sandbox = Sandbox(kin.home, Agents(allow_unconfined=True), {"PATH": ""})
    with sandbox.cell() as cell:
        kin.call("source.forget", source_id=remark)
        kin.settle()
        assert cell.private.is_dir()
        recovery.recover(kin.world)
        assert not cell.private.exists()
