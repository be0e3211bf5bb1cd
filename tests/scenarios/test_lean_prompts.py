"""What a model is sent, and when it is not asked at all."""

import json
from datetime import timedelta
from itertools import pairwise

import pytest

from kind.mind.desires import MAX_LIVE
from tests.support.fakes.claims import citing_all, fact, learn, stories
from tests.support.fakes.model import WAIT, call
from tests.support.fakes.proposals import cited, moves


def offered(request):
    return [each["function"]["name"] for each in request.body["tools"]]


def wanting(**fields):
    def answer(told):
        desire = {"action": "create", "kind": "contact", "topic": "晚饭", "content": "问晚饭"}
        rest = {"strength": 50, "completion": "问过", "expires_at": "2026-03-03T12:00+08:00"}
        return WAIT | {"desires": [desire | rest | cited(told["new"][0]["id"]) | fields]}

    return answer


def looks(model):
    return [(t["occasion"], t["now"][11:16]) for t in model.briefings["appraise"]][1:]


def test_each_prompt_begins_as_the_last_did_up_to_the_end_of_its_conversation(rig, model):
    kin = rig(model.settings)
    model.defaults["reply"] = {"impression": {"scores": {"mood": 80}}, "bubbles": ["嗯"]}
    for number in range(25):
        kin.chat(f"第{number}句")
        kin.skip(minutes=1)
    asked = [r.body["messages"] for r in model.requests if "tools" in r.body]
    for (system, before), (same, after) in pairwise(asked[1:]):
        talk = json.loads(before["content"])["conversation"]
        stable = before["content"].split(json.dumps(talk[-1]["id"]))[0]
        assert (system, after["content"][: len(stable)]) == (same, stable)
    assert len(talk) == 46
    assert [each["at"][11:16] for each in talk if "at" in each] == ["12:00", "12:10", "12:20"]
    assert "src_" not in after["content"]


def test_text_that_looks_like_an_id_stays_text(rig, model):
    kin = rig(model.settings)
    model.script("reply", lambda told: {"bubbles": [told["answer"][0]["id"]]})
    kin.chat("src_0123456789abcdef")
    assert model.briefings["reply"][0]["answer"][0]["text"] == "src_0123456789abcdef"
    assert [each["text"] for each in kin.call("chat.inbox")["bubbles"]] == ["s1"]


def test_a_rare_tool_is_named_until_it_is_loaded_and_loading_costs_no_round(rig, model):
    kin = rig(model.settings + "[conversation]\ntool_rounds = 1\n")
    model.script("reply", call("load_tools", names=["list_work"]), call("list_work"))
    kin.chat("我有哪些提醒")
    first, second, _ = model.requests
    assert offered(first) == ["search_memory", "take_task", "set_reminder", "load_tools"]
    assert "list_work" in first.body["tools"][-1]["function"]["description"]
    assert set(offered(second)) - set(offered(first)) == {"list_work"}
    assert model.briefings["reply"][2]["tool_results"][1]["data"]["reminders"] == []


def test_an_idle_day_has_one_short_look_in_each_part_of_it(rig, model):
    kin = rig(model.settings, at="2026-03-01T23:30:00+08:00")
    kin.hear("今天就这样")
    kin.live(timedelta(minutes=10), hours=24)
    assert looks(model) == [("quiet_look", at) for at in ("09:00", "12:00", "18:00")]
    full, short = (
        len(r.body["messages"][0]["content"]) for r in (model.requests[0], model.requests[-1])
    )
    assert short < 0.6 * full


def test_no_look_is_paid_for_while_the_gate_is_shut(rig, model):
    kin = rig(model.settings)
    kin.hear("今天就这样")
    kin.call("contact.pause")
    kin.live(hours=6)
    assert looks(model) == []
    kin.call("contact.resume")
    kin.skip(minutes=1)
    assert looks(model) == [("quiet_look", "18:01")]


def test_a_desire_that_names_its_time_is_raised_then(rig, model):
    kin = rig(model.settings)
    model.script("appraise", wanting(not_before="2026-03-02T19:30+08:00"))
    kin.hear("晚上试试新菜")
    kin.live(hours=8)
    assert [at for occasion, at in looks(model) if occasion == "free_to_write"] == ["19:30"]


def test_absence_raises_longing_gently_and_to_a_ceiling(rig, model):
    kin = rig(model.settings + "[affect.baselines]\nlonging = 55\n")
    kin.hear("出差一周")
    kin.skip(minutes=1)
    model.defaults["appraise"] = moves(longing=100, grievance=60, mood=20)
    felt = []
    for hours in (2, 4):
        kin.skip(hours=hours)
        felt.append([kin.score(each) for each in ("longing", "grievance", "mood")])
    assert felt == [[65, 10, 65], [70, 10, 65]]


