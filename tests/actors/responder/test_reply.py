import json
import re

import pytest

from actors.runtime.payloads import Deliver
from actors.runtime.runner import postpone
from actors.server.methods.memory import as_source
from actors.services.intake import receive
from actors.services.mind import snapshot
from kind.judge.prompts import prompt
from kind.protocol.memory import NewMessage
from tests.scenarios.steps import texts
from tests.support.fakes.model import call, calls

SILENT = "[conversation]\nsilence = true\n"
SILENCE = {"silence": "只是随口一笑"}


def results(model):
    return model.briefings["reply"][-1]["tool_results"]


def test_chosen_silence_shows_in_why_and_is_not_carried_over(rig, model):
    kin = rig(model.settings + SILENT)
    model.script("reply", SILENCE)
    source_id = kin.chat("哈哈")
    assert kin.call("outbox.list")["messages"] == []
    assert "只是随口一笑" in kin.call("why")["reasons"][0]["text"]
    assert kin.call("why", subject=source_id)["steps"][0]["action"] == "stay_silent"
    kin.chat("嘿嘿")
    assert texts(kin, "reply") == ["嗯，我在"]
    assert "chose_silence" not in str(kin.call("why"))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("", ["哈哈"]),
        (SILENT, ["你在吗"]),
        (SILENT, ["不想活了"]),
        (SILENT, ["不想活了", "哈哈"]),
        (SILENT, ["奶奶住院了"]),
    ],
)
def test_silence_is_refused_without_consent_or_outside_idle_chat(rig, model, settings, said):
    kin = rig(model.settings + settings)
    for text in said:
        model.script("reply", SILENCE)
        kin.chat(text)
    assert texts(kin, "reply").count("嗯，我在") == len(said)


def test_a_forced_schema_waits_until_the_tools_are_done_with(rig, model):
    kin = rig(model.settings + "[conversation]\ntool_rounds = 2\n")
    model.script("reply", *[call("search_memory", query="猫")] * 2)
    kin.chat("猫呢")
    offered = [("tools" in each.body, "response_format" in each.body) for each in model.requests]
    assert offered == [(True, False), (True, False), (False, True)]
    assert (len(results(model)), texts(kin, "reply")) == (2, ["嗯，我在"])


def test_a_model_that_refuses_tools_still_replies_and_both_sides_are_told(rig, model):
    model.takes_tools = False
    kin = rig(model.settings)
    kin.chat("在吗")
    kin.chat("明早叫我")
    assert texts(kin, "reply") == ["嗯，我在"] * 2
    [notice] = texts(kin, "notice")
    assert "不能调用工具" in notice
    told = ["You have no tools" in r.body["messages"][1]["content"] for r in model.requests]
    assert told == [False, True, True]


def test_a_mistaken_call_comes_back_as_its_result(rig, model):
    kin = rig(model.settings)
    model.script(
        "reply", calls(("fly", {}), ("search_memory", {}), ("read_original", {"source_id": "x"}))
    )
    kin.chat("在吗")
    unknown, bare, missing = (each["error"] for each in results(model))
    assert "search_memory" in unknown
    assert (bare, missing) == ("query: is required", "no source has the id x")


def test_said_done_and_delivered_are_three_records(rig, model):
    kin = rig(model.settings)
    kin.hear("我会把报告发给你", role="kin")
    kin.chat("在吗")
    checks = [("check_record", {"what": what}) for what in ("said", "done", "delivered")]
    model.script("reply", calls(*checks))
    kin.chat("发了没")
    said, done, delivered = (each["data"] for each in results(model))
    assert [each["text"] for each in said] == ["我会把报告发给你", "嗯，我在"]
    assert done["verified_by_a_host"] == []
    assert [each["bubbles"] for each in delivered] == [[{"text": "嗯，我在", "state": "accepted"}]]


def test_a_copied_example_is_no_answer(rig, model):
    kin = rig(model.settings)
    for example in re.findall(r"```json\n(.*?)```", prompt("reply"), re.DOTALL):
        model.script("reply", json.loads(example))
        kin.chat("今天吃什么")
    assert texts(kin, "reply") == ["嗯，我在"] * 2


def test_a_third_party_is_shown_by_name(rig, model):
    kin = rig(model.settings)
    kin.hear("周六去爬山", role="kin", speaker="老王", historical=True)
    kin.chat("周六干嘛")
    shown = model.briefings["reply"][0]["conversation"][0]
    assert (shown["from"], shown["name"]) == ("named", "老王")


def arrive(kin, text, **fields):
    message = NewMessage(id=kin.new_id(), role="owner", text=text, **fields)
    receive.receive(kin.world, [as_source(message, kin.now())], reply=True)


def test_with_no_model_a_phone_is_told_so_once(rig):
    kin = rig()
    kin.chat("在吗")
    assert kin.messages("notice") == []
    for text in ("在吗", "人呢"):
        arrive(kin, text, channel="telegram")
    [notice] = kin.messages("notice")
    assert "kin model" in notice["bubbles"][0]["text"]


def test_messages_that_a_channel_held_back_get_one_reply(rig, model):
    kin = rig(model.settings)
    for hour in (8, 9, 10):
        arrive(kin, f"{hour}点了", at=f"2026-03-02T{hour:02}:00:00+08:00")
    kin.settle()
    assert [len(each["answer"]) for each in model.briefings["reply"]] == [3]


def test_a_reply_that_waits_for_its_channel_does_not_hold_the_gate(rig, model):
    kin = rig(model.settings)
    kin.call("chat.send", id="1", text="在吗")
    kin.step("responder")
    assert snapshot.contact_state(kin.world).in_flight
    with kin.store.write():
        job = kin.store.jobs.waiting(Deliver)
        kin.store.jobs.update(postpone(job.replace(attempts=1), "shut", 0, kin.world))
    assert not snapshot.contact_state(kin.world).in_flight
