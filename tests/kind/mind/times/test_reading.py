from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kind.mind.times import reading
from tests.kind.judge.situations import NOW, at

READINGS = """
明天下午三点 | 03-05 15:00
明天 下午 3点半 | 03-05 15:30
明早九点一刻 | 03-05 09:15
明天三点 | 03-05 15:00
明天15:20 | 03-05 15:20
后天上午十点二十 | 03-06 10:20
大后天中午一点 | 03-07 13:00
今晚八点 | 03-04 20:00
今晚十二点 | 03-05 00:00
明天凌晨两点 | 03-05 02:00
十一点 | 03-04 11:00
八点 | 03-04 20:00
两个小时后 | 03-04 12:00
一个半小时后 | 03-04 11:30
还有半小时 | 03-04 10:30
三天后 | 03-07
周五 | 03-06
周一 | 03-09
这周一 | 03-02
下周五 | 03-13
下个星期天 | 03-15
下下礼拜二 | 03-17
上周五 | 02-27
下周三两点 | 03-11 14:00
3月5号 | 03-05
十二月二十五日 | 12-25
下个月2号 | 04-02
2号 | 04-02
2026-03-20 | 03-20
明天有一点紧张 | 03-05
tomorrow at 3pm | 03-05 15:00
3:30 p.m. tomorrow | 03-05 15:30
tomorrow at 12am | 03-05 00:00
tomorrow morning at 6 | 03-05 06:00
tomorrow at half past nine | 03-05 09:30
tonight at 8 | 03-04 20:00
the day after tomorrow | 03-06
on friday | 03-06
next friday | 03-13
friday next week | 03-13
this monday | 03-09
last friday | 02-27
march 20th | 03-20
the 5th of april | 04-05
on the 12th | 03-12
february 20 | 02-20
in two hours | 03-04 12:00
in half an hour | 03-04 10:30
in 3 days | 03-07
two days ago | 03-02
"""


@pytest.mark.parametrize("row", READINGS.strip().splitlines())
def test_days_and_times_are_read_from_when_the_owner_wrote(row):
    text, expected = row.split(" | ")
    when = reading.when(text, NOW)
    assert f"{when.day:%m-%d}" + (f" {when.clock:%H:%M}" if when.exact else "") == expected
    assert when.day.year == 2026


@pytest.mark.parametrize(
    "text",
    [
        *["有一点紧张", "一周三次", "坐2号线", "2月30号", "然后天黑了", "25点", "3/5", "三天"],
        *[
            "i may go",
            "movie night",
            "good morning",
            "at 3 companies",
            "on the 3rd floor",
            "on fridays",
        ],
    ],
)
def test_what_only_looks_like_a_date_is_left_unread(text):
    assert reading.when(text, NOW) is None


def test_a_part_of_the_day_is_not_an_exact_time():
    assert reading.when("明天下午", NOW)[:3] == (date(2026, 3, 5), time(16), False)


def test_a_morning_hour_named_at_night_is_tomorrows():
    assert reading.when("早上八点", at("03-04 23:00"))[:2] == (date(2026, 3, 5), time(8))


def test_january_named_in_december_is_next_year():
    assert reading.when("1月5号", at("12-28 10:00")).day == date(2027, 1, 5)


def test_the_nearest_of_two_days_is_read():
    text = "今天接到通知说明天面试"
    assert reading.when(text, NOW, near=text.index("面试")).day == date(2026, 3, 5)


def test_hours_from_now_count_real_time_across_a_clock_change():
    now = datetime(2026, 3, 8, 1, tzinfo=ZoneInfo("America/New_York"))
    assert reading.when("in two hours", now).clock == time(4)


PIECES = [*"一两十零半点月号年个天周后前下:-/ 0139", "9999", "in ", "at ", "pm", "may ", "hours"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_jumble_of_date_words_is_read_or_passed_over(text):
    when = reading.when(text, NOW)
    assert when is None or 0 <= when.position < len(text)