def test_a_prompt_says_what_cannot_be_done_and_what_was_refused(rig, model):
    kin = rig(model.settings)
    explore = {"decision": {"action": "explore", "reason": "想知道"}}
    model.script("appraise", lambda told: wanting(kind="explore")(told) | explore)
    kin.hear("酸种为什么会酸")
    kin.skip(minutes=1)
    kin.chat("在吗")
    told = model.briefings["reply"][0]
    assert told["abilities"]["make_file"] is True
    assert "search" in told["abilities"]["search_web"]
    assert told["lately_refused"] == ["decision: 「晚饭」还做不了：没有设置好能做它的工具"]


def test_live_desires_are_bounded_in_the_prompt_and_for_the_judge(rig, model):
    kin = rig(model.settings)
    evidence = kin.hear("旧话", historical=True)
    for number in range(MAX_LIVE):
        kin.want(f"第{number}件", evidence)
    model.script("appraise", wanting())
    kin.skip(minutes=1)
    told = model.briefings["appraise"][-1]
    assert [each["desire_id"] for each in told["desires"]] == told["gate"]["sayable_desires"]
    assert len(told["desires"]) == 12
    assert "30 are live already" in kin.call("state")["last_appraisal"]["refused"][0]


def test_a_new_events_summary_comes_with_its_extraction(rig, model):
    kin = rig(model.settings)
    event = {"id": "job", "name": "面试", "summary": "3 月 3 日去B公司面试。"}
    said = learn(kin, model, "明天去B公司面试", citing_all(events=[event]))
    [story] = stories(kin)
    assert (story["summary"], model.briefings["summarise"]) == (event["summary"], [])
    kin.call("source.forget", source_id=said)
    kin.settle()
    assert stories(kin) == []


def test_a_reminder_in_view_is_cancelled_by_its_short_id(rig, model):
    kin = rig(model.settings)
    kin.call("reminder.set", id="tea", text="喝茶", at="2026-03-02T15:00:00+08:00")
    model.script("reply", lambda told: call("cancel_reminder", id=told["reminders"][0]["id"]))
    kin.chat("不用提醒了")
    kin.skip(hours=4)
    assert model.briefings["reply"][0]["reminders"][0]["next"] == "2026-03-02T15:00+08:00"
    assert kin.messages("reminder") == []


def test_a_sitting_is_appraised_with_its_turns_in_order(rig, model):
    kin = rig(model.settings)
    for text in "一二":
        kin.chat(text)
        kin.skip(seconds=5)
    kin.skip(minutes=1)
    [told] = model.briefings["appraise"]
    texts = {each["id"]: each["text"] for each in told["new"]}
    said = [each.get("text") or texts[each["id"]] for each in told["conversation"]]
    assert said == ["一", "嗯，我在", "二", "嗯，我在"]


@pytest.mark.parametrize("ending", ["forgotten", "banned"])
def test_a_refusal_goes_with_the_message_behind_its_desire(rig, model, ending):
    kin = rig(model.settings)
    said = kin.hear("我脖子上长了个东西", historical=True)
    kin.want("甲状腺结节", said, kind="explore")
    model.script("appraise", {"decision": {"action": "explore", "reason": "想弄明白"}})
    kin.hear("早")
    kin.skip(minutes=2)
    kin.chat("在吗")
    assert "甲状腺" in model.briefings["reply"][-1]["lately_refused"][0]
    if ending == "forgotten":
        kin.call("source.forget", source_id=said)
    else:
        ban = {"quote": "打住", "text": "不提那件事", "message_ids": [said]}
        model.script("reply", call("change_instruction", **ban))
        kin.chat("那件事打住")
    kin.skip(minutes=2)
    kin.chat("晚上吃什么")
    assert "lately_refused" not in model.briefings["reply"][-1]


def test_a_new_fact_is_shown_without_changing_the_cached_profile(rig, model):
    kin = rig(model.settings + "[continuity]\nwindow_tokens = 1500\n")
    model.defaults["compact"] = {"summary": "闲聊"}
    learn(kin, model, "我对花生过敏", fact("对花生过敏", subject="health"))
    kin.skip(hours=2)
    for number in range(13):
        kin.chat(f"第{number}句")
    learn(kin, model, "我养了只猫", fact("养了只猫", subject="people"))
    kin.chat("在吗")
    told = model.briefings["reply"][-1]
    assert (told["profile"], told["new_in_profile"]) == ({"health": ["对花生过敏"]}, ["养了只猫"])
