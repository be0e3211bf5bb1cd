"""One bad record, one bad job or one stubborn lock holds up nothing else."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kind.client import Client
from kind.jobs import MAX_ATTEMPTS
from tests.support.fakes.proposals import moves
from tests.support.fakes.server import Held, Response

BAD_TIMES = ["'yesterday'", "''", "'2026-03-02T03:99'", "'2026-03-02T03:00:00'", "x'ff00'", "7"]


def damage(kin, change):
    with closing(sqlite3.connect(kin.home.database)) as other, other:
        assert other.execute(f"UPDATE {change}").rowcount


def found(kin, query):
    return [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


def assert_life_goes_on(kin):
    source_id = kin.hear("后天上午十点考试，好担心")
    kin.skip(minutes=1)
    assert found(kin, "担心") == ["后天上午十点考试，好担心"]
    assert source_id in kin.call("state", history=20)["dimensions"]["worry"]["evidence_ids"]
    assert source_id in kin.call("context", query="考试")["source_ids"]
    assert kin.call("why")["kind"] == "contact"
    assert kin.call("status")["actors"]["ticker"]["quarantined"] == 0


@pytest.mark.parametrize(
    "change",
    [
        *(f"source SET at = {bad}" for bad in BAD_TIMES),
        "source SET role = 'nobody'",
        "source SET text = x'fffe'",
        "source SET text = CAST(x'e99d' AS TEXT)",
        "concern SET owner_request = '{'",
        "concern SET due_at = 'soon', intensity = 'high'",
        "desire SET concern_ids = '['",
        "dimension SET half_life_hours = 0",
        "dimension SET drive = '[]', at = 'never'",
        "change SET changed = '{'",
        "message SET sent_at = 'never'",
        "message SET created_at = 'never'",
        "bubble SET state = 'lost'",
        "mark SET value = '{'",
        "mark SET value = '[1]'",
    ],
)
def test_later_messages_enter_memory_past_a_damaged_record(rig, change):
    kin = rig()
    kin.hear("今天下午三点面试，好紧张")
    kin.live(hours=8)
    assert len(kin.messages()) == 1
    damage(kin, change)
    assert_life_goes_on(kin)
    kin.call("chat.inbox")
    kin.call("outbox.list")


@pytest.mark.parametrize(
    "change",
    [
        *(f"due_at = {bad}" for bad in BAD_TIMES),
        "attempts = 'many'",
        "payload = '{'",
        "kind = 'unheard of'",
    ],
)
def test_damaged_jobs_are_quarantined_and_the_queue_moves(rig, change):
    kin = rig()
    for n in range(6):
        kin.call("message.add", id=f"old-{n}", role="kin", text="an old line")
    damage(kin, f"job SET {change}")
    assert kin.call("status")["actors"]["indexer"]["queued"] == 6

    assert_life_goes_on(kin)
    kin.live(hours=3)

    kin.call("settle", timeout_s=0)
    assert [job["state"] for job in kin.call("jobs.list")["jobs"]] == ["quarantined"] * 6


def test_a_job_whose_row_was_damaged_can_be_retried(rig):
    kin = rig()
    kin.call("message.add", id="old", role="kin", text="an old line")
    damage(kin, "job SET due_at = 'never'")
    kin.settle()
    kin.call("jobs.retry")
    kin.settle()
    assert found(kin, "line") == ["an old line"]


def test_a_damaged_burst_does_not_refuse_the_next_message(rig, model):
    kin = rig(model.settings)
    kin.hear("first")
    damage(kin, "job SET payload = '{'")
    kin.hear("second")
    kin.skip(minutes=2)
    assert [source["text"] for source in model.briefings["appraise"][0]["new"]] == ["second"]


def test_a_damaged_concern_is_named_and_can_be_opened_again(rig):
    kin = rig()
    kin.hear("明天下午三点面试")
    [concern] = kin.call("state")["concerns"]
    damage(kin, "concern SET felt_at = 'never'")
    assert kin.call("state")["concerns"] == []
    assert kin.call("status")["damaged"] == [f"concern {concern['id']}"]

    kin.hear("明天下午三点面试，好紧张")

    assert [each["key"] for each in kin.call("state")["concerns"]] == [concern["key"]]
    assert kin.call("status")["damaged"] == []


def test_a_damaged_pause_still_holds(rig):
    kin = rig()
    kin.call("contact.pause")
    damage(kin, "mark SET value = '' WHERE id = 'pause'")
    assert kin.call("status")["pause"]["paused"]
    assert kin.call("status")["damaged"] == ["mark pause"]
    kin.call("contact.resume")
    assert not kin.call("status")["pause"]["paused"]


@pytest.mark.parametrize(
    ("failure", "calls_an_attempt"), [(Response(500), 1), (Response(400), 1), ("no JSON", 2)]
)
def test_a_job_that_always_fails_costs_a_bounded_sum(rig, model, failure, calls_an_attempt):
    def poisoned(briefing):
        return briefing["new"][0]["text"] == "poison"

    model.defaults["appraise"] = lambda b: failure if poisoned(b) else moves(mood=90)(b)
    kin = rig(model.settings)
    kin.hear("poison")
    kin.skip(minutes=2)
    kin.hear("good news")
    kin.skip(seconds=30)
    assert kin.score("mood") == 90

    kin.live(hours=8)

    assert sum(map(poisoned, model.briefings["appraise"])) == MAX_ATTEMPTS * calls_an_attempt
    [job] = kin.call("jobs.list")["jobs"]
    assert (job["kind"], job["state"]) == ("appraise", "quarantined")


def test_nothing_is_lost_while_another_process_holds_the_write_lock(daemon, model):
    reply = Held({"bubbles": ["paid for already"]})
    model.script("reply", reply)
    kin = daemon(model.settings)
    kin.call("chat.send", id="before", text="before the lock")
    reply.wait_until_reached()

    def send(n):
        with Client(kin.home.path) as client:
            text = f"during the lock {n}"  # to a host, or the reply would be written again
            return client.call("message.add", id=f"during-{n}", role="owner", text=text)

    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(kin.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        reply.release()
        sends = [pool.submit(send, n) for n in range(3)]
        with pytest.raises(TimeoutError):
            sends[0].result(timeout=1)  # several times SQLite's own timeout
        assert kin.call("status")["sources"] == 1
        other.rollback()
        assert not any(each.result()["duplicate"] for each in sends)
    kin.settle()

    sent = ["before the lock", *(f"during the lock {n}" for n in range(3))]
    assert sorted(text for text in found(kin, "lock") if "lock" in text) == sent
    assert kin.call("status")["sources"] == 5  # with the answer
    said = [bubble["text"] for bubble in kin.call("chat.inbox")["bubbles"]]
    assert said == ["paid for already"]
    assert not any(each["restarts"] for each in kin.call("status")["actors"].values())
