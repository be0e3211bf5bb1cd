"""A forgotten message is in no file of the home, and nothing brings it back."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.scenarios.steps import send, speak_when_able, texts
from tests.support.fakes.model import WAIT
from tests.support.fakes.proposals import concern, score
from tests.support.fakes.server import Held
from tests.support.harness import BIN, clean_environ

SECRET = "明天下午三点去鼋头渚面试，好紧张 zq7731xk"
TRACES = ("鼋头渚", "鼋头", "鼋", "zq7731xk")
KEPT = "周末想去爬黄山"


def holders(home, traces=TRACES):
    """The files whose bytes hold a trace, as text or as JSON would escape it."""
    forms = [form.encode() for each in traces for form in (each, json.dumps(each)[1:-1])]
    files = (path for path in home.rglob("*") if path.is_file())
    return sorted(path.name for path in files if any(form in path.read_bytes() for form in forms))


def command(home, *arguments):
    environ = clean_environ(KIN_HOME=str(home))
    ran = subprocess.run([BIN / "kin", *arguments], env=environ, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def found(kin, query):
    return [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


def repeat_it_everywhere(briefing):
    new = briefing["new"][-1]
    if new["text"] != SECRET:
        return speak_when_able(briefing)
    due = {"due_at": "2026-03-03T17:00+08:00", "key": "鼋头渚", "topic": "鼋头渚面试"}
    meaning = {"meaning": SECRET, "confidence": 1, "basis": "explicit", "evidence_ids": [new["id"]]}
    return WAIT | {
        "understanding": meaning,
        "scores": [score("worry", 70, new["id"]) | {"reason": "要去鼋头渚"}],
        "concerns": [concern(new["id"], content=SECRET, **due)],
    }


@pytest.mark.parametrize("judge", ["rules", "model"])
def test_no_file_holds_it_and_neither_import_nor_restore_revives_it(
    daemon, model, home, tmp_path, judge
):
    model.defaults |= {"appraise": repeat_it_everywhere, "draft": send("鼋头渚那边怎么样")}
    model.script("reply", {"bubbles": ["去鼋头渚别迟到"]})
    kin = daemon(model.settings if judge == "model" else "")
    kin.hear(KEPT)
    source_id = kin.call("chat.send", id="secret", text=SECRET)["source_id"]
    kin.skip(minutes=3)
    kin.live(hours=32)
    kin.hear("嗯")
    kin.hear("你说过「去鼋头渚面试」，我记得", role="kin")
    kin.call("memory.append", text=f"- {SECRET}")
    kin.skip(hours=2)
    assert any("鼋头渚" in text for text in texts(kin))
    outside, export = tmp_path / "outside.db", tmp_path / "export.jsonl"
    inside = json.loads(command(home, "backup", "--json"))["path"]
    command(home, "backup", outside)
    command(home, "export", export)
    (home / "kin.db.v4.bak").write_bytes(outside.read_bytes())
    assert len(holders(home)) >= 4

    went = kin.call("source.forget", source_id=source_id)
    assert not [text for text in found(kin, "鼋头渚") if "鼋" in text]
    kin.settle()

    assert holders(home) == []
    assert KEPT in found(kin, "黄山")
    assert ("provider" in [each["kind"] for each in went["beyond_reach"]]) == (judge == "model")
    assert kin.call("message.add", id="secret", role="owner", text=SECRET)["duplicate"]
    command(home, "import", export)
    kin.settle()
    assert holders(home) == []

    for backup in (outside, inside):
        now = kin.now().isoformat()
        kin.stop()
        command(home, "restore", backup)
        assert holders(home) == []
        kin.start(now)
        kin.settle()
        assert holders(home) == []
        assert KEPT in found(kin, "黄山")
        assert not any(each["quarantined"] for each in kin.call("status")["actors"].values())


@pytest.mark.parametrize("task", ["appraise", "reply"])
def test_a_model_that_answers_afterwards_stores_nothing_of_it(daemon, model, home, task):
    """The call is about another message, and had the forgotten one in view."""
    kin = daemon(model.settings)
    source_id = kin.hear(SECRET, historical=True)
    late = {"decision": {"action": "wait", "reason": SECRET}}
    held = Held(late if task == "appraise" else {"bubbles": [SECRET]})
    model.script(task, held)
    kin.call("chat.send", id="next", text="在吗")
    kin.tick(minutes=3)
    held.wait_until_reached()

    kin.call("source.forget", source_id=source_id)
    held.release()
    kin.settle()

    assert holders(home) == []
    assert texts(kin, "reply") == ["嗯，我在"]


def test_erasing_outwaits_a_reader(daemon, home):
    kin = daemon()
    source_id = kin.hear(SECRET)
    with closing(sqlite3.connect(home / "kin.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM source").fetchall()
        kin.call("source.forget", source_id=source_id)
        kin.settle()
        assert [job["kind"] for job in kin.call("jobs.list")["jobs"] if job["error"]] == [
            "erase_log"
        ]
    kin.skip(minutes=1)
    assert holders(home) == []


def test_a_running_daemon_comes_back_with_the_backup_in_place(daemon, home, tmp_path):
    kin = daemon()
    kin.hear(KEPT)
    command(home, "backup", tmp_path / "backup.db")
    kin.hear("后来又说了一句")

    restored = json.loads(command(home, "restore", tmp_path / "backup.db", "--json"))

    status = json.loads(command(home, "status", "--json"))
    assert (status["sources"], status["pause"]["paused"]) == (1, True)
    assert status["pid"] == kin.process.pid
    command(home, "restore", restored["replaced"])
    assert json.loads(command(home, "status", "--json"))["sources"] == 2


def test_the_reason_for_speaking_goes_with_the_desire_behind_it(rig):
    kin = rig()
    source_id = kin.hear("最近在学做面包", historical=True)
    kin.want("酸种酵头", evidence=source_id)
    kin.feel(source_id, initiative=90)
    kin.skip(minutes=1)
    assert any("酸种酵头" in each.reason for each in kin.store.appraisals.all())

    kin.call("source.forget", source_id=source_id)
    kin.settle()
    assert "酸种酵头".encode() not in kin.home.database.read_bytes()
