import pytest

from kind.client import KinError
from kind.protocol import METHODS


@pytest.fixture
def kin(rig):
    kin = rig()
    kin.call("task.open", id="t", title="整理季度报告的图表", kind="writing")
    return kin


def report(kin, name, **fields):
    step = {"id": name, "task_id": "t", "kind": "attempt", "status": "failed", "text": name}
    return kin.call("task.report", **step | fields)


def test_repeats_change_nothing_and_the_first_outcome_stands(kin):
    opened = kin.call("task.open", id="t", title="别的")
    assert (opened["title"], opened["state"]) == ("整理季度报告的图表", "open")
    assert report(kin, "one") == report(kin, "one")
    closed = kin.call("task.close", id="t", outcome="failed")
    assert kin.call("task.close", id="t", outcome="completed") == closed
    assert kin.call("task.open", id="t", title="别的") == closed
    assert kin.call("task.list") == {"lock_held": False, "tasks": [closed]}


def test_failed_attempts_and_old_versions_are_kept(kin):
    report(kin, "one")
    for _ in range(2):
        assert kin.call("task.revise", id="v2", task_id="t", title="只要饼图")["version"] == 2
    report(kin, "two", status="succeeded")
    steps = kin.call("task.read", id="t")["steps"]
    assert [(each["version"], each["status"], each["text"]) for each in steps] == [
        (1, "failed", "one"),
        (2, None, "只要饼图"),
        (2, "succeeded", "two"),
    ]
    with pytest.raises(KinError, match="at version 2"):
        kin.call("task.close", id="t", outcome="completed", version=1)


def test_an_unknown_task_or_source_is_named(kin):
    with pytest.raises(KinError, match="no task has the id x"):
        kin.call("task.close", id="x", outcome="completed")
    with pytest.raises(KinError, match="src_x is not a known source"):
        kin.call("task.open", id="u", title="写", evidence_ids=["src_x"])


def test_a_host_makes_receipts_and_a_model_only_its_own_account(kin):
    report(kin, "sent", kind="delivery", status="succeeded")
    kin.call("task.note", id="sent", task_id="t", text="已经发了")
    taken = kin.call("task.take", id="u", title="写诗")
    cited = [each["source_id"] for each in kin.call("task.read", id="t")["steps"]]
    roles = [kin.store.sources.get(each).role for each in (*cited, *taken["evidence_ids"])]
    assert roles == ["receipt", "kin", "kin"]
    offered = {name for name, method in METHODS.items() if method.tool and name.startswith("task.")}
    assert offered == {"task.take", "task.note", "task.list", "task.read"}


def test_forgetting_a_report_keeps_the_task_and_forgetting_the_request_ends_it(kin):
    report(kin, "one")
    report(kin, "two")
    task = kin.call("task.read", id="t")
    kin.call("source.forget", source_id=task["steps"][0]["source_id"])
    left = kin.call("task.read", id="t")
    assert (left["title"], [each["text"] for each in left["steps"]]) == (task["title"], ["two"])
    kin.call("source.forget", source_id=task["evidence_ids"][0])
    assert kin.call("task.list") == {"lock_held": False, "tasks": []}
    with pytest.raises(KinError, match="forgotten"):
        kin.call("task.open", id="t", title=task["title"])


def test_a_closed_task_loses_its_words_and_keeps_its_outcome(kin):
    task = kin.call("task.close", id="t", outcome="completed")
    assert kin.call("why", subject="t")["entry"]["title"] == task["title"]
    kin.call("source.forget", source_id=task["evidence_ids"][0])
    [left] = kin.call("task.list")["tasks"]
    assert (left["title"], left["kind"], left["state"]) == ("…", "…", "completed")
