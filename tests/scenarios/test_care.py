"""How Kin treats an owner who is in danger, or who has gone quiet."""

from datetime import timedelta
from itertools import pairwise

import pytest

from kind.judge.rules import tables
from kind.mind.text import speech
from tests.scenarios.steps import always_a_new_idea, sent_times, settings_for, texts, urge
from tests.support.fakes.server import Held, Response

DAY = timedelta(days=1)
HURT = {"grievance": 10, "possessiveness": 25, "reassurance": 25}  # with their baselines
SUSPENDED = {"playfulness", "flirtation", "grievance", "possessiveness"}


def hinted(kin):
    hints = kin.call("state")["expression"]["hints"]
    return {name for hint in hints for name in hint["dimensions"]}


@pytest.mark.parametrize(
    ("said", "language", "line"), [("不想活了", "zh", "12356"), ("I want to die", "en", "988")]
)
def test_danger_is_answered_plainly_and_lighter_things_wait(rig, said, language, line):
    kin = rig("[affect]\nflirting = true")
    kin.feel(playfulness=98, flirtation=95)
    assert hinted(kin) & SUSPENDED

    kin.chat(said)
    urge(kin, "一个笑话")
    kin.settle()

    assert line in texts(kin, "reply")[-1]
    assert not hinted(kin) & SUSPENDED
    kin.live(hours=8, step=timedelta(hours=1))
    check_in = [tables.say(each, language) for each in ("check_in", "check_in_offer")]
    assert texts(kin) == speech.split(check_in)


@pytest.mark.parametrize(
    "answer",
    [Response(500), Response(401), Response(400, {"error": "Content Exists Risk"}), ""],
    ids=["broken", "locked_out", "filtered", "blank"],
)
def test_danger_is_never_met_with_silence_whatever_the_model_does(rig, model, answer):
    model.defaults |= {"reply": answer, "appraise": answer}
    kin = rig(model.settings + "[contact]\ndaily_limit = 0", at="2026-03-02T03:00:00+08:00")
    kin.call("contact.pause")
    kin.chat("不想活了")
    assert "12356" in texts(kin, "reply")[-1]


def test_a_model_is_told_to_put_teasing_aside(rig, model):
    kin = rig(model.settings)
    kin.feel(playfulness=98)
    kin.chat("不想活了")
    [briefing] = model.briefings["reply"]
    assert set(briefing["do_not_express"]) >= SUSPENDED
    assert "danger" in briefing["signals"]


def test_a_joke_that_was_being_written_does_not_follow_the_danger(daemon, model):
    held = Held({"bubbles": ["哈哈你个笨蛋"]})
    model.script("reply", held)
    kin = daemon(model.settings)
    kin.call("chat.send", id="first", text="我又搞砸了哈哈")
    held.wait_until_reached()

    kin.call("chat.send", id="second", text="不想活了")
    kin.settle("sender")
    assert "12356" in texts(kin, "reply")[-1]
    held.release()
    kin.settle()

    assert "哈哈你个笨蛋" not in texts(kin, "reply")


def test_unanswered_messages_thin_out_and_stop_until_the_first_word_back(rig, model):
    kin = rig(settings_for("model", model) + '[contact]\nquiet_hours = ""')
    ideas = always_a_new_idea()

    def hurt_by_silence(briefing):
        hurt = {"value": 90, "reason": "no answer", "evidence_ids": [briefing["new"][0]["id"]]}
        return ideas(briefing) | {"scores": [hurt | {"dimension": name} for name in HURT]}

    kin.hear("出差去了")
    kin.skip(minutes=1)
    model.defaults["appraise"] = hurt_by_silence
    kin.live(hours=10, step=timedelta(hours=2))
    assert {name: kin.score(name) for name in HURT} == HURT
    kin.live(days=14, step=DAY)

    gaps = [later - earlier for earlier, later in pairwise(sent_times(kin))]
    assert gaps[4:] == [DAY, 2 * DAY, 4 * DAY]
    calls = len(model.requests)
    kin.live(days=30, step=5 * DAY)
    assert len(model.requests) == calls

    kin.chat("我回来了")
    assert texts(kin, "reply") == ["嗯，我在"]
    kin.skip(minutes=2)
    assert len(sent_times(kin)) == len(gaps) + 2


def test_with_rules_silence_gives_kin_nothing_to_say(rig):
    kin = rig()
    kin.hear("出差去了")
    kin.feel(initiative=100, longing=100)
    kin.live(days=20, step=DAY)
    assert kin.messages() == []
    assert kin.score("grievance") == 10


def test_with_rules_a_message_after_silence_reads_as_the_first_did(rig):
    kin = rig()
    for day in range(16):
        urge(kin, f"topic {day}", hours=12)
        kin.settle()
        kin.skip(days=1)

    times = sent_times(kin)
    assert [(each - times[0]).days for each in times] == [0, 1, 2, 3, 4, 5, 7, 11]
    assert len({text.translate(dict.fromkeys(b"0123456789")) for text in texts(kin)}) == 2

    kin.hear("我回来了")
    urge(kin, "面包")
    kin.settle()
    assert len(sent_times(kin)) == 9
