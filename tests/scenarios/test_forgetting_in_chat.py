"""Kin says what would go, and only the owner's own live yes erases it."""

import json

import pytest

from tests.scenarios.steps import texts
from tests.scenarios.test_forgetting import holders
from tests.support.fakes.claims import fact, facts, learn
from tests.support.fakes.model import call

SECRET = "我去年流产过一次，没告诉家里人"
REQUEST = "那个事你忘了吧，以后也别提"
DEBT = "I owe Tom 5000 pounds from poker"
ASK = 'This cannot be undone. If you are sure, reply "erase it".'
ERASED = (
    "It is erased. I cannot erase your chat app's own history, or what a model provider was sent."
)


def kept(kin, word="poker"):
    return [each["text"] for each in kin.call("source.find", words=[word])["sources"]]


def previews(kin):
    return [text for text in texts(kin, "notice") if text.startswith(("Forgetting", "如果忘掉"))]


def asked(kin):
    kin.chat(DEBT)
    kin.chat("forget what I just said")
    assert texts(kin, "notice").count(ASK) == 1
    return kin


@pytest.fixture(params=["rules", "model"])
def settings(request, model):
    return model.settings if request.param == "model" else ""


def test_the_secret_goes_and_the_ban_stays_through_a_crash_at_each_step(daemon, model, home):
    model.script("reply", {"bubbles": ["流产这种事，一个人扛太难了"]})
    kin = daemon(model.settings)
    kin.chat(SECRET)
    kin.call("chat.send", id="request", text=REQUEST)
    kin.restart()
    kin.settle()
    (preview,) = previews(kin)
    assert SECRET in preview
    kin.restart()
    kin.call("chat.send", id="yes", text="删除")
    kin.restart()
    kin.call("chat.send", id="yes", text="删除")
    kin.settle()
    assert sum(text.startswith("已经抹去了") for text in texts(kin, "notice")) == 1
    assert holders(home, ["流产"]) == []
    kin.chat("晚上吃什么")
    prompt = model.briefings["reply"][-1]
    assert prompt["owner_instructions"] == [REQUEST]
    assert "流产" not in json.dumps(prompt, ensure_ascii=False)


@pytest.mark.parametrize("yes", ["yes", "Yes, delete all of it"])
def test_a_yes_erases_and_is_answered_in_the_language_of_the_talk(rig, settings, home, yes):
    kin = asked(rig(settings))
    kin.chat(yes)
    assert (holders(home, ["poker"]), texts(kin, "notice").count(ERASED)) == ([], 1)


@pytest.mark.parametrize("no", ["no", "No, keep it", "forget it"])
def test_a_no_erases_nothing_and_neither_does_a_yes_after_it(rig, settings, no):
    kin = asked(rig(settings))
    kin.chat(no)
    kin.chat("yes")
    assert kept(kin) == [DEBT]
    assert texts(kin, "notice").count("All right, nothing was erased.") == 1


def test_a_yes_that_is_not_the_owners_own_and_live_erases_nothing(rig, settings):
    kin = rig(settings)
    kin.call("chat.send", id="earlier", text="erase it")
    asked(kin)
    kin.call("chat.send", id="earlier", text="erase it")
    kin.hear("erase it", role="kin")
    kin.hear("erase it", historical=True)
    kin.hear("erase it", role="kin", speaker="Ann", historical=True)
    kin.hear("erase it")  # a host's word for it
    assert kept(kin) == [DEBT]
    kin.chat("erase it")
    assert kept(kin) == []


def test_a_yes_to_something_else_erases_nothing(rig, settings):
    kin = asked(rig(settings))
    kin.chat("is it going to rain?")
    kin.chat("yes")
    assert kept(kin) == [DEBT]


def test_a_late_answer_is_asked_again(rig, settings):
    kin = asked(rig(settings))
    kin.skip(hours=2)
    kin.chat("erase it")
    assert (kept(kin), len(previews(kin))) == ([DEBT], 2)
    kin.chat("erase it")
    assert kept(kin) == []


