import pytest

from kind.judge.rules import reminder_changes as changes
from kind.mind import reminders
from kind.mind.times.schedule import Unclear
from tests.kind.judge.rules.test_reminders import NOW, ZONE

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
    cancelling = changes.parse_cancellation(said, AHEAD, NOW)
    assert (cancelling and [each.text for each in cancelling.chosen]) == chosen


@pytest.mark.parametrize(
    "said", ["我有哪些提醒", "看看我的提醒", "What reminders do I have?", "list my reminders"]
)
def test_a_list_is_asked_for(said):
    assert changes.is_listing(said)


@pytest.mark.parametrize("said", ["谢谢你的提醒", "八点提醒我看看邮件", "I hate reminders"])
def test_other_talk_of_reminders_asks_for_no_list(said):
    assert not changes.is_listing(said)


@pytest.mark.parametrize(
    ("said", "chosen", "at"),
    [
        ("把吃药的提醒改到九点", "吃药", "03-03 09:00"),
        ("吃饭的提醒改到八点吧", "吃饭", "03-02 20:00"),
        ("把吃药的提醒改到周五", "吃药", "03-06 08:00"),
        ("吃药提醒推迟半小时", "吃药", "03-03 08:30"),
        ("把吃饭的提醒提前十分钟", "吃饭", "03-02 18:50"),
        ("move the reminder to call mum to tomorrow at 7pm", "call mum", "03-03 19:00"),
        ("push my call mum reminder back an hour", "call mum", "03-02 19:00"),
        ("change the 6pm reminder to 6:30", "call mum", "03-02 18:30"),
        ("把吃药的提醒改到下班后", "吃药", None),
        ("把吃药的提醒改到后天晚上", "吃药", None),
        ("把吃饭的提醒提前两天", "吃饭", None),
    ],
)
def test_a_move_keeps_what_it_does_not_name(said, chosen, at):
    move = changes.parse_move(said, NOW)
    [reminder] = changes.choose(move.name, AHEAD, NOW).chosen
    assert reminder.text == chosen
    if at:
        assert f"{changes.new_time(move, reminder.due_at, NOW)[0]:%m-%d %H:%M}" == at
    else:
        with pytest.raises(Unclear):
            changes.new_time(move, reminder.due_at, NOW)


@pytest.mark.parametrize("said", ["面试改到周五了", "make it snappy", "提前半小时提醒我出门"])
def test_other_changes_move_no_reminder(said):
    assert changes.parse_move(said, NOW) is None


@pytest.mark.parametrize(
    ("said", "at"),
    [
        ("snooze", "12:10"),
        ("Snooze for 20 minutes", "12:20"),
        ("snooze until 3pm", "15:00"),
        ("remind me again in an hour", "13:00"),
        ("半小时后再提醒我", "12:30"),
        ("过会儿再提醒我吧", "12:10"),
        ("再过五分钟叫我", "12:05"),
        ("半小时后再提醒我关火", None),
        ("remind me again tomorrow at 9 to pay", None),
    ],
)
def test_a_snooze_is_read(said, at):
    until = changes.parse_snooze(said, NOW)
    assert (until and f"{until:%H:%M}") == at
