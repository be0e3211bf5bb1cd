"""Kin feels a message in the call that answers it, and appraises a sitting once."""

import pytest

from tests.scenarios.steps import texts
from tests.support.fakes.model import WAIT
from tests.support.fakes.proposals import concern, moves

LOW = {"reason": "对方半夜很低落", "scores": {"playfulness": 25, "worry": 48}}


def feeling(impression):
    return {"impression": impression, "bubbles": ["我在"]}


def appraised(model):
    return [[each["text"] for each in told["new"]] for told in model.briefings["appraise"]]


def test_one_call_both_feels_and_answers_and_the_next_reply_knows_why(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling(LOW))
    low = kin.chat("觉得自己干什么都不行")
    assert (len(model.requests), texts(kin, "reply")) == (1, ["我在"])
    worry = kin.call("state")["dimensions"]["worry"]
    assert (worry["value"], worry["evidence_ids"], worry["reason"]) == (48, [low], LOW["reason"])
    kin.chat("唉")
    told = model.briefings["reply"][1]
    assert told["scores"] == LOW["scores"]
    assert [each["because"] for each in told["hints"]] == [LOW["reason"]] * 2


def test_only_the_evaluator_commits_it(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling(LOW))
    kin.call("chat.send", id="1", text="睡不着")
    kin.step("responder")
    assert kin.score("worry") == 10
    kin.step("evaluator")
    assert kin.score("worry") == 48


def test_it_gives_way_to_a_score_that_changed_meanwhile(rig, model):
    kin = rig(model.settings)
    earlier = kin.hear("旧话", historical=True)
    model.script("reply", lambda _: kin.feel(earlier, worry=20) and feeling(LOW))
    kin.chat("睡不着")
    assert (kin.score("worry"), kin.score("playfulness")) == (20, 25)
    assert "conflict" in kin.call("state")["last_appraisal"]["refused"][0]


def test_forgetting_the_message_takes_a_waiting_impression_with_it(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling(LOW))
    low = kin.call("chat.send", id="1", text="睡不着")["source_id"]
    kin.step("responder")
    kin.call("source.forget", source_id=low)
    assert LOW["reason"] not in str(kin.store.jobs.all())
    kin.settle()
    assert kin.score("worry") == 10


def test_it_may_signal_that_the_owner_is_away(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling({"signals": {"busy": 120}}))
    kin.chat("灯暗下来了")
    assert [each["id"] for each in kin.call("state")["signals"]] == ["busy"]


def test_a_sitting_is_appraised_once_and_nothing_is_said_unasked_before_that(rig, model):
    kin = rig(model.settings)
    model.defaults["reply"] = feeling({})
    kin.want("说说面包")
    model.briefings.clear()
    for text in "一二三":
        kin.chat(text)
        kin.skip(minutes=9)
        assert "listening" in [r["code"] for r in kin.call("why")["reasons"]]
    assert appraised(model) == []
    kin.skip(minutes=1)
    assert appraised(model)[0] == ["一", "二", "三"]


def test_a_sitting_that_never_pauses_is_appraised_at_its_limit(rig, model):
    kin = rig(model.settings)
    model.defaults["reply"] = feeling({})
    for number in range(9):
        kin.chat(f"第{number}句")
        kin.skip(minutes=5)
    assert list(map(len, appraised(model))) == [9]


@pytest.mark.parametrize(
    "impression", [{"needs_thought": True}, None, "sad", {"scores": {"doom": 3}}]
)
def test_one_that_needs_thought_or_is_unusable_is_appraised_in_two_minutes(rig, model, impression):
    kin = rig(model.settings)
    model.script("reply", feeling(impression))
    kin.chat("我爸住院了")
    kin.skip(minutes=2)
    assert (texts(kin, "reply"), appraised(model)) == (["我在"], [["我爸住院了"]])


def test_it_is_committed_before_the_appraisal_that_it_asks_for(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling({}), feeling(LOW | {"needs_thought": True}))
    kin.chat("刚到家")
    kin.skip(minutes=4)
    kin.chat("觉得自己干什么都不行")
    [told] = model.briefings["appraise"]
    assert told["scores"] == LOW["scores"]


def test_a_hosts_message_does_not_wait_for_the_sitting(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling({}))
    kin.chat("一")
    kin.hear("二")
    kin.skip(minutes=2)
    assert appraised(model) == [["一", "二"]]


def test_one_message_moves_a_dimension_once_across_impression_and_appraisal(rig, model):
    kin = rig(model.settings)
    model.script("reply", feeling(LOW))
    model.script("appraise", moves(worry=90, care=85))
    kin.chat("睡不着")
    kin.skip(minutes=10)
    assert (round(kin.score("worry")), kin.score("care")) == (48, 85)


def open_concern(kin, model, text, **fields):
    model.script("appraise", lambda t: WAIT | {"concerns": [concern(t["new"][0]["id"], **fields)]})
    source_id = kin.hear(text)
    kin.skip(seconds=30)
    return source_id


def test_worry_rises_as_the_day_nears_and_eases_with_the_outcome(rig, model):
    kin = rig(model.settings)
    scan = {"content": "爸爸周五做核磁", "intensity": 85, "due_at": "2026-03-06T12:00:30+08:00"}
    said = open_concern(kin, model, "我爸要去做核磁", **scan)
    days = [round(kin.score("worry"))]
    for _ in range(4):
        kin.skip(days=1)
        days.append(round(kin.score("worry")))
    assert days == [31, 32, 36, 41, 52]
    [hint] = kin.call("state")["expression"]["hints"]
    assert (hint["cause"], hint["evidence_ids"]) == (scan["content"], [said])
    assert 'because of "爸爸周五做核磁"' in kin.call("context", query="早")["text"]
    open_concern(kin, model, "没事了", action="resolve", concern_id="exam")
    assert kin.score("worry") == 10


def test_something_to_look_forward_to_holds_up_anticipation_and_fades(rig, model):
    kin = rig(model.settings)
    open_concern(kin, model, "想去看海", kind="anticipation", intensity=60)
    assert (kin.score("anticipation"), kin.score("worry")) == (70, 10)
    kin.skip(hours=12 + 48)
    assert kin.score("anticipation") == 55


def test_a_banned_subject_is_neither_felt_nor_named_as_a_cause(rig, model):
    kin = rig(model.settings)
    open_concern(kin, model, "前任又来找我了", topic="前任", content="前任纠缠")
    model.script("reply", feeling({"reason": "拿我和前任比", "scores": {"grievance": 30}}))
    kin.chat("你还不如他")
    kin.chat("以后别提前任")
    state = kin.call("state")
    assert state["dimensions"]["worry"]["value"] == 10
    assert [(e["key"], e["cause"]) for e in state["expression"]["hints"]] == [("stung", "")]
