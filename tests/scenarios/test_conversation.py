"""One conversation, whatever the model and the owner's pace."""

import threading
from datetime import timedelta

import pytest

from actors.services.intake import receive
from kind.jobs import MAX_ATTEMPTS
from tests.scenarios.steps import answered, texts
from tests.support.fakes.model import call
from tests.support.fakes.server import DROP, TIMEOUT_S, Held, Response

MERGING = "[conversation]\nmerge_bursts = true\n"


def test_a_tool_loop_against_deepseek_sends_its_reasoning_back(rig, model):
    kin = rig(model.settings + 'dialect = "deepseek"\n')
    kin.hear("我的猫叫年糕", historical=True)
    model.script(
        "reply",
        call("search_memory", query="猫"),
        lambda told: call("read_original", source_id=told["tool_results"][0]["data"][0]["id"]),
        lambda briefing: {"bubbles": [briefing["tool_results"][1]["data"]["original"]["text"]]},
    )
    kin.chat("它叫什么来着")
    assert (texts(kin, "reply"), texts(kin, "notice")) == (["我的猫叫年糕"], [])
    turns = model.requests[-1].body["messages"]
    assert [each.get("reasoning_content") for each in turns[2::2]] == ["let me look"] * 2


def test_a_message_still_being_saved_as_the_burst_timer_fires_is_answered_with_the_first(
    rig, model, monkeypatch
):
    kin = rig(model.settings + MERGING)
    kin.chat("今天面试了")
    saving, read_signals = Held(), receive.read_signals
    monkeypatch.setattr(
        receive, "read_signals", lambda *given: saving.hold() or read_signals(*given)
    )

    def send():
        kin.call("chat.send", id="second", text="过了！")
        kin.store.db.disconnect()

    def let_it_be_saved(_):
        saving.release()
        sender.join(TIMEOUT_S)
        return {"bubbles": ["结果怎么样"]}

    sender = threading.Thread(target=send)
    sender.start()
    saving.wait_until_reached()
    model.script("reply", let_it_be_saved, {"bubbles": ["恭喜！"]})
    kin.skip(seconds=6)
    assert answered(model) == [["今天面试了"], ["今天面试了", "过了！"]]
    kin.skip(minutes=1)
    assert texts(kin, "reply") == ["恭喜！"]


@pytest.mark.parametrize(
    ("settings", "replies"), [("", [["一"], ["二"]]), (MERGING, [["一", "二"]])]
)
def test_a_burst_is_waited_for_only_with_consent(rig, model, settings, replies):
    kin = rig(model.settings + settings)
    kin.chat("一")
    kin.chat("二")
    kin.skip(seconds=6)
    assert answered(model) == replies


def test_a_burst_that_never_pauses_is_answered_at_its_limit(rig, model):
    kin = rig(model.settings + MERGING)
    for number in range(12):
        assert answered(model) == []
        kin.chat(f"第{number}句")
        kin.skip(seconds=5)
    assert list(map(len, answered(model))) == [12]


@pytest.mark.parametrize("fault", [Response(500), Response(502), Response(504), DROP])
def test_a_long_outage_is_told_once_costs_little_and_ends_in_one_answer(rig, model, fault):
    kin = rig(model.settings)
    model.outage = fault
    for text in ("在吗", "人呢"):
        kin.chat(text)
        kin.live(timedelta(hours=1), hours=8)
    whole = [each for each in model.requests if "Your task: reply" in str(each.body)]
    assert len(whole) == 4
    model.outage = None
    kin.skip(minutes=30)
    assert answered(model) == [["在吗", "人呢"]]
    assert (len(texts(kin, "notice")), texts(kin, "reply")) == (1, ["嗯，我在"])


def test_a_message_that_breaks_a_working_model_is_quarantined_alone(rig, model):
    kin = rig(model.settings)
    model.defaults["reply"] = lambda briefing: (
        Response(500) if "毒" in str(briefing["answer"]) else {"bubbles": ["好"]}
    )
    kin.chat("毒")
    kin.chat("你好")
    kin.live(hours=3)
    assert answered(model).count(["毒"]) == MAX_ATTEMPTS
    assert kin.call("status")["actors"]["responder"]["quarantined"] == 1
    [notice] = texts(kin, "notice")
    assert "这条消息没答上来" in notice
    assert texts(kin, "reply") == ["好"]


def test_a_filtered_message_costs_the_rest_of_its_burst_nothing(rig, model):
    kin = rig(model.settings + MERGING)
    refusal = Response(400, {"error": "Content Exists Risk"})
    model.defaults["reply"] = lambda briefing: (
        refusal if "毒" in str(briefing) else {"bubbles": ["好"]}
    )
    kin.chat("毒")
    kin.chat("你好")
    kin.skip(seconds=6)
    assert (len(texts(kin, "notice")), texts(kin, "reply")) == (1, ["好"])
