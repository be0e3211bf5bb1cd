import subprocess
import sys
from datetime import datetime, timedelta
from itertools import islice
from time import process_time
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from kind.errors import Invalid
from kind.mind import reminders
from kind.mind.recurrence import calendars, expansion, rules
from kind.mind.recurrence.calendars import Calendar

ZONE = ZoneInfo("Asia/Shanghai")
NOW = datetime(2026, 3, 2, 12, tzinfo=ZONE)
WEEKDAYS = "BYDAY=MO,TU,WE,TH,FR"


def set_for(rrule, calendar="gregorian", first="2026-03-03T08:00", **how):
    at = datetime.fromisoformat(first)
    return reminders.new(
        "r", "x", at, None, ZONE, NOW, rrule=rrule, calendar=Calendar(calendar), **how
    )


def fired(reminder, most=4):
    """Returns its first times, less the year 2026 and the hour 08:00."""
    times = []
    while reminder.state == "set" and len(times) < most:
        said = f"{reminder.due_at.astimezone(ZONE):%Y-%m-%d %H:%M}"
        times.append(said.removeprefix("2026-").removesuffix(" 08:00"))
        reminder = reminders.passed(reminder, ZONE, reminder.due_at)
    return ", ".join(times)


@pytest.mark.parametrize(
    ("rrule", "times"),
    [
        ("FREQ=WEEKLY;BYDAY=MO,WE,FR", "03-04, 03-06, 03-09, 03-11"),
        ("rrule:freq=weekly;interval=2", "03-03, 03-17, 03-31, 04-14"),
        ("FREQ=HOURLY;INTERVAL=2", "03-03, 03-03 10:00, 03-03 12:00, 03-03 14:00"),
        ("FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=5", "03-05, 2027-03-05, 2028-03-05, 2029-03-05"),
        ("FREQ=MONTHLY;BYDAY=1MO", "04-06, 05-04, 06-01, 07-06"),
        ("FREQ=MONTHLY;BYMONTHDAY=31", "03-31, 04-30, 05-31, 06-30"),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;COUNT=2", "2027-02-28, 2028-02-29"),
        ("FREQ=DAILY;COUNT=3", "03-03, 03-04, 03-05"),
        ("FREQ=DAILY;UNTIL=20260304", "03-03, 03-04"),
        ("FREQ=DAILY;UNTIL=20260305T000000Z", "03-03, 03-04, 03-05"),
        ("FREQ=DAILY;BYHOUR=8,20;BYSECOND=0", "03-03, 03-03 20:00, 03-04, 03-04 20:00"),
    ],
)
def test_a_rule_fires_at_its_times(rrule, times):
    assert fired(set_for(rrule)) == times


def test_an_exact_rule_skips_a_short_month_and_says_so():
    reminder = set_for("FREQ=MONTHLY;BYMONTHDAY=31", exact=True)
    assert fired(reminder, 2) == "03-31, 05-31"
    assert "skipped" in reminders.timing(reminder, ZONE, "en", NOW)


@pytest.mark.parametrize(
    ("rrule", "first", "times"),
    [
        ("FREQ=YEARLY;BYMONTH=8;BYMONTHDAY=15", "2026-03-03", "09-25, 2027-09-15, 2028-10-03"),
        ("FREQ=YEARLY", "2026-09-25", "09-25, 2027-09-15, 2028-10-03"),
        ("FREQ=YEARLY;INTERVAL=2;COUNT=2", "2026-09-25", "09-25, 2028-10-03"),
        ("FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=30;COUNT=2", "2026-03-03", "2027-02-05, 2028-01-25"),
        ("FREQ=YEARLY;BYMONTH=5;BYMONTHDAY=5;COUNT=2", "2028-01-01", "2028-05-28, 2029-06-16"),
        ("FREQ=MONTHLY;BYMONTHDAY=1,15", "2026-03-03", "03-03, 03-19, 04-02"),
        ("FREQ=MONTHLY;INTERVAL=2", "2026-03-19", "03-19, 05-17, 07-14"),
    ],
)
def test_a_lunar_rule_follows_the_moon_and_passes_over_a_leap_month(rrule, first, times):
    assert fired(set_for(rrule, "lunar", f"{first}T08:00"), 3) == times


