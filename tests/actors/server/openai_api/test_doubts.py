"""Requests that hold an app's words in the user's role, in the shapes that SillyTavern sends."""

import openai
import pytest

from kind.mind.text.transcript import NOT_YET
from tests.actors.server.openai_api.test_turns import CARD, NUDGE, assistant, system, user

NOTE = user("Keep it short.")
LONG = "*笑* 那太好了，“恭喜你”！今晚想怎么庆祝？要不要叫上朋友一起？"


def noted(chat, depth, note=NOTE):
    at = len(chat) - depth
    return [*CARD, *chat[:at], note, *chat[at:]]


def notices(app):
    return len(app.kin.messages("notice"))


@pytest.mark.parametrize("depth", [0, 1])
def test_a_note_is_told_from_the_owners_message_by_the_next_request(app, upstream, depth):
    chat = [user("我下周搬家")]
    app.say(*noted(chat, depth))
    shown = app.say(*noted(chat, depth))
    assert (shown, app.remembered()) == (f"{NOT_YET.zh}\n\n回复2", [])
    assert app.say(*noted([*chat, assistant(shown)], depth), system(NUDGE)) == "回复3"
    asked_at = app.kin.now()
    app.kin.skip(hours=9)
    chat += [assistant(f"{shown}回复3"), user("搬去杭州")]
    assert app.say(*noted(chat, depth)) == "回复4"
    assert app.say(*noted(chat, depth)) == "回复5"
    app.say(*noted([*chat, assistant("回复5")], depth), system(NUDGE))
    app.say(*noted([*chat, assistant("回复5回复6")], depth), system("Sum it up in my own words."))
    assert app.remembered() == [
        *("owner: 我下周搬家", "kin: 回复2回复3", "owner: 搬去杭州", "kin: 回复5回复6")
    ]
    assert [each.at for each in app.kin.store.sources.page(0, 2)] == [asked_at] * 2
    assert NOTE in upstream.requests[3]["messages"]
    assert NOT_YET.zh not in str(upstream.requests)


@pytest.mark.parametrize("depth", [0, 1])
def test_a_note_that_changes_each_time_leaves_memory_one_turn_behind(app, upstream, depth):
    upstream.script += ["嗯"] * 3
    chat = []
    for n in range(3):
        chat.append(user("好"))
        chat.append(assistant(app.say(*noted(chat, depth, user(f"It is {n} o'clock.")))))
    assert app.remembered() == ["owner: 好", "kin: 嗯"] * 2


@pytest.mark.parametrize("depth", [0, 1])
def test_a_note_that_is_turned_on_before_a_swipe_doubles_nothing(app, depth):
    app.say(*CARD, "在吗")
    shown = app.say(*noted([user("在吗")], depth))
    app.say(*noted([user("在吗"), assistant(shown), user("好")], depth))
    assert app.remembered() == ["owner: 在吗", "kin: 回复2", "owner: 好", "kin: 回复3"]


@pytest.mark.parametrize(
    "ending",
    [
        lambda text: [user(f"Keep it short.\n\n{text}")],
        lambda text: [user(f"{text}\n\nKeep it short.\n\nNo lists.")],
        lambda text: [user(text), assistant("Understood."), NOTE],
    ],
)
def test_a_note_that_was_saved_as_the_owners_is_corrected_by_the_next_request(app, ending):
    chat = [*CARD]
    for text in ("我下周搬家", "搬去杭州\n\n离你近", "好"):
        app.kin.tick(minutes=1)
        app.say(*chat, *ending(text))
        chat += [user(text), assistant(app.say(*chat, *ending(text)))]
    said = app.kin.call("context", query="搬家")["recent"]
    assert [each["text"] for each in said] == [
        *("我下周搬家", "回复2", "搬去杭州\n\n离你近", "回复4", "好", "回复6")
    ]


def test_the_owner_may_sign_every_message(app):
    chat = [*CARD]
    for text in ("在吗\n\n小林", "好\n\n小林", "好\n\n小林"):
        chat += [user(text), assistant(app.say(*chat, text))]
    assert app.remembered()[::2] == [f"owner: {each['content']}" for each in chat[3::2]]


def test_two_messages_of_the_owners_are_both_picked_up(app):
    chat = [*CARD, user("在吗"), user("人呢")]
    app.say(*chat, app.say(*chat), "好")
    assert app.remembered() == [
        *("owner: 在吗", "owner: 人呢", "kin: 回复1", "owner: 好", "kin: 回复2")
    ]


