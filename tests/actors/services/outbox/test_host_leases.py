import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

from actors.services.outbox import host_offers
from actors.services.outbox.messages import enqueue_message
from kind.client import Client, KinError
from kind.clock import SimulatedClock
from kind.mind.outbox import MessageKind
from kind.protocol import METHODS
from tests.support.harness import clean_environ

HOST = '[contact]\nchannel = "host"\n'
THEN_LOCAL = '[contact]\nchannel = ["host", "local"]\n'
DRAFT = ["面包发起来了吗", "想看看照片"]


@pytest.fixture
def lease(monkeypatch):
    clock = SimulatedClock(datetime.now(UTC))
    monkeypatch.setattr(host_offers, "LEASE_CLOCK", clock)
    return clock


def approve(kin, content="问问面包"):
    desire_id = kin.want(content)
    kin.feel(initiative=95)
    kin.skip(minutes=1)
    assert kin.desire(desire_id)["state"] == "in_progress"
    return desire_id


def claim(kin, **params):
    return kin.call("contact.claim", **params)["claim"]


def recheck(kin, intent, **params):
    return kin.call("contact.recheck", claim_id=intent["claim_id"], **params)


def accept(kin, bubble):
    receipt = {"state": "accepted", "platform_id": f"p-{bubble['id']}"}
    return kin.call("contact.settle", bubble_id=bubble["id"], **receipt)


def states(kin, kind="proactive"):
    return [bubble["state"] for message in kin.messages(kind) for bubble in message["bubbles"]]


def remind(kin):
    with kin.store.write():
        enqueue_message(kin.world, MessageKind.REMINDER, ["该吃药了"], "", [])


def test_an_intent_is_claimed_rechecked_and_settled(rig):
    kin = rig(HOST)
    assert claim(kin) is None
    desire_id = approve(kin)
    intent = claim(kin)
    assert (intent["desire"]["id"], intent["evidence"][0]["text"]) == (desire_id, "最近在学做面包")
    assert "<kin_context" in intent["context"]["text"]
    assert claim(kin) is None
    first, second = recheck(kin, intent, bubbles=DRAFT)["bubbles"]
    assert recheck(kin, intent, bubbles=DRAFT)["bubbles"] == [first, second]
    with pytest.raises(KinError, match="fixed already"):
        recheck(kin, intent, bubbles=["别的话"])
    with pytest.raises(KinError, match="needs platform_id"):
        kin.call("contact.settle", bubble_id=first["id"], state="accepted")
    with pytest.raises(KinError, match="accepted first"):
        kin.call("contact.settle", bubble_id=first["id"], state="read")
    assert [accept(kin, first)["duplicate"] for _ in range(2)] == [False, True]
    with pytest.raises(KinError, match="was accepted"):
        kin.call("contact.settle", bubble_id=first["id"], state="rejected")
    assert recheck(kin, intent)["bubbles"] == [second]
    assert accept(kin, second)["message_state"] == "accepted"
    assert recheck(kin, intent)["verdict"] == "stop"
    kin.call("contact.settle", bubble_id=first["id"], state="read")
    assert [bool(each["read_at"]) for each in kin.messages()[0]["bubbles"]] == [True, False]
    assert kin.desire(desire_id)["state"] == "completed"
    assert [each["text"] for each in kin.call("context", query="")["recent"]][-2:] == DRAFT
    assert not kin.store.hosts.in_flight()


def test_no_model_is_offered_these_methods():
    assert not any(METHODS[f"contact.{name}"].tool for name in ("claim", "recheck", "settle"))


def test_the_gate_stops_a_draft_and_the_rest_of_a_message(rig):
    kin = rig(HOST)
    approve(kin)
    intent = claim(kin)
    kin.call("contact.pause")
    assert recheck(kin, intent, bubbles=DRAFT)["hold"] == "paused"
    assert kin.messages() == []
    kin.call("contact.resume")
    kin.skip(minutes=1)
    intent = claim(kin)
    accept(kin, recheck(kin, intent, bubbles=DRAFT)["bubbles"][0])
    kin.hear("发起来了")
    assert recheck(kin, intent)["hold"] == "owner_wrote"
    assert states(kin) == ["accepted", "cancelled"]


@pytest.mark.parametrize("drafted", [False, True])
@pytest.mark.parametrize(("action", "state"), [("wait", "waiting"), ("withdraw", "abandoned")])
def test_a_host_may_wait_or_withdraw(rig, action, state, drafted):
    kin = rig(HOST)
    desire_id, intent = approve(kin), claim(kin)
    if drafted:
        recheck(kin, intent, bubbles=DRAFT)
    assert recheck(kin, intent, action=action, reason="在开会")["verdict"] == "stop"
    assert (kin.desire(desire_id)["state"], claim(kin)) == (state, None)
    assert set(states(kin)) <= {"cancelled"}


