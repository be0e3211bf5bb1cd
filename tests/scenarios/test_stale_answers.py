"""An answer that has not gone is written again when the owner says more."""

import pytest

from tests.scenarios.steps import answered, texts
from tests.support.fakes.model import call
from tests.support.fakes.server import Held

FIRST, SECOND = "这几天回老家了", "医生说大概率良性"
STALE, FRESH = {"bubbles": ["结果怎么样？"]}, {"bubbles": ["太好了"]}


def shown(kin):
    return [each["text"] for each in kin.call("chat.inbox")["bubbles"]]


def test_a_message_during_the_models_call_ends_that_call(daemon, model):
    kin = daemon(model.settings)
    model.script("reply", writing := Held(STALE), FRESH)
    kin.call("chat.send", id="1", text=FIRST)
    writing.wait_until_reached()
    kin.chat(SECOND)
    writing.release()
    assert (answered(model), shown(kin)) == ([[FIRST], [FIRST, SECOND]], ["太好了"])


def test_an_answer_that_waits_in_the_outbox_is_taken_back(rig, model):
    kin = rig(model.settings)
    model.script("reply", STALE, FRESH)
    kin.call("chat.send", id="1", text=FIRST)
    kin.step("responder")
    kin.call("chat.send", id="2", text=SECOND)
    kin.step("responder")
    kin.settle()
    assert (answered(model)[1], shown(kin)) == ([FIRST, SECOND], ["太好了"])
    assert "you_said_lately" not in model.briefings["reply"][1]


def test_an_answer_that_has_begun_to_go_is_finished(rig, model):
    kin = rig(model.settings)
    model.script("reply", {"bubbles": ["回去了啊", "多待几天"]}, FRESH)
    kin.call("chat.send", id="1", text=FIRST)
    kin.step("responder")
    kin.step("sender")
    kin.call("chat.send", id="2", text=SECOND)
    kin.step("responder")
    kin.settle()
    assert shown(kin) == ["回去了啊", "多待几天", "太好了"]


def test_the_safety_answer_is_never_taken_back(rig, model):
    kin = rig(model.settings)
    kin.call("chat.send", id="1", text="我不想活了")
    kin.call("chat.send", id="2", text="真的")
    kin.step("responder")
    kin.settle()
    assert [each["state"] for each in kin.messages("reply")] == ["accepted"] * 2


@pytest.mark.parametrize("quicker", ["sender", "responder"])
def test_an_owner_who_never_stops_is_answered_after_a_minute(rig, model, quicker):
    kin = rig(model.settings)

    def talks_on(_):
        kin.clock.advance(25)
        kin.call("chat.send", id=kin.new_id(), text="还有")
        return {"bubbles": ["嗯嗯"]}

    model.script("reply", *[talks_on] * 3)
    kin.call("chat.send", id="1", text=FIRST)
    for _ in range(3):
        kin.step("responder")
    kin.step(quicker)
    kin.settle()
    assert list(map(len, answered(model))) == [1, 2, 3, 1]
    assert texts(kin, "reply") == ["嗯嗯", "嗯，我在"]


def test_an_answer_that_is_written_again_sets_its_reminder_once(rig, model):
    kin = rig(model.settings)
    remind = call("set_reminder", text="关火", in_minutes=30)
    model.script("reply", remind, STALE, remind, FRESH)
    for text in ("半小时后提醒我关火", "谢啦"):
        kin.call("chat.send", id=kin.new_id(), text=text)
        kin.step("responder")
        kin.clock.advance(12)
    kin.skip(minutes=31)
    assert texts(kin, "reminder") == ["到点啦：关火"]
