"""From the decision to speak to the bubbles: what is reconsidered, withheld or dropped."""

from datetime import timedelta

import pytest

from actors.runtime.payloads import Compose, payload_of
from tests.scenarios.steps import always_a_new_idea, draft_only, send, settings_for, texts, urge
from tests.support.fakes.server import Held, Response

NOT_NOW = "对方可能在忙，先不打扰了"


def test_a_draft_is_reconsidered_when_the_owner_writes_meanwhile(daemon, model):
    held = Held(send("面包烤好了吗"))
    model.script("draft", held, send("烤糊了也没关系"))
    kin = daemon(settings_for("model", model))
    urge(kin)
    held.wait_until_reached()

    kin.chat("面包烤糊了")  # the reply does not wait for the draft
    assert texts(kin, "reply") == ["嗯，我在"]
    held.release()
    kin.skip(minutes=2)

    assert texts(kin) == ["烤糊了也没关系"]
    assert "面包烤糊了" in [
        each.get("text") for each in model.briefings["draft"][1]["conversation"]
    ]


@pytest.mark.parametrize("judge", ["rules", "model"])
def test_a_finished_draft_does_not_go_once_the_owner_has_written(rig, model, judge):
    kin = rig(settings_for(judge, model))
    urge(kin)
    draft_only(kin)
    kin.hear("我回来了")
    kin.skip(minutes=2)
    assert [each["state"] for each in kin.messages()] == ["cancelled", "accepted"]


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        ({"action": "wait", "wait_minutes": 60, "reason": NOT_NOW}, "waiting"),
        ({"action": "wait", "wait_minutes": 0, "bubbles": [NOT_NOW]}, "waiting"),
        ({"action": "withdraw", "reason": NOT_NOW, "bubbles": [NOT_NOW]}, "abandoned"),
        ({"action": "send", "reason": NOT_NOW}, "in_progress"),
        (NOT_NOW, "in_progress"),
    ],
)
def test_a_choice_not_to_disturb_is_never_sent(rig, model, answer, state):
    kin = rig(settings_for("model", model))
    model.defaults["draft"] = answer
    desire_id = urge(kin)
    kin.settle()
    assert kin.call("outbox.list")["messages"] == []
    assert kin.desire(desire_id)["state"] == state


def test_a_draft_that_waits_is_written_when_its_time_comes(rig, model):
    model.script("draft", {"action": "wait", "wait_minutes": 60, "reason": NOT_NOW})
    kin = rig(settings_for("model", model))
    urge(kin)
    kin.settle()
    kin.skip(minutes=59)
    assert texts(kin) == []
    kin.skip(minutes=1)
    assert texts(kin) == ["面包"]


@pytest.mark.parametrize(
    "wordings",
    [
        ["面试怎么样了？", "今天的面试顺利吗", "想问问面试结果如何"],
        ["How did the interview go?", "Hey, did your interview go well?", "How was the interview?"],
    ],
    ids=["zh", "en"],
)
@pytest.mark.parametrize("judge", ["rules", "model"])
def test_of_three_drafts_that_say_the_same_one_goes(rig, model, judge, wordings):
    kin = rig(settings_for(judge, model))
    ids = []
    for wording in wordings:
        ids.append(urge(kin, wording))
        kin.settle()
        kin.skip(minutes=5)
    assert len(kin.messages()) == 1
    assert [kin.desire(each)["state"] for each in ids] == ["completed", "abandoned", "abandoned"]
    if judge == "model":
        told = [each.get("too_close_to") for each in model.briefings["draft"]]
        assert told == [None, None, wordings[0], None, wordings[0]]


def test_a_redraft_that_says_something_new_goes(rig, model):
    model.script("draft", send("面试怎么样了？"), send("面试顺利吗"), send("楼下的桂花开了"))
    kin = rig(settings_for("model", model))
    for topic in ("面试", "近况"):
        urge(kin, topic)
        kin.settle()
        kin.skip(minutes=5)
    assert texts(kin) == ["面试怎么样了？", "楼下的桂花开了"]


@pytest.mark.parametrize("judge", ["rules", "model"])
@pytest.mark.parametrize("ending", ["complete", "abandon"])
def test_a_finished_desire_does_not_block_its_like(rig, model, judge, ending):
    kin = rig(settings_for(judge, model))
    kin.call("contact.pause")
    first = kin.want("面包")
    assert kin.want("面包") == first
    kin.move_desire(first, ending)
    kin.call("contact.resume")

    second = urge(kin, "面包")
    kin.settle()

    assert second != first
    assert [each["desire_id"] for each in kin.messages()] == [second]


def test_what_was_said_days_ago_may_be_said_again(rig):
    kin = rig()
    for _ in range(2):
        urge(kin, "面包")
        kin.settle()
        kin.skip(days=3)
    assert [each["state"] for each in kin.messages()] == ["accepted"] * 2


@pytest.mark.parametrize("failure", ["withdrawn", "waiting", "rejected"])
def test_messages_that_come_to_nothing_do_not_chase_each_other(rig, model, webhook, failure):
    kin = rig(settings_for("model", model) + webhook.as_channel)
    model.defaults["appraise"] = always_a_new_idea()
    webhook.posts += [Response(400)] * 1000
    if failure != "rejected":
        model.defaults["draft"] = {"action": "wait" if failure == "waiting" else "withdraw"}
    urge(kin)
    kin.settle()
    kin.live(minutes=9, step=timedelta(minutes=1))
    assert len(model.briefings["draft"]) == 1
    kin.skip(minutes=15)
    assert len(model.briefings["draft"]) == 2


def test_one_message_does_not_set_off_the_next(rig, model):
    kin = rig(settings_for("model", model))
    model.defaults["appraise"] = always_a_new_idea()
    kin.feel(initiative=95)
    kin.skip()
    kin.skip(minutes=5)
    assert len(kin.messages()) == 1


def test_a_redraft_goes_on_when_the_message_that_it_repeated_is_forgotten(rig, model):
    kin = rig(settings_for("model", model))
    said = kin.hear("面包发起来了吗，要不要再等等", role="kin")
    model.defaults["draft"] = send("面包发起来了吗，要不要再等等")
    desire_id = urge(kin)
    while not model.briefings["draft"]:
        assert kin.step("ticker") or kin.step("evaluator") or kin.step("responder")
    assert [payload_of(job).repeats_id for job in kin.store.jobs.alive(Compose)] == [said]

    kin.call("source.forget", source_id=said)
    model.defaults["draft"] = send("烤箱预热了吗")
    kin.settle()
    assert texts(kin) == ["烤箱预热了吗"]
    assert kin.desire(desire_id)["state"] == "completed"