def test_a_repeat_is_redrafted_once_and_then_dropped(rig):
    kin = rig(HOST)
    approve(kin)
    for bubble in recheck(kin, claim(kin), bubbles=DRAFT)["bubbles"]:
        accept(kin, bubble)
    kin.skip(hours=2)
    desire_id, intent = approve(kin, "聊聊烤箱"), claim(kin)
    assert recheck(kin, intent, bubbles=DRAFT)["too_close_to"] == " ".join(DRAFT)
    assert recheck(kin, intent, bubbles=DRAFT)["verdict"] == "stop"
    assert (kin.desire(desire_id)["state"], len(kin.messages())) == ("abandoned", 1)


def test_a_refusal_cancels_the_rest(rig):
    kin = rig(HOST)
    approve(kin)
    first, _ = recheck(kin, claim(kin), bubbles=DRAFT)["bubbles"]
    kin.call("contact.settle", bubble_id=first["id"], state="rejected")
    assert states(kin) == ["rejected", "cancelled"]


def test_a_claim_that_lapses_before_its_recheck_goes_to_another_host(rig, lease):
    kin = rig(HOST)
    approve(kin)
    slow = claim(kin, lease_s=30)
    kin.skip(minutes=20)  # Kin's own clock does not end a lease
    assert claim(kin) is None
    lease.advance(30)
    other = claim(kin)
    assert recheck(kin, slow, bubbles=DRAFT)["verdict"] == "stop"
    assert recheck(kin, other, bubbles=DRAFT)["verdict"] == "go"


def test_a_claim_that_lapses_after_its_recheck_is_never_resent(rig, lease):
    kin = rig(THEN_LOCAL)
    approve(kin)
    bubbles = recheck(kin, claim(kin), bubbles=DRAFT)["bubbles"]
    lease.advance(300)
    kin.live(hours=3)
    assert (states(kin), claim(kin)) == (["unconfirmed"] * 2, None)
    assert [accept(kin, each)["message_state"] for each in bubbles] == ["unconfirmed", "accepted"]


def test_an_intent_that_nobody_claims_is_weighed_again(rig):
    kin = rig(HOST)
    desire_id = approve(kin)
    kin.skip(minutes=15)
    assert (kin.desire(desire_id)["state"], claim(kin)) == ("wanted", None)
    assert not kin.store.hosts.in_flight()


def test_what_nobody_claims_takes_the_next_channel(rig):
    kin = rig(THEN_LOCAL)
    approve(kin)
    remind(kin)
    kin.skip(minutes=15)
    kin.skip(minutes=1)
    sent = [*kin.messages(), *kin.messages("reminder")]
    assert [(each["channel"], each["state"]) for each in sent] == [("local", "accepted")] * 2
    with pytest.raises(KinError, match="no host was told"):
        accept(kin, sent[0]["bubbles"][0])


def test_a_reminder_waits_for_its_host_and_no_hold_applies(rig, lease):
    kin = rig(HOST)
    remind(kin)
    kin.call("contact.pause")
    claim(kin)
    lease.advance(300)
    kin.skip(days=1)
    intent = claim(kin)
    assert (intent["kind"], intent["bubbles"]) == ("reminder", ["该吃药了"])
    with pytest.raises(KinError, match="cannot withdraw"):
        recheck(kin, intent, action="withdraw")
    accept(kin, recheck(kin, intent)["bubbles"][0])
    assert states(kin, "reminder") == ["accepted"]


def test_forgetting_its_evidence_stops_a_claim(rig):
    kin = rig(HOST)
    approve(kin)
    intent = claim(kin)
    kin.call("source.forget", source_id=intent["evidence"][0]["source_id"])
    assert recheck(kin, intent, bubbles=DRAFT)["verdict"] == "stop"


def test_one_of_many_hosts_wins_and_its_claim_outlives_a_crash(daemon):
    kin = daemon(HOST)
    approve(kin)

    def contend(_):
        with Client(kin.home.path) as other:
            return claim(other)

    with ThreadPoolExecutor(6) as hosts:
        (intent,) = filter(None, hosts.map(contend, range(6)))
    kin.restart()
    assert claim(kin) is None
    bubbles = recheck(kin, intent, bubbles=DRAFT)["bubbles"]
    kin.restart()
    assert claim(kin) is None
    assert [accept(kin, each)["message_state"] for each in bubbles] == ["pending", "accepted"]


def test_the_example_host_sends_an_intent_and_outlasts_a_restart(daemon):
    kin = daemon(HOST)
    example = Path(__file__).parents[4] / "docs/examples/host_that_writes_first.py"
    environ = clean_environ(KIN_HOME=str(kin.home.path))
    with subprocess.Popen(
        [sys.executable, example], env=environ, stdout=subprocess.PIPE
    ) as running:
        try:
            kin.want("bread")
            kin.feel(initiative=95)
            kin.skip(minutes=1)
            sent = [running.stdout.readline() for _ in range(2)]
            kin.restart()
            kin.call("reminder.set", id="r", text="pills", at=kin.now().isoformat())
            kin.skip(minutes=1)
            assert b"pills" in running.stdout.readline()
        finally:
            running.terminate()
    assert sent == [b"I was thinking about you\n", b"How is it going?\n"]
    assert states(kin)[0] == "accepted"
