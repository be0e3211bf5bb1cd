from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from kind.mind import reminders
from kind.mind.reminders import Repeat

YORK = ZoneInfo("America/New_York")
NOW = datetime(2026, 1, 1, tzinfo=YORK)


def set_for(first, repeat, now=NOW, text="pills"):
    return reminders.new("r", text, datetime.fromisoformat(first), repeat, YORK, now)


@pytest.mark.parametrize(
    ("repeat", "first", "times"),
    [
        (Repeat.DAILY, "2026-03-07T08:00", ["03-07 08:00", "03-08 08:00", "03-09 08:00"]),
        (Repeat.DAILY, "2026-03-07T02:30", ["03-07 02:30", "03-08 03:30", "03-09 02:30"]),
        (Repeat.DAILY, "2026-10-31T01:30", ["10-31 01:30", "11-01 01:30", "11-02 01:30"]),
        (Repeat.WEEKDAYS, "2026-03-06T07:00", ["03-06 07:00", "03-09 07:00", "03-10 07:00"]),
        (Repeat.WEEKDAYS, "2026-03-07T07:00", ["03-09 07:00"]),
        (Repeat.WEEKLY, "2026-03-03T09:00", ["03-03 09:00", "03-10 09:00", "03-17 09:00"]),
        (Repeat.MONTHLY, "2026-01-31T09:00", ["01-31 09:00", "02-28 09:00", "03-31 09:00"]),
    ],
)
def test_repeats_follow_the_wall_clock(repeat, first, times):
    reminder = set_for(first, repeat)
    for expected in times:
        assert f"{reminder.due_at.astimezone(YORK):%m-%d %H:%M}" == expected
        reminder = reminders.passed(reminder, YORK, reminder.due_at)


def test_a_move_to_the_west_does_not_repeat_the_days_reminder():
    reminder, west = set_for("2026-03-03T08:00", Repeat.DAILY), ZoneInfo("America/Los_Angeles")
    after = reminders.passed(reminder, west, reminder.due_at)
    assert after.due_at == datetime(2026, 3, 4, 8, tzinfo=west)


def test_after_a_long_sleep_only_the_latest_time_counts():
    reminder = set_for("2026-03-03T08:00", Repeat.DAILY)
    on_time = datetime(2026, 3, 9, 8, 1, tzinfo=YORK)
    assert reminders.reminder_text(reminder, YORK, "en", on_time) == "Reminder: pills"
    late = reminders.reminder_text(reminder, YORK, "en", on_time + timedelta(hours=3))
    assert late == "This reminder is late. It was due today at 08:00: pills"


def test_a_second_try_finds_the_first_but_another_time_does_not():
    first = set_for("2026-01-01T00:30", None)
    later = NOW + timedelta(minutes=10)
    assert (
        reminders.from_earlier_attempt(
            set_for("2026-01-01T00:30", None, later, "medicine"), "src", [first]
        )
        == first
    )
    assert (
        reminders.from_earlier_attempt(set_for("2026-01-01T00:40", None, later), "src", [first])
        == first
    )
    assert (
        reminders.from_earlier_attempt(
            set_for("2026-01-01T00:40", None, later, "the oven"), "src", [first]
        )
        is None
    )
    assert (
        reminders.from_earlier_attempt(set_for("2026-01-01T12:30", None, later), "src", [first])
        is None
    )


def test_in_the_small_hours_tomorrow_is_given_as_a_date():
    reminder = set_for("2026-01-02T08:00", None)
    assert reminders.timing(reminder, YORK, "en", NOW) == "on 2026-01-02 at 08:00"