@pytest.mark.parametrize(
    ("rrule", "times"),
    [
        ("FREQ=DAILY", "09-30, 10-08, 10-09, 10-10"),
        (f"FREQ=WEEKLY;{WEEKDAYS}", "09-30, 10-08, 10-09, 10-10"),
        ("FREQ=WEEKLY;BYDAY=MO;COUNT=2", "10-12, 10-19"),
        (f"FREQ=MONTHLY;{WEEKDAYS};BYSETPOS=1;COUNT=2", "10-08, 11-02"),
    ],
)
def test_working_days_skip_a_holiday_and_keep_its_make_up_day(rrule, times):
    assert fired(set_for(rrule, "workdays", "2026-09-30T08:00")) == times


def test_a_year_that_is_not_yet_arranged_goes_by_the_law_and_says_so():
    reminder = set_for("FREQ=DAILY", "workdays", "2040-04-30T08:00")
    assert fired(reminder, 2) == "2040-04-30, 2040-05-03"
    assert "2040" in reminders.workdays_warning(reminder, ZONE, "en")
    assert reminders.workdays_warning(set_for("FREQ=DAILY", "workdays"), ZONE, "en") is None


@pytest.mark.parametrize(
    "rrule",
    [
        "FREQ=MINUTELY;INTERVAL=45;BYHOUR=9,10,11;BYDAY=TU,SA",
        "FREQ=HOURLY;INTERVAL=5",
        "FREQ=DAILY;INTERVAL=3;BYHOUR=7,19",
        "FREQ=WEEKLY;INTERVAL=3;BYDAY=MO,SU;WKST=SU",
        f"FREQ=WEEKLY;{WEEKDAYS};BYSETPOS=1",
        "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
    ],
)
def test_skipping_ahead_gives_what_walking_there_does(rrule):
    start, since = datetime.fromisoformat("2026-03-03T08:10"), datetime.fromisoformat("2027-07-07")
    found = expansion.times(rules.parse(rrule, Calendar.GREGORIAN, start), start, since)
    assert list(islice(found, 20)) == list(rrulestr(rrule, dtstart=start).xafter(since, 20))


@pytest.mark.parametrize(
    ("rrule", "calendar", "why"),
    [
        ("FREQ=SECONDLY", "gregorian", "FREQ=SECONDLY"),
        ("FREQ=MINUTELY", "gregorian", "too often"),
        ("FREQ=DAILY;BYMINUTE=1,2", "gregorian", "too often"),
        ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "gregorian", "no time ahead"),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=MO", "gregorian", "no time ahead"),
        ("FREQ=WEEKLY;BYSETPOS=2", "gregorian", "no time ahead"),
        ("FREQ=YEARLY;BYMONTH=12;BYDAY=53MO", "gregorian", "no time ahead"),
        ("FREQ=HOURLY;INTERVAL=2;BYHOUR=9", "gregorian", "no time ahead"),
        ("FREQ=MINUTELY;INTERVAL=7;BYHOUR=8;BYMINUTE=1;BYDAY=TU", "gregorian", "no time ahead"),
        ("FREQ=DAILY;UNTIL=20200101", "gregorian", "no time ahead"),
        ("FREQ=DAILY;UNTIL=00000000T000000Z", "gregorian", "UNTIL"),
        ("FREQ=DAILY;INTERVAL=0", "gregorian", "INTERVAL=0"),
        ("FREQ=DAILY;COUNT=999999999", "gregorian", "COUNT"),
        ("FREQ=DAILY;BYEASTER=0", "gregorian", "BYEASTER"),
        ("FREQ=DAILY\nEXRULE:FREQ=DAILY", "gregorian", "cannot use"),
        ("FREQ=DAILY;BYHOUR=" + "1," * 500, "gregorian", "cannot use"),
        ("every day", "gregorian", "cannot use"),
        ("FREQ=WEEKLY", "lunar", "FREQ=WEEKLY"),
        ("FREQ=MONTHLY;BYMONTHDAY=31", "lunar", "BYMONTHDAY=31"),
        ("FREQ=YEARLY;BYMONTH=10;BYMONTHDAY=1", "workdays", "no time ahead"),
        (None, "lunar", "needs an rrule"),
    ],
)
def test_an_absurd_rule_is_refused_quickly(rrule, calendar, why):
    calendars.is_workday(NOW.date())  # the import is not the rule's doing
    began = process_time()
    with pytest.raises(Invalid, match=why):
        set_for(rrule, calendar)
    assert process_time() - began < 1


