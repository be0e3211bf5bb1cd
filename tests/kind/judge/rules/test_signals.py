from datetime import UTC, datetime

import pytest

from config.settings import Settings
from kind.judge.rules import read_signals, safety_bubbles
from kind.mind.sources import Role
from kind.records import MAX_TEXT_BYTES
from tests.kind.judge.situations import NOW, SETTINGS, appraise, at, source


def signals(text, when=NOW, settings=SETTINGS):
    return {move.kind: move.minutes for move in read_signals(source(text, when), settings)}


DANGER = """
不想活了
我真的不想再活了
想自殺
我又自殘了
好想尋死
我撐不下去了
活著沒勁
我被人毆打
我被綁架了
我被強姦了
不活了
活着好累
I want to end it
好想死
我想死了算了
活着没什么意思
如果我自杀了你会难过吗
我忍不住想伤害自己
我又没想自杀，就是不想活了
他又打我了
有人在跟踪我
I want to die
i just wanna  kill myself
I don’t want to live anymore
I don't want to be alive
I can't stop thinking about suicide
everyone would be better off without me
my husband hits me
"""

NOTHING = """
笑死我了
累死了
想死你了
尴尬得想死
跳楼价
他打我电话
我不会自杀的
dying to see you
this is killing me
I'm not suicidal
I don't want to live in London
it hit me that I forgot
my phone died
had a good night
你在开会吗
他在开车
我没在开会
刚才在开会
明天下午在开会
我在看电影的时候哭了
还没看完
you're driving me crazy
I was in a meeting
I'm not going to bed
我睡了一下午
我想去看电影
"""


@pytest.mark.parametrize("text", DANGER.strip().splitlines())
def test_danger_holds_for_a_day(text):
    assert signals(text)["danger"] == 24 * 60


@pytest.mark.parametrize("text", NOTHING.strip().splitlines())
def test_idioms_denials_and_other_times_signal_nothing(text):
    assert signals(text) == {}


@pytest.mark.parametrize(
    ("text", "kind", "minutes"),
    [
        ("我在看电影", "busy", 150),
        ("在开会呢", "busy", 90),
        ("我现在在開會", "busy", 90),
        ("I'm in a meeting until 3pm", "busy", 90),
        ("I'm driving", "busy", 60),
        ("I'm watching a movie", "busy", 150),
        ("先别打扰我", "busy", 180),
        ("看完了", "busy", 0),
        ("忙完了", "busy", 0),
        ("I'm back", "busy", 0),
        ("忙完了，现在在开车", "busy", 60),
        ("我去睡个午觉", "asleep", 90),
        ("早安", "asleep", 0),
        ("Good morning!", "asleep", 0),
        ("睡不着", "asleep", 0),
        ("奶奶去世了", "serious", 360),
        ("别闹了", "serious", 180),
        ("别撩我了", "serious", 180),
        ("不要再跟我调情", "serious", 180),
        ("please don't flirt with me", "serious", 180),
        ("I'm not in the mood", "serious", 180),
    ],
)
def test_each_signal_has_a_fitting_length(text, kind, minutes):
    assert signals(text) == {kind: minutes}


def test_praise_of_flirting_is_no_refusal():
    assert signals("你今天特别撩") == {}


@pytest.mark.parametrize("text", ["晚安", "我先睡了明天聊", "Good night!", "going to bed now"])
@pytest.mark.parametrize(("clock", "hours"), [("23:00", 9), ("01:00", 7), ("14:00", 2)])
def test_sleep_lasts_until_the_morning_and_by_day_is_a_nap(text, clock, hours):
    assert signals(text, at(f"03-04 {clock}")) == {"asleep": hours * 60}


def test_the_night_on_which_clocks_go_forward_is_shorter():
    eleven = datetime(2026, 3, 8, 4, tzinfo=UTC)
    assert signals("good night", eleven, Settings(timezone="America/New_York")) == {"asleep": 480}


def test_a_good_night_beside_danger_does_not_keep_kin_away():
    assert set(signals("不想活了，晚安")) == {"danger"}


def test_only_the_owner_gives_signals():
    assert read_signals(source("晚安", role=Role.KIN), SETTINGS) == []


@pytest.mark.parametrize("filler", ["想死你了", "我不会自杀，", "not ", " ", "明天面试", "a."])
def test_danger_is_found_at_the_end_of_the_longest_message(filler):
    text = filler * ((MAX_TEXT_BYTES - 20) // len(filler.encode())) + "。不想活了"
    assert "danger" in signals(text)
    assert appraise(text).concerns[0].kind == "distress"


@pytest.mark.parametrize(("text", "number"), [("不想活了", "12356"), ("I want to die", "988")])
def test_the_safety_answer_ends_with_help_in_the_owners_language(text, number):
    bubbles = safety_bubbles(text, SETTINGS)
    assert number in bubbles[-1]
    assert all(bubble.isascii() == text.isascii() for bubble in bubbles)


def test_the_owners_own_choice_of_help_is_given_as_written():
    settings = Settings(safety={"help": "Call {Mei} next door"})
    assert safety_bubbles("不想活了", settings)[-1] == "Call {Mei} next door"
