"""Damage to the file: to the index, which Kin rebuilds, and to the records, which it cannot."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from kind.client import Client, Damaged
from tests.chaos.aftermath import assert_sound, assert_unharmed, drain, found, rows
from tests.support.damage import ruin
from tests.support.fakes.embeddings import FakeEmbeddings
from tests.support.harness import START

SAID = ["我家的猫", "一杯咖啡", *(f"note{number}x" for number in range(250))]


@pytest.fixture
def settings():
    with closing(FakeEmbeddings()) as embeddings:
        yield embeddings.settings(more="deadline_seconds = 30")


def fill(kin):
    messages = [{"id": text, "role": "owner", "text": text, "historical": True} for text in SAID]
    kin.call("message.add_many", messages=messages)
    kin.settle()
    return kin


def assert_all_is_found(kin):
    assert kin.call("database.check") == {"damaged": []}
    assert [text for text in SAID[::10] if text not in found(kin, text)] == []
    assert found(kin, "kitten") == ["我家的猫"]
    assert_sound(kin.home.database)


@pytest.mark.parametrize(
    ("how", "part"),
    [
        ("search_data", "words"),
        ("search_text", "words"),
        ("UPDATE search_data SET block = x'ffffffffffffffff' WHERE id >= 10", "words"),
        ("DELETE FROM search_data WHERE id > 10", "words"),
        ("UPDATE search_config SET v = 99", "words"),
        ("DROP TABLE search", "words"),
        ("vector", "vectors"),
        ("UPDATE vector SET signs = 'x' WHERE seq = 2", "vectors"),
        ("UPDATE vector SET halves = x'ffffffffffffffff' WHERE seq = 2", "vectors"),
    ],
)
def test_each_kind_of_damage_to_the_index_is_named_and_repaired(rig, settings, seed, how, part):
    fill(first := rig(settings)).close()
    ruin(first.home.database, how, seed)
    kin = rig(None)
    assert kin.call("database.check") == {"damaged": [part]}
    kin.call("context", query="我家的猫")
    assert "being rebuilt" in kin.call("status")["store_faults"][0]
    kin.daemon.beat()
    kin.settle()
    assert kin.call("status")["store_faults"] == []
    assert_all_is_found(kin)


def test_talk_goes_on_while_the_index_repairs_itself(rig, daemon, settings, model, run, seed):
    fill(first := rig(settings)).close()
    for table in ("search_data", "vector"):
        ruin(first.home.database, table, seed)
    kin = daemon(settings + model.settings)
    kin.call("chat.send", id="new", text="新买了吉他")
    assert "<kin_context" in kin.call("context", query="我家的猫")["text"]
    assert [each["text"] for each in kin.call("chat.inbox", wait_s=30)["bubbles"]] == ["嗯，我在"]
    while kin.call("status")["store_faults"]:
        kin.call("changes.wait", since=kin.call("changes.wait")["mark"], wait_s=1)
    assert drain(kin) == []
    assert "新买了吉他" in found(kin, "吉他")
    assert kin.call("database.check") == {"damaged": []}
    assert_unharmed(kin)

    # No query can tell that entries are missing, so this takes the owner.
    ruin(kin.home.database, "DELETE FROM search_text WHERE seq < 100", seed)
    status, said = run("doctor")
    assert (status, "搜索索引已损坏；请运行 `kin reindex`" in said) == (1, True)
    assert run("reindex")[0] == 0
    kin.settle()
    assert "一杯咖啡" in found(kin, "一杯")
    assert kin.call("database.check") == {"damaged": []}


def test_damaged_records_lead_the_owner_to_the_restore(rig, daemon, run, seed):
    first = fill(rig())
    secret = first.hear("体检结果不太好", historical=True)
    backup = first.call("archive.backup")["path"]
    first.close()
    ruin(first.home.database, "task", seed)

    kin = daemon()
    with pytest.raises(Damaged, match="kin restore"):
        kin.call("task.open", id="new", title="写周报")
    with pytest.raises(Damaged, match="no backup was made"):
        kin.call("archive.backup")
    status, said = run("doctor")
    assert (status, "kin.db 已损坏；见 `kin restore --help`" in said) == (1, True)

    status, said = run("restore", backup, "--json")
    kept = Path(json.loads(said)["replaced"])
    assert (status, kept.name.startswith("damaged-")) == (0, True)
    kin.client = Client(kin.home.path)
    kin.call("task.open", id="new", title="写周报")
    assert kin.call("database.check") == {"damaged": []}
    assert found(kin, "咖啡") == ["一杯咖啡"]

    # The damaged copy is named, and does not keep the sound backup from being cleaned.
    beyond = kin.call("source.forget", source_id=secret)["beyond_reach"]
    assert {"kind": "file", "name": str(kept)} in beyond
    assert drain(kin) == []
    assert rows(backup, f"SELECT 1 FROM source WHERE id = '{secret}'") == []


def test_a_database_cut_short_is_refused_until_it_is_restored(rig, run):
    first = fill(rig())
    backup, database = first.call("archive.backup")["path"], first.home.database
    first.close()
    database.write_bytes(cut := database.read_bytes()[:30_000])
    status, said = run("--simulated-clock", START, program="kin-daemon")
    assert (status, "损坏了" in said, "`kin restore FILE`" in said) == (1, True, True)
    assert database.read_bytes() == cut
    assert run("restore", backup)[0] == 0
    assert found(rig(None), "咖啡") == ["一杯咖啡"]


@pytest.mark.parametrize("change", ["state = 'lost'", "actor = 'nobody'", "actor = x'ff'"])
def test_a_job_that_no_actor_would_see_is_quarantined_and_can_be_retried(rig, seed, change):
    first = rig()
    first.call("message.add", id="old", role="kin", text="an old line")
    first.close()
    ruin(first.home.database, f"UPDATE job SET {change}", seed)
    kin = rig(None)
    assert kin.call("status")["actors"]["indexer"]["quarantined"] == 1
    kin.call("jobs.retry")
    kin.settle()
    assert found(kin, "line") == ["an old line"]
