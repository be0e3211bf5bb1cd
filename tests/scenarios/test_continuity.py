"""One conversation, across a compaction, a crash and a change of channel."""

import subprocess
from contextlib import closing
from datetime import datetime

import pytest

from tests.support.fakes.phones import bind
from tests.support.fakes.proposals import concern
from tests.support.fakes.telegram import FakeTelegram
from tests.support.harness import BIN, START, clean_environ

PLAN = "四月想带妈妈去大理，她膝盖不好"
QUESTION = "给这趟旅行起个名字好吗？"
NAMING = {"kind": "name", "action": "给旅行起名字", "reason": "好玩", "completion": "有了名字"}


@pytest.fixture
def phone():
    with closing(FakeTelegram()) as fake:
        fake.now = lambda: datetime.fromisoformat(START)
        yield fake


def test_a_topic_survives_compaction_a_restart_and_a_change_of_channel(rig, daemon, model, phone):
    model.defaults["compact"] = lambda briefing: {"summary": briefing["messages"][0]["text"]}
    settings = f'{model.settings}{phone.settings}[contact]\nchannel = "telegram"\n'
    settings += "[continuity]\nwindow_tokens = 1500\n"
    bind(rig(settings, environ=dict(phone.credentials)), phone)
    kin = daemon(settings, environ=dict(phone.credentials))

    def exchange(said, answer):
        model.script("reply", {"bubbles": [answer]})
        phone.say(said)
        phone.wait_until(lambda: answer in phone.texts)
        kin.settle()
        return [said, answer]

    exchange(PLAN, "那就不爬山")
    kin.call("task.open", id="trip", title="排一份大理行程")
    last = []
    for day in range(1, 12):
        last += exchange(f"第{day}天呢", f"第{day}天去湖边")
    last += exchange("就这么定了", QUESTION)
    question = kin.call("continuity.manifest")["exchanges"][-1]["id"]
    request = concern(question, command_id="ask", basis="internal_thought", owner_request=NAMING)
    kin.call("concern.manage", request=request)
    kin.skip(minutes=1)
    assert len(model.briefings["compact"]) == 1

    kin.restart()
    kin.chat("我到电脑前了，刚才说到哪")

    briefing = model.briefings["reply"][-1]
    earlier = briefing["earlier_conversation"]
    shown = [each["text"] for each in briefing["conversation"]]
    assert shown[-8:] == last[-8:]
    assert PLAN not in shown
    assert [each["text"] for each in earlier["summaries"]] == [PLAN]
    matters = briefing["open_matters"]
    assert [(each["id"], each["text"]) for each in matters["tasks"]] == [("trip", "排一份大理行程")]
    asked = briefing["conversation"][-1]
    assert [(each["kind"], each["status"], each["source_ids"]) for each in matters["awaiting"]] == [
        ("request", "proposed", [asked["id"]])
    ]
    assert [each["text"] for each in kin.call("chat.inbox")["bubbles"]] == ["嗯，我在"]
    assert phone.texts[-1] == QUESTION
    assert len(model.briefings["compact"]) == 1

    environ = clean_environ(KIN_HOME=str(kin.home.path))
    printed = subprocess.check_output([BIN / "kin", "segments"], env=environ, text=True)
    assert "条消息，已用上" in printed
    assert PLAN in printed