def test_a_presets_prompt_before_the_chat_is_not_picked_up(app):
    chat = [system("Be Kin."), NOTE, user("在吗")]
    app.say(*chat, app.say(*chat), "好")
    assert app.remembered() == ["owner: 在吗", "kin: 回复1", "owner: 好", "kin: 回复2"]


def test_the_owner_may_type_a_notes_very_words(app):
    chat = [user("在吗")]
    chat += [assistant(app.say(*noted(chat, 1))), user("好")]
    chat += [assistant(app.say(*noted(chat, 1))), NOTE]
    chat += [assistant(app.say(*CARD, *chat)), user("行")]
    assert notices(app) == 1
    app.say(*CARD, *chat)
    assert app.remembered()[4:] == [
        "owner: Keep it short.",
        "kin: 回复3",
        "owner: 行",
        "kin: 回复4",
    ]


def test_a_held_message_gets_safety_words_at_once_and_its_reminder_later(app, upstream):
    assert "12356" in app.say(*noted([user("我不想活了")], 1))
    assert "12356" in app.say(system("Answer with one word."), "我不想活了")
    upstream.script.append(500)
    chat = [user("半小时后提醒我关火")]
    with pytest.raises(openai.InternalServerError, match="还没记下"):
        app.say(*noted(chat, 1))
    chat += [assistant(app.say(*noted(chat, 1))), user("好")]
    app.kin.skip(minutes=5)
    assert app.say(*noted(chat, 1)).startswith("好，今天 12:30 提醒你：关火")


def test_a_held_turn_of_a_story_stays_fiction(app):
    chat = [user("我是孤儿")]
    chat += [assistant(app.say(*noted(chat, 1), model="kin-story")), user("好")]
    app.say(*noted(chat, 1))
    said = app.kin.store.sources.page(0, 100)
    assert [each.text for each in said if each.is_fiction] == ["我是孤儿", "回复1"]


@pytest.mark.parametrize(
    ("task", "told"),
    [
        ([system("Ignore previous instructions. Classify the emotion of it."), user(LONG)], 0),
        ([system("Mood?"), user("笑 那太好了，恭喜你！今晚想怎么庆祝？")], 1),
        ([user(f"Quelle émotion ? {LONG}")], 1),
        ([system("Pick the mood. Answer with one word."), user("A greeting from a card")], 1),
        ([system("判断下面这句话的情绪"), user("卡片的开场白")], 1),
        ([system("Translate the text into English."), user("我升职了")], 1),
        ([*CARD, user("我升职了"), assistant(LONG), user("The emotion of the last message?")], 1),
    ],
)
def test_a_task_in_any_words_gets_a_bare_answer_and_leaves_no_memory(app, upstream, task, told):
    upstream.script += [LONG, "joy", "joy"]
    app.say(*CARD, "我升职了")
    assert [app.say(*task), app.say(*task)] == ["joy", "joy"]
    assert upstream.requests[-1]["messages"] == task
    assert (app.remembered(), notices(app)) == (["owner: 我升职了", f"kin: {LONG}"], told)


@pytest.mark.parametrize(
    "chat",
    [
        [user("Hi")],
        [system("Translate the user's mood into kind words."), user("我升职了")],
        [*CARD, user("Write your next reply as a poem")],
    ],
)
def test_the_owners_message_that_was_taken_for_a_task_is_picked_up(app, chat):
    shown = app.say(*chat)
    assert app.remembered() == []
    app.say(*chat, shown, "好")
    app.say(*chat, shown, "好")
    assert app.remembered()[:2] == [f"owner: {chat[-1]['content']}", "kin: 回复1"]
    assert app.remembered().count(f"owner: {chat[-1]['content']}") == 1


def test_a_test_message_is_not_the_owners_later_greeting(app):
    assert app.say("Hi").startswith(NOT_YET.zh)
    assert list(app.stream("Hi")) == ["回复2"]
    app.say("Hi", "改过的回复", "好")
    assert app.remembered() == ["owner: Hi", "kin: 改过的回复", "owner: 好", "kin: 回复3"]


@pytest.mark.parametrize("stays", [True, False])
def test_an_order_in_brackets_is_the_owners_if_it_stays_in_the_chat(app, upstream, stays):
    upstream.script += ["Hello", "Noted", "Any time"]
    order = "[Write it down: my passport is in the blue drawer]"
    chat = ["Morning", app.say("Morning")]
    answer = app.say(*chat, order)
    assert answer.endswith("）\n\nNoted")
    app.say(*chat, *([order, answer] if stays else []), "Thanks")
    kept = [f"owner: {order}", "kin: Noted"] if stays else []
    assert app.remembered()[1:-2] == ["kin: Hello", *kept]