@pytest.mark.parametrize(
    ("rrule", "calendar", "chinese", "english"),
    [
        (
            "FREQ=WEEKLY;BYDAY=FR,MO,WE",
            "gregorian",
            "每周一、周三、周五 08:00",
            "every Monday, Wednesday and Friday at 08:00",
        ),
        (f"FREQ=WEEKLY;{WEEKDAYS}", "gregorian", "每周一到周五 08:00", "every weekday at 08:00"),
        (
            "FREQ=WEEKLY;INTERVAL=2",
            "gregorian",
            "每2周的周二 08:00，下次是明天 08:00",
            "every 2 weeks on Tuesday at 08:00, next tomorrow at 08:00",
        ),
        (
            "FREQ=MINUTELY;INTERVAL=30;BYHOUR=8,9",
            "gregorian",
            "每30分钟（08:00-09:59 之间），下次是明天 08:00",
            "every 30 minutes within 08:00-09:59, next tomorrow at 08:00",
        ),
        (
            "FREQ=MONTHLY;BYDAY=1MO",
            "gregorian",
            "每月第1个周一 08:00",
            "on the first Monday of every month at 08:00",
        ),
        (
            "FREQ=MONTHLY;BYMONTHDAY=31",
            "gregorian",
            "每月31号 08:00",
            "on day 31 of every month at 08:00",
        ),
        (
            "FREQ=MONTHLY;BYMONTHDAY=-1",
            "gregorian",
            "每月最后一天 08:00",
            "on the last day of every month at 08:00",
        ),
        (
            "FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=5",
            "gregorian",
            "每年3月5号 08:00",
            "every year on day 5 of March at 08:00",
        ),
        (
            "FREQ=DAILY;COUNT=5",
            "gregorian",
            "每天 08:00，共 5 次，下次是明天 08:00",
            "every day at 08:00, 5 times in all, next tomorrow at 08:00",
        ),
        (
            "FREQ=DAILY;UNTIL=20260401",
            "gregorian",
            "每天 08:00，到2026年4月1日为止",
            "every day at 08:00, until 2026-04-01",
        ),
        (
            "FREQ=YEARLY",
            "lunar",
            "每年农历正月十五 08:00，下次是明天 08:00",
            "every lunar year on day 15 of month 1 at 08:00, next tomorrow at 08:00",
        ),
        ("FREQ=DAILY", "workdays", "每个工作日 08:00", "every working day in China at 08:00"),
        (
            f"FREQ=MONTHLY;{WEEKDAYS};BYSETPOS=-1",
            "workdays",
            "每月最后一个工作日 08:00",
            "on the last working day of every month in China at 08:00",
        ),
    ],
)
def test_a_repeat_is_said_in_either_language(rrule, calendar, chinese, english):
    reminder = set_for(rrule, calendar)
    assert [reminders.timing(reminder, ZONE, each, NOW) for each in ("zh", "en")] == [
        chinese,
        english,
    ]


@pytest.mark.parametrize(
    ("rrule", "start", "times"),
    [
        ("FREQ=DAILY;BYHOUR=8;BYMINUTE=0", "03-03T09:30", "03-03 09:30, 03-04 09:30"),
        ("FREQ=WEEKLY;BYDAY=MO,WE,FR", "03-03T09:00", "03-04 09:00, 03-06 09:00"),
        ("FREQ=WEEKLY;BYDAY=TU", "03-05T08:00", "03-05, 03-12"),
        ("FREQ=MONTHLY;BYDAY=1MO", "04-06T09:00", "04-06 09:00, 05-04 09:00"),
        ("FREQ=MONTHLY;BYMONTHDAY=31", "03-05T08:00", "03-05, 04-05"),
    ],
)
def test_a_moved_repeat_keeps_what_the_new_time_does_not_change(rrule, start, times):
    start = datetime.fromisoformat(f"2026-{start}")
    assert fired(reminders.restarted(set_for(rrule), start, ZONE, "en", NOW), 2) == times


def test_a_moved_count_has_only_the_times_that_were_left():
    reminder = set_for("FREQ=DAILY;COUNT=3")
    reminder = reminders.passed(reminder, ZONE, reminder.due_at)
    moved = reminders.restarted(reminder, reminder.start + timedelta(hours=25), ZONE, "en", NOW)
    assert fired(moved) == "03-04 09:00, 03-05 09:00"


def test_the_calendar_libraries_load_only_when_used():
    code = "import sys, actors.daemon; sys.exit(bool({'holidays', 'lunardate'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
