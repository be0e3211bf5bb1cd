"""The living loop, through the real daemon with no model: hear, worry, wait, ask once."""

import json
from datetime import datetime, timedelta

import pytest

from tests.scenarios.steps import at, sent_times
from tests.support.fakes.model import WAIT
from tests.support.fakes.proposals import cited, concern


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("zh", "明天下午三点面试，好紧张"),
        ("en", "I have an interview tomorrow at 3pm and I'm so nervous"),
    ],
)
def test_nerves_before_an_interview_lead_to_one_follow_up(daemon, language, said):
    kin = daemon(f'language = "{language}"')
    source_id = kin.chat(said)

    state = kin.call("state")
    assert state["dimensions"]["worry"]["value"] > 30
    assert state["dimensions"]["worry"]["evidence_ids"] == [source_id]
    assert [each["state"] for each in state["concerns"]] == ["active"]

    kin.live(days=4)

    [message] = kin.messages()
    assert message["state"] == "accepted"
    sent_at = datetime.fromisoformat(message["sent_at"])
    assert sent_at > datetime.fromisoformat("2026-03-03T16:00+08:00")
    assert sent_at < datetime.fromisoformat("2026-03-04T15:00+08:00")
    why = kin.call("why", subject=message["id"])
    [desire] = why["rests_on"]
    [concern] = desire["rests_on"]
    assert concern["steps"][0]["evidence"][0]["text"] == said
    assert said in json.dumps(kin.call("why", subject="worry"), ensure_ascii=False)


@pytest.mark.parametrize("said", ["我不紧张", "I'm not nervous"])
def test_denied_nerves_raise_no_worry(rig, said):
    kin = rig()
    kin.hear(said)
    assert kin.score("worry") == 10


def test_an_outcome_told_first_is_not_asked_about(rig):
    kin = rig()
    kin.hear("明天下午三点面试，好紧张")
    kin.skip(hours=28)
    kin.hear("面试过了！")
    kin.live(days=2)
    assert kin.messages() == []


def test_a_follow_up_due_at_night_waits_for_the_morning(rig):
    kin = rig('[contact]\nquiet_hours = "22:00-09:00"')
    kin.hear("今晚九点面试")
    kin.live(days=2)
    [message] = kin.messages()
    assert message["sent_at"] == "2026-03-03T01:00:00Z"


def opens(**fields):
    return lambda briefing: WAIT | {"concerns": [concern(briefing["new"][0]["id"], **fields)]}


@pytest.mark.parametrize("answer", [WAIT, opens(), opens(due_at="2026-03-03T17:30+08:00")])
def test_a_model_that_overlooks_the_date_or_never_speaks_still_asks_once(rig, model, answer):
    kin = rig(model.settings)
    model.script("appraise", answer)
    kin.hear("明天下午三点面试")
    kin.skip(hours=1)
    kin.hear("明天的面试好紧张")
    kin.skip(hours=27)
    kin.live(timedelta(hours=2), hours=28)
    [sent_at] = sent_times(kin)
    assert at("03 17:00") < sent_at < at("04 15:00")


@pytest.mark.parametrize(("hours", "news"), [(30, "面试过了！"), (1, "明天的面试取消了")])
def test_a_model_that_overlooks_the_outcome_too_does_not_ask(rig, model, hours, news):
    kin = rig(model.settings)
    kin.hear("明天下午三点面试")
    kin.skip(hours=hours)
    kin.hear(news)
    kin.live(timedelta(hours=4), hours=48)
    assert [each["state"] for each in kin.call("state")["concerns"]] == ["resolved"]
    assert kin.messages() == []


def test_a_model_may_decide_not_to_ask(rig, model):
    def give_up(briefing):
        move = {"action": "abandon", **cited(said)}
        sayable = briefing["gate"]["sayable_desires"]
        return WAIT | {"desires": [move | {"desire_id": each} for each in sayable]}

    kin = rig(model.settings)
    model.defaults["appraise"] = give_up
    said = kin.hear("今天下午三点面试")
    kin.live(timedelta(hours=1), hours=12)
    assert [each["state"] for each in kin.call("state")["desires"]] == ["abandoned"]
    assert kin.messages() == []
