from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from kind.judge.rules import reminders as cues
from kind.mind import reminders

ZONE = ZoneInfo("Asia/Singapore")
NOW = datetime(2026, 3, 2, 12, tzinfo=ZONE)  # a Monday


def read(text, answer=""):
    request = cues.request(text, NOW, answer)
    return request.text, request.at and f"{request.at:%m-%d %H:%M}", request.repeat


@pytest.mark.parametrize(
    ("said", "text", "at", "repeat"),
    [
        ("明天早上八点提醒我吃药", "吃药", "03-03 08:00", None),
        ("明天早上８點提醒我吃藥", "吃藥", "03-03 08:00", None),
        ("明天 早上 8点 提醒我 吃药", "吃药", "03-03 08:00", None),
        ("早上八点提醒我吃药好吗", "吃药", "03-03 08:00", None),
        ("半小时后叫我", "", "03-02 12:30", None),
        ("明天六点叫我起床", "起床", "03-03 06:00", None),
        ("今晚十二点提醒我抢票", "抢票", "03-03 00:00", None),
        ("提醒我下午3点取消会议", "取消会议", "03-02 15:00", None),
        ("明天下午三点开会，两点提醒我", "明天下午三点开会，两点提醒我", "03-03 14:00", None),
        ("我明天八点要交表记得提醒我", "我明天八点要交表记得提醒我", "03-03 08:00", None),
        ("每天晚上十点提醒我睡觉", "睡觉", "03-02 22:00", "daily"),
        ("每晚十点提醒我睡觉", "睡觉", "03-02 22:00", "daily"),
        ("每早七点叫我", "", "03-02 07:00", "daily"),
        ("每天八点提醒我吃药", "吃药", "03-02 08:00", "daily"),
        ("周一到周五七点半叫我起床", "起床", "03-02 07:30", "weekdays"),
        ("每周一早上九点提醒我交周报", "交周报", "03-02 09:00", "weekly"),
        ("每月15号上午十点提醒我还信用卡", "还信用卡", "03-15 10:00", "monthly"),
        ("remind me to call mum at 6pm", "call mum", "03-02 18:00", None),
        ("Remind me at 6 to call Mum", "call Mum", "03-02 18:00", None),
        ("remind me in 20 minutes to check the oven", "check the oven", "03-02 12:20", None),
        ("wake me up at 6", "", "03-03 06:00", None),
        ("remind me every morning at 7 to stretch", "stretch", "03-02 07:00", "daily"),
        ("every Friday at 9am remind me to pay", "pay", "03-06 09:00", "weekly"),
        ("remind me on the 1st of every month at 9am to pay", "pay", "04-01 09:00", "monthly"),
    ],
)
def test_a_request_is_read(said, text, at, repeat):
    assert read(said) == (text, at, repeat)


@pytest.mark.parametrize(
    "said",
    [
        "提醒我吃药",
        "明天早上提醒我吃药",
        "昨天八点提醒我吃药",
        "9999-12-31 8:00提醒我",
        "明天三点开会，提前十分钟提醒我",
        "早上八点和晚上八点提醒我吃药",
        "每两小时提醒我喝水",
        "每周一三五八点提醒我跑步",
        "remind me every other day at 8am to run",
    ],
)
def test_a_doubtful_time_is_not_guessed(said):
    assert read(said)[1] is None


@pytest.mark.parametrize(
    "said",
    [
        "妈妈提醒我明天八点吃药",
        "妈妈每年都提醒我体检",
        "他叫我明天八点到",
        "以后叫我小明",
        "谢谢你提醒我",
        "你提醒我了",
        "别提醒我了",
        "you remind me of my sister",
        "she will remind me at 6pm",
        "don't remind me",
    ],
)
def test_talk_of_reminding_is_no_request(said):
    assert cues.request(said, NOW) is None


@pytest.mark.parametrize(
    ("said", "answer", "at"),
    [
        ("明天晚上提醒我吃药", "八点", "03-03 20:00"),
        ("提醒我吃药", "半小时后", "03-02 12:30"),
        ("remind me to call mum tomorrow", "8", "03-03 08:00"),
    ],
)
def test_an_answer_supplies_the_time(said, answer, at):
    assert cues.is_only_a_time(answer, NOW)
    assert read(said, answer)[1] == at


AHEAD = [
    reminders.new(text, text, NOW.replace(day=day, hour=hour), None, ZONE, NOW)
    for text, day, hour in [("吃药", 3, 8), ("吃饭", 2, 19), ("call mum", 2, 18)]
]


@pytest.mark.parametrize(
    ("said", "chosen"),
    [
        ("取消吃药的提醒", ["吃药"]),
        ("不用提醒我吃饭了", ["吃饭"]),
        ("把吃药的提醒删掉", ["吃药"]),
        ("取消八点的提醒", ["吃药"]),
        ("明天不用提醒我了", ["吃药"]),
        ("cancel the reminder to call mum", ["call mum"]),
        ("取消所有提醒", ["吃药", "吃饭", "call mum"]),
        ("取消提醒", []),
        ("取消喝水的提醒", []),
        ("cancel the reminder to call dad", []),
        ("别取消吃药的提醒", None),
        ("吃药的提醒取消了吗", None),
        ("会议取消了，明天八点提醒我吃药", None),
        ("don't remind me!", None),
    ],
)
def test_only_what_is_named_is_cancelled(said, chosen):
    cancelling = cues.parse_cancellation(said, AHEAD, NOW)
    assert (cancelling and [each.text for each in cancelling.chosen]) == chosen
