"""Whatever a model answers, the owner sees no debris and the bill stays bounded."""

from datetime import timedelta

import pytest

from kind.jobs import MAX_ATTEMPTS
from tests.support.fakes.model import SPEAK, WAIT, completion
from tests.support.fakes.server import Response

UNUSABLE = [
    "",
    "   \n ",
    completion(None),
    '{"action": "send", "bubbles": ["DEBRIS", "and th',
    completion('{"action": "send", "bubbles": ["DEBRIS"]}', "length"),
    "DEBRIS, in {braces} and no JSON",
    '<think>DEBRIS {"action": "send", "bubbles": ["DEBRIS"]}',
    '{"action": "send", "bubbles": ["<think>DEBRIS</think> hello"]}',
    '{"DEBRIS": 1}',
]
GOOD = '{"action": "send", "bubbles": ["hello"]}'
WRAPPED = [
    f"Sure {{DEBRIS}}, here it is: {GOOD} Anything {{else}}?",
    f"```json\n{GOOD}\n```",
    f'<think>{{"action": "send", "bubbles": ["DEBRIS"]}}</think>{GOOD}',
    f"DEBRIS</think>\n{GOOD}",
]


def said(kin):
    return [bubble["text"] for bubble in kin.call("chat.inbox")["bubbles"]]


@pytest.mark.parametrize("answer", UNUSABLE)
def test_an_unusable_answer_is_repaired_and_never_said(rig, model, answer):
    kin = rig(model.settings)
    model.script("reply", answer, GOOD)
    model.script("draft", answer)
    kin.chat("hi")
    assert said(kin) == ["hello"]

    model.defaults["appraise"] = SPEAK
    kin.want("say that I miss them")
    kin.live(hours=3)
    assert said(kin) == ["hello", "在想你"]
    assert len(model.briefings["reply"]) == len(model.briefings["draft"]) == 2


@pytest.mark.parametrize("answer", WRAPPED)
def test_a_wrapped_answer_needs_no_second_call(rig, model, answer):
    kin = rig(model.settings)
    model.script("reply", answer)
    kin.chat("hi")
    assert said(kin) == ["hello"]
    assert len(model.requests) == 1


@pytest.mark.parametrize("answer", UNUSABLE)
def test_repair_gives_up_with_one_notice(rig, model, answer):
    kin = rig(model.settings)
    model.defaults["reply"] = answer
    kin.chat("hi")
    kin.live(hours=4)
    assert len(model.briefings["reply"]) == 2 * MAX_ATTEMPTS
    [notice] = said(kin)
    assert "DEBRIS" not in notice


def test_three_idle_weeks_stay_in_budget_and_a_refused_key_stops_the_calls(rig, model):
    model.defaults["appraise"] = completion(
        '{"decision": {"action": "wait", "reason": "-"}, "look_again_minutes": 20}', tokens=1000
    )
    kin = rig(model.settings + "[appraisal]\ndaily_tokens = 3500")
    kin.hear("back in a while")
    calls_by_day = []
    kin.live(hours=11)
    for _ in range(21):
        calls_by_day.append(len(model.requests) - sum(calls_by_day))
        assert kin.call("status")["budget"]["used_tokens"] <= 3500
        kin.live(timedelta(hours=2), days=1)
    assert calls_by_day[:14] == [4] + [3] * 13  # the message is consolidated on the first
    assert calls_by_day[15:] == [0] * 6

    model.requests.clear()
    model.defaults |= dict.fromkeys(("appraise", "reply", "consolidate", "audit"), Response(401))
    for text in ("I'm back", "hello?", "anyone?"):
        kin.chat(text)
        kin.live(timedelta(hours=2), days=1)
    assert len(model.requests) == 10  # each message tries three roles again, and the audit once
    assert "401" in kin.call("status")["models"]["appraise"]["paused"]
    assert len(said(kin)) == 3

    model.defaults |= {"appraise": WAIT, "reply": {"bubbles": ["here"]}}
    kin.call("model.resume")
    kin.live(timedelta(hours=12), days=2)
    assert "here" in said(kin)
    assert not kin.call("state")["pending"]
