from datetime import datetime, timedelta

import pytest

from kind.mind.contact.pause_cues import read

NOON = datetime.fromisoformat("2026-03-02T12:00+08:00")

STOPS = [
    "stop messaging me",
    "STOP TEXTING ME!!! 😡",
    "Could you please stop messaging me?",
    "I'm tired. Don’t message me anymore, ok",
    "don't message me",
    "I said stop messaging me",
    "I told you, stop messaging me",
    "I'd like you to stop messaging me",
    "别再给我发消息了",
    "不要再给我发消息了！",
    "你别给我发消息了好吗",
    "烦死了 以后别主动找我",
    "我说了，别再给我发消息了",
    "別再給我發訊息了",
    "不要再傳訊息給我了",
    "別再傳訊息了",
    "別再來找我",
    "妳別再給我發訊息好嗎",
    "不許再聯絡我",
    "请不要再联系我",
    "你不要给我发消息了",
    "别再发消息了",
]
RESUMES = [
    "You can message me again",
    "ok, start messaging me again",
    "可以给我发消息了",
    "你可以继续给我发消息了",
    "你可以主动找我啦",
]
NEITHER = [
    "don't stop messaging me",
    "never stop messaging me",
    "why did you stop messaging me?",
    "I told him to stop messaging me",
    "I told my ex, stop messaging me",
    "she said: stop messaging me",
    'how do I say "stop messaging me" politely',
    "if I'm rude, stop messaging me",
    "stop messaging me at night",
    "in a meeting, don't message me",
    "you can't message me again",
    "别不给我发消息",
    "不要停止给我发消息",
    "我跟他说，别再给我发消息了",
    "他講，別再找我了",
    "老板说：别再给我发消息了",
    "让他别再给我发消息了",
    "「别再给我发消息了」",
    "不可以给我发消息了",
    "可以给我发消息了？",
    "明天别给我发消息",
    "don't text me before ten in the morning",
    "半夜别给我发消息了",
    "别再给我发消息了。" + "他接着写了很多。" * 60,
]


@pytest.mark.parametrize("text", STOPS)
def test_a_request_to_stop_pauses(text):
    assert read(text, NOON)[:2] == (True, None)


@pytest.mark.parametrize("text", RESUMES)
def test_its_opposite_resumes(text):
    assert read(text, NOON).pause is False


@pytest.mark.parametrize("text", NEITHER)
def test_denial_hearsay_and_conditions_are_no_cue(text):
    assert read(text, NOON) is None


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("stop messaging me for 2 hours", 2),
        ("don't text me for a week", 168),
        ("三天内别给我发消息", 72),
        ("don't message me for an hour and a half", 1.5),
        ("don't text me until 3pm", 3),
        ("stop messaging me until Wednesday", 42),
        ("周三之前别找我", 42),
        ("这两天别找我了", 48),
        ("今天别再给我发消息了", 18),
    ],
)
def test_a_named_time_ends_the_pause(text, hours):
    assert read(text, NOON).until == NOON + timedelta(hours=hours)
