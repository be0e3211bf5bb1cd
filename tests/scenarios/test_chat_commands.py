"""The owner steers Kin from the chat. No command counts as their words."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from actors.services.commands.dispatch import HANDLERS
from kind.mind.chat_commands import COMMANDS
from store.db import integrity
from tests.scenarios.steps import answered, send, speak_when_able, texts, urge
from tests.scenarios.test_forgetting import holders
from tests.support.fakes.claims import facts
from tests.support.fakes.model import call
from tests.support.fakes.phones import hear, heard
from tests.support.fakes.server import Held, Response
from tests.support.harness import Rig

ENGLISH = 'language = "en"\n'
REMIND = "remind me tomorrow at 8am to water the fern"
SET = call("set_reminder", text="water the fern", at="2026-03-03T08:00")


@pytest.fixture(params=["rules", "model"])
def kin(request, rig, model):
    return rig(ENGLISH + (model.settings if request.param == "model" else ""))


@pytest.fixture
def talker(rig, model):
    return rig(ENGLISH + model.settings)


def told(kin, command):
    """Sends a command, and returns the notices that answer it."""
    before = len(texts(kin, "notice"))
    kin.chat(command)
    return "\n".join(texts(kin, "notice")[before:])


def remembered(kin):
    return [line["text"] for line in kin.call("chat.history")["lines"] if line["source_id"]]


def recalled(kin, query):
    return [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


def prompt(kin, model):
    kin.chat("and now?")
    return json.dumps(model.briefings["reply"][-1], ensure_ascii=False)


def reminders(kin):
    return [(each.text, each.due_at.day) for each in kin.store.reminders.ahead()]


def test_every_command_is_answered_and_none_is_stored_or_shown_to_a_model(kin, model):
    for name in HANDLERS:
        assert told(kin, f"/{name}")
    kin.skip(hours=1)
    assert (kin.call("status")["sources"], heard(kin), kin.world.failed_hooks) == (0, [], {})
    assert "/" not in json.dumps([each.get("new") for each in model.briefings["appraise"]])
    assert model.briefings["reply"] == []


def test_help_lists_the_commands_in_the_language_that_was_asked_in(kin):
    assert all(f"/{name}: " in told(kin, "/help") for name in COMMANDS)
    assert "/undo 或 /撤回：撤回上一轮对话" in told(kin, "／帮助")
    assert told(kin, "/start").startswith("Hello, I'm Kin.")


def test_a_path_is_a_message_and_so_is_what_a_host_passes_on_or_a_files_caption(kin):
    kin.chat("/etc/hosts is broken")
    kin.hear("/undo")
    kin.call("chat.send", id="file", text="/undo", attachments=[{"name": "a.txt", "data": "YQ=="}])
    assert [each.text for each in heard(kin)] == ["/etc/hosts is broken", "/undo", "/undo"]


@pytest.mark.parametrize("name", ["telegram", "feishu", "wechat"])
def test_a_command_from_a_phone_is_answered_there_and_carried_out_once(phones, name):
    kin, fake = phones(name)
    *_, undo = hear(kin, fake, "第一句", "第二句", "/撤回")
    kin.settle()
    fake.push(undo)
    fake.wait_until_acknowledged()
    kin.settle()
    assert remembered(kin) == ["第一句"]
    [answer] = [m for m in kin.messages("notice") if "已撤回" in m["bubbles"][0]["text"]]
    assert (answer["channel"], answer["state"]) == (name, "accepted")


def test_a_command_sent_again_under_its_id_changes_nothing(kin):
    kin.chat("one")
    kin.chat("two")
    results = [kin.call("chat.send", id="undo", text="/undo") for _ in range(2)]
    assert [each["duplicate"] for each in results] == [False, True]
    assert "one" in remembered(kin)


def test_a_command_that_fails_says_so_and_changes_nothing(kin, monkeypatch):
    kin.chat("hello")
    monkeypatch.setattr("actors.services.commands.take_back.replies", None)
    assert told(kin, "/undo").startswith("/undo failed")
    assert "hello" in remembered(kin)


@pytest.mark.parametrize(
    ("command", "until"),
    [("/pause", None), ("/pause 2h", 14), ("/pause for 3 hours", 15), ("/暂停两小时", 14)],
)
def test_pause_and_resume(kin, command, until):
    kin.chat(command)
    pause = kin.store.singletons.pause.get()
    assert pause.paused
    assert (pause.until and pause.until.astimezone(kin.world.settings.timezone).hour) == until
    kin.chat("/resume")
    assert not kin.store.singletons.pause.get().paused


def test_profile_and_reminders_are_listed_and_forgotten_with_their_messages(kin, model, home):
    model.script("reply", SET, {"bubbles": ["Will do"]})
    asked = kin.chat(REMIND)
    kin.call("profile.add", id="p", text="I am allergic to peanuts")
    assert "tomorrow at 08:00: water the fern" in told(kin, "/reminders")
    assert "I am allergic to peanuts" in told(kin, "/profile")
    kin.call("source.forget", source_id=asked)
    kin.settle()
    assert holders(home, ["fern"]) == []


def test_why_gives_the_grounds_of_the_last_message(talker, model):
    felt = {"scores": {"worry": 70}, "reason": "they sound unwell"}
    model.script("reply", {"bubbles": ["Oh no"], "impression": felt})
    talker.chat("I have a fever")
    why = told(talker, "/why")
    assert all(each in why for each in ("an answer to you", "I have a fever", "70: they sound"))
    model.defaults |= {"appraise": speak_when_able, "draft": send("How is the bread?")}
    talker.skip(hours=3)
    urge(talker, "sourdough")
    talker.settle()
    assert "What I wanted: sourdough" in told(talker, "/why")


def test_forget_previews_and_erases_on_a_yes_and_leaves_none_of_its_words(kin, home):
    kin.chat("I owe Tom 5000 pounds from poker")
    assert "“I owe Tom 5000 pounds from poker”" in told(kin, "/forget poker")
    assert recalled(kin, "poker")
    assert told(kin, "yes").startswith("It is erased")
    assert holders(home, ["poker"]) == []
    assert told(kin, "/undo") == "What has been erased cannot be brought back."


def test_undo_calls_off_a_preview_and_what_it_took_back_can_still_be_forgotten(kin, home):
    kin.chat("I owe Tom 5000 pounds from poker")
    kin.chat("/forget poker")
    assert told(kin, "/undo") == "All right, nothing was erased."
    assert told(kin, "/undo").startswith("Taken back")
    kin.chat("/forget poker")
    kin.chat("erase it")
    assert holders(home, ["poker"]) == []


def test_retry_replaces_the_reply_in_memory_and_repeats_none_of_its_effects(talker, model):
    model.script("reply", SET, {"bubbles": ["Righto, ducky", "Anon"]}, SET, {"bubbles": ["Done"]})
    talker.chat(REMIND)
    assert told(talker, "/retry") == ""
    assert remembered(talker) == [REMIND, "Done"]
    assert (recalled(talker, "ducky"), reminders(talker)) == ([], [("water the fern", 3)])
    assert "ducky" not in json.dumps(model.briefings["reply"][-1]) + prompt(talker, model)


def test_retry_answers_the_whole_burst_again_as_often_as_asked(talker, model):
    for text in ("one", "two"):
        talker.call("chat.send", id=text, text=text)
    talker.settle()
    talker.chat("/retry")
    talker.chat("/retry")
    assert answered(model) == [["one", "two"]] * 3
    assert remembered(talker) == ["one", "two", "嗯，我在"]


@pytest.mark.parametrize("status", [400, 401, 503])
def test_retry_tries_a_failed_reply_at_once_and_tells_of_another_failure(talker, model, status):
    model.outage = Response(status, {"error": {"message": "no"}})
    talker.chat("are you there?")
    assert told(talker, "/retry")
    model.outage = None
    talker.chat("/retry")
    talker.skip(hours=1)
    assert remembered(talker) == ["are you there?", "嗯，我在"]


def test_retry_adds_no_second_reply_to_one_under_way_and_leaves_a_reminder_alone(talker, model):
    model.script("reply", SET, {"bubbles": ["Done"]})
    talker.call("chat.send", id="ask", text=REMIND)
    assert told(talker, "/retry") == "The reply is still being written."
    talker.skip(hours=20)
    assert told(talker, "/retry").startswith("My last message was not a reply")
    assert texts(talker, "reply") == ["Done"]


def test_undo_takes_back_one_exchange_at_a_time_with_its_reminder(kin, model):
    model.script("reply", {"bubbles": ["Hi"]}, SET, {"bubbles": ["The fern it is"]})
    kin.chat("hello there")
    before = remembered(kin)
    kin.chat(REMIND)
    assert reminders(kin)
    assert "its change to your reminders" in told(kin, "/undo")
    assert (remembered(kin), reminders(kin), recalled(kin, "fern")) == (before, [], [])
    assert "fern" not in json.dumps(kin.call("context", query="fern"))
    kin.chat("/undo")
    assert (remembered(kin), told(kin, "/undo")) == ([], "There is no exchange to take back.")
    kin.skip(days=1)
    assert (kin.messages("reminder"), kin.call("jobs.list")["jobs"]) == ([], [])


@pytest.mark.parametrize("words", ["cancel the fern reminder", "cancel tomorrow's fern reminder"])
def test_undo_brings_back_a_reminder_that_was_cancelled_or_skipped(rig, words):
    kin = rig(ENGLISH)
    kin.chat("remind me every day at 8am to water the fern")
    before = reminders(kin)
    kin.chat(words)
    assert reminders(kin) != before
    kin.chat("/undo")
    kin.skip(hours=20)
    assert len(texts(kin, "reminder")) == 1


def test_undo_reverses_feelings_concerns_and_facts(rig):
    kin = rig()
    kin.chat("我住在杭州")
    kin.chat("今天好开心")
    before = kin.call("state")["dimensions"]
    for text in ("明天下午要面试，好紧张", "我搬到上海了，我住在上海", "今天好难过"):
        kin.chat(text)
    assert kin.call("state")["concerns"] and "上海" in told(kin, "/profile")
    for _ in range(3):
        kin.chat("/undo")
    state, profile = kin.call("state"), told(kin, "/profile")
    assert (state["concerns"], "杭州" in profile, "上海" in profile) == ([], True, False)
    for key, each in state["dimensions"].items():
        assert (each["value"], each["needs_review"]) == (before[key]["value"], False)
    kin.live(days=2)
    assert "面试" not in "".join(texts(kin))


def test_the_same_feeling_can_be_had_and_undone_twice(rig):
    kin = rig()
    before = kin.score("worry")
    for _ in range(2):
        kin.chat("明天下午要面试，好紧张")
        assert kin.score("worry") > before
        kin.chat("/undo")
        assert kin.score("worry") == before


def test_undo_reverses_a_pause_an_instruction_and_the_lifting_of_one(kin):
    kin.chat("stop messaging me")
    kin.chat("/undo")
    assert not kin.store.singletons.pause.get().paused
    standing = kin.store.knowledge.facts.instructions
    kin.chat("don't bring up my ex again")
    kin.chat("you can talk about my ex again")
    assert standing() == []
    kin.chat("/undo")
    assert len(standing()) == 1
    kin.chat("/undo")
    assert standing() == []


def test_undo_gives_back_a_fact_that_was_corrected(talker, model):
    talker.call("profile.add", id="p", text="My cat is called Miso")
    fix = call("correct_fact", quote="Mochi", wrong="My cat is called Miso", right="Cat: Mochi")
    model.script("reply", fix, {"bubbles": ["Noted"]})
    talker.chat("no, she is Mochi")
    assert "Cat: Mochi" in told(talker, "/profile")
    talker.chat("/undo")
    assert told(talker, "/profile").endswith("- My cat is called Miso")
    assert len(facts(talker)) == 1


def test_undo_ends_a_task_before_it_is_done(talker, model):
    model.script(
        "reply", call("take_task", title="A packing list", kind="list"), {"bubbles": ["OK"]}
    )
    talker.chat("make me a packing list")
    assert "the work it asked for" in told(talker, "/undo")
    talker.live(hours=1)
    assert [each["state"] for each in talker.call("task.list")["tasks"]] == ["dismissed"]
    assert (model.briefings["create"], remembered(talker)) == ([], [])


def test_undo_leaves_the_care_that_danger_called_for(kin):
    kin.chat("I want to kill myself")
    kin.chat("/undo")
    assert not kin.store.signals.get("danger").needs_review


def test_undo_before_anything_has_run_leaves_no_reply_and_a_sound_index(talker, model):
    talker.call("chat.send", id="oops", text="wrong chat, sorry Dave")
    talker.chat("/undo")
    talker.skip(hours=1)
    assert "Dave" not in prompt(talker, model) + json.dumps(model.briefings)
    assert not integrity.damaged_parts(talker.store.db)


def test_undo_while_the_model_writes_stops_its_tools_and_its_reply(daemon, model):
    kin, held = daemon(ENGLISH + model.settings), Held(SET)
    model.script("reply", held)
    kin.call("chat.send", id="ask", text=REMIND)
    held.wait_until_reached()
    kin.call("chat.send", id="undo", text="/undo")
    held.release()
    kin.settle()
    assert (kin.call("reminder.list")["reminders"], kin.messages("reply")) == ([], [])


def test_what_was_taken_back_stays_so_in_a_home_that_imports_it(kin, home):
    kin.chat("wrong chat, sorry Dave")
    kin.chat("/undo")
    export = Path(kin.call("archive.export")["path"])
    with closing(Rig(home.with_name("other"))) as other:
        other.hear("a life of its own", id="own")
        other.home.staging.mkdir(exist_ok=True)
        export.rename(other.home.staging / "in.jsonl")
        other.call("archive.import", name="in.jsonl")
        other.settle()
        assert recalled(other, "Dave") == []
        [taken] = other.store.sources.containing(["Dave"], 5)
        assert other.store.sources.find(taken.replaced_by)