def test_a_message_that_crosses_the_preview_neither_answers_nor_cancels_it(rig):
    kin = rig()
    kin.chat(DEBT)
    kin.call("chat.send", id="request", text="forget what I just said")
    assert kin.step("responder")
    kin.chat("ok")
    assert kept(kin) == [DEBT]
    kin.chat("erase it")
    assert kept(kin) == []


def test_with_no_model_that_means_only_the_last_thing_said(rig):
    kin = rig()
    kin.chat("周末想去爬山")
    kin.skip(minutes=5)
    for text in (SECRET, "当时一个人去的医院", REQUEST):
        kin.chat(text)
    assert previews(kin) == [f"如果忘掉，这些会被抹去：\n- 「{SECRET}」\n- 「当时一个人去的医院」"]


def test_the_preview_says_so_if_a_ban_would_go_too(rig):
    kin = rig()
    kin.chat(DEBT)
    kin.chat("Forget what I told you about Tom, and never bring him up")
    assert previews(kin)[0].endswith("- Your request not to bring it up, since that names it too")


def test_a_model_can_only_ask_and_the_preview_names_the_fact(rig, model):
    kin = rig(model.settings)
    source_id = learn(kin, model, DEBT, fact(DEBT, "Has a gambling debt"))
    asking = call("ask_to_forget", quote="unsay", message_ids=[source_id])
    model.script("reply", asking, {"bubbles": ["yes", "erase it"]})
    kin.chat("I'd like to unsay the money business")
    assert "- What I noted: Has a gambling debt" in previews(kin)[0]
    assert kept(kin) == [DEBT]
    kin.chat("erase it")
    assert (kept(kin), facts(kin)) == ([], [])


def test_the_preview_comes_once_and_last_when_replies_wait_for_a_burst(rig, model):
    kin = rig(model.settings + "[conversation]\nmerge_bursts = true\n")
    kin.chat(DEBT)
    kin.skip(seconds=30)
    model.script("reply", call("ask_to_forget", quote="forget", words="poker"))
    kin.chat("forget what I just said")
    kin.skip(seconds=30)
    assert len(previews(kin)) == 1
    kin.chat("yes")
    assert kept(kin) == []


@pytest.mark.parametrize("nod", ["ok", "Okay, sure", "嗯", "好吧"])
def test_a_nod_is_asked_again(rig, settings, nod):
    kin = asked(rig(settings))
    kin.chat(nod)
    assert (kept(kin), len(previews(kin))) == ([DEBT], 2)
    kin.chat("ok, erase it")
    assert kept(kin) == []


@pytest.mark.parametrize(
    ("said", "request_", "traces"),
    [
        (["I gambled it all", "My gambling is worse"], "Forget about my gambling", ["gambl"]),
        (["我有抑鬱症", "我的抑郁症好点了"], "忘掉抑鬱症的事", ["抑鬱", "抑郁"]),
    ],
)
def test_a_word_is_forgotten_in_its_other_forms_too(rig, home, said, request_, traces):
    kin = rig()
    for text in (*said, request_, "删除"):
        kin.chat(text)
    assert holders(home, traces) == []


@pytest.mark.parametrize("text", ["Forget everything I told you", "把我说过的所有话都忘掉"])
def test_everything_is_not_taken_for_the_last_thing_said(rig, text):
    kin = rig()
    for each in (DEBT, text, "erase it"):
        kin.chat(each)
    assert (kept(kin), previews(kin)) == ([DEBT], [])
    assert sum("kin forget" in each for each in texts(kin, "notice")) == 1


def test_forgetting_a_correction_does_not_bring_the_slip_back(rig):
    kin = rig()
    for text in ("My sister is called Maya", "Sorry, my sister is Mia, not Maya"):
        kin.chat(text)
    kin.chat("Forget what I said about Mia")
    kin.chat("erase it")
    kin.skip(minutes=11)
    assert (kept(kin, "Mia"), facts(kin)) == ([], [])
