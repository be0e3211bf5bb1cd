from datetime import timedelta

import pytest

from tests.scenarios.steps import texts


def answer(kin, said):
    before = len(texts(kin, "reply"))
    kin.chat(said)
    return "\n".join(texts(kin, "reply")[before:])


def due(kin):
    ahead = (
        each.due_at.astimezone(kin.world.settings.timezone) for each in kin.store.reminders.ahead()
    )
    return [f"{at:%m-%d %H:%M}" for at in ahead]


@pytest.mark.parametrize(
    ("said", "first", "calendar"),
    [
        ("每年农历八月十五晚上八点提醒我给家里打电话", "09-25 20:00", "lunar"),
        ("农历每月初一十五早上七点提醒我上香", "03-03 07:00", "lunar"),
        ("每个工作日早上九点提醒我打卡", "03-03 09:00", "workdays"),
        ("remind me on weekdays at 9am to clock in", "03-03 09:00", "gregorian"),
        ("今年中秋节晚上八点提醒我赏月", "09-25 20:00", "gregorian"),
    ],
)
def test_a_repeat_is_set_on_its_own_calendar(rig, said, first, calendar):
    kin = rig()
    kin.chat(said)
    assert (due(kin), kin.store.reminders.ahead()[0].calendar) == ([first], calendar)


def test_five_days_are_five_times(rig):
    kin = rig()
    kin.chat("remind me every day at 9pm for the next 5 days to take antibiotics")
    kin.live(timedelta(hours=12), days=7)
    assert (len(texts(kin, "reminder")), due(kin)) == (5, [])


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("下班后提醒我买菜", "我没看懂“下班后”"),
        ("remind me on 3/5 at 4pm to pay", "I didn't understand “3/5”"),
        ("今天早上八点提醒我吃药", "“今天 早上八点”已经过了"),
        ("每分钟提醒我喝水", "太频繁了"),
        ("明天八点提醒我：" + "买菜，" * 120, "太长"),
    ],
)
def test_what_is_not_set_is_answered_with_the_reason(rig, said, told):
    kin = rig()
    assert told in answer(kin, said)
    assert due(kin) == []


def test_a_time_may_come_in_two_answers(rig):
    kin = rig()
    kin.chat("提醒我买菜")
    kin.chat("明天")
    assert answer(kin, "下午五点") == "好，明天 17:00 提醒你：买菜"


def test_reminders_are_listed_and_moved(rig):
    kin = rig()
    assert answer(kin, "我有哪些提醒") == "现在没有设好的提醒"
    kin.chat("每天晚上十点提醒我睡觉")
    kin.chat("明天八点提醒我吃药")
    assert answer(kin, "改到九点吧") == "好，改到明天 09:00：吃药"
    assert answer(kin, "把睡觉的提醒改到十一点") == "好，改到每天 23:00：睡觉"
    assert "还是明天 09:00" in answer(kin, "把吃药的提醒改到饭后")
    assert "哪一个" in answer(kin, "把提醒改到七点")
    assert answer(kin, "我有哪些提醒") == "每天 23:00 睡觉\n明天 09:00 吃药"
    assert answer(kin, "改到周五了") == ""


def test_one_time_of_a_repeat_is_moved_alone(rig):
    kin = rig()
    kin.chat("每天晚上十点提醒我睡觉")
    kin.chat("把今晚睡觉的提醒改到十一点")
    assert due(kin) == ["03-02 23:00", "03-03 22:00"]


def test_the_one_that_has_just_gone_off_is_snoozed(rig):
    kin = rig()
    assert answer(kin, "snooze it please") == "No reminder has gone off lately"
    kin.chat("半小时后提醒我关火")
    kin.skip(minutes=30)
    assert answer(kin, "五分钟后再提醒我") == "好，今天 12:35 提醒你：关火"
    kin.skip(minutes=5)
    assert texts(kin, "reminder") == ["到点啦：关火"] * 2


def test_a_snooze_whose_hour_comes_later_keeps_its_text(rig):
    kin = rig()
    kin.chat("半小时后提醒我关火")
    kin.skip(minutes=30)
    kin.chat("明天早上再提醒我")
    assert answer(kin, "八点") == "好，明天 08:00 提醒你：关火"


@pytest.mark.parametrize(
    ("said", "at"),
    [
        ("no, 10", "03-03 10:00"),
        ("不对，是十点", "03-03 10:00"),
        ("actually Friday", "03-06 09:00"),
    ],
)
def test_a_time_is_corrected_just_after_it_is_set(rig, said, at):
    kin = rig()
    kin.chat("remind me tomorrow at 9 to pay rent")
    assert "pay rent" in answer(kin, said)
    assert due(kin) == [at]


@pytest.mark.parametrize(
    "said",
    [
        "下周别提醒我吃药了",
        "周末不用提醒我吃药",
        "这三天不用提醒我吃药",
        "周五不用提醒我吃药了",
        "don't remind me to 吃药 on weekends",
        "stop reminding me to 吃药 until Friday",
        "把吃药的提醒改到周二",
    ],
)
def test_a_change_to_some_days_of_a_repeat_is_declined(rig, said):
    kin = rig()
    kin.chat("每周一三五早上八点提醒我吃药")
    assert answer(kin, said).startswith(("还没改。重复的", "Nothing is changed"))
    assert due(kin) == ["03-04 08:00"]


def test_a_reminder_may_be_named_by_its_days(rig):
    kin = rig()
    kin.chat("每个工作日早上九点提醒我打卡")
    kin.chat("下周三八点提醒我交表")
    kin.chat("明天八点提醒我吃药")
    assert answer(kin, "取消工作日的提醒") == "好，不提醒了：打卡"
    assert answer(kin, "取消下周的提醒") == "好，不提醒了：交表"


def test_a_repeat_is_cancelled_whole_by_its_days(rig):
    kin = rig()
    kin.chat("每周六日早上九点提醒我浇花")
    assert answer(kin, "周末不用提醒我浇花了") == "好，不提醒了：浇花"


def test_a_greeting_is_set_as_a_routine(rig):
    kin = rig()
    assert answer(kin, "跟我说晚安") == ""
    assert answer(kin, "每天十点跟我说晚安") == "好，每天 22:00 跟你说晚安"
    kin.skip(hours=10)
    assert texts(kin, "reminder") == ["晚安"]


@pytest.mark.parametrize(
    ("first", "then", "asked_by"),
    [
        (
            "I have an interview on Wednesday at 10am",
            "The interview is postponed, no new date yet",
            0,
        ),
        ("明天下午三点面试", "面试提前到今天了，很顺利", 0),
        (
            "I have an interview on Wednesday at 10am",
            "The interview is on Thursday, not Wednesday",
            1,
        ),
    ],
)
def test_an_event_is_asked_about_only_when_it_has_happened(rig, first, then, asked_by):
    kin = rig()
    kin.chat(first)
    kin.skip(hours=2)
    kin.chat(then)
    kin.live(timedelta(hours=3), hours=72)
    assert texts(kin, "proactive") == []
    kin.live(timedelta(hours=1), hours=7)
    assert len(kin.messages("proactive")) == asked_by


def test_a_birthday_told_in_chat_is_remembered_on_its_day(rig):
    kin = rig()
    kin.chat("我生日是3月4号")
    kin.live(timedelta(hours=6), hours=42)
    assert texts(kin, "proactive") == []
    kin.live(timedelta(hours=1), hours=6)
    assert "就是今天" in "".join(texts(kin, "proactive"))
