from datetime import timedelta

import pytest

from kind.mind.affect import rhythm
from kind.mind.affect.rhythm import StatedPhase
from tests.kind.judge.situations import NOW, SETTINGS, at


def days(count, hours=(8, 12, 15, 19, 22)):
    return [at(f"03-{day:02} {hour:02}:00") for day in range(1, count + 1) for hour in hours]


def test_gaps_of_up_to_half_an_hour_make_one_window():
    times = [NOW + timedelta(minutes=n) for n in (61, 0, 30)]
    assert rhythm.read(times, None, SETTINGS, NOW).windows == 2


@pytest.mark.parametrize("times", [[], days(2), days(4, hours=[9])])
def test_too_few_days_or_windows_give_no_bedtime(times):
    found = rhythm.read(times, None, SETTINGS, at("03-06 03:00"))
    assert (found.status, found.phase, found.bedtime) == ("forming", "awake", None)


@pytest.mark.parametrize(
    ("times", "rest"),
    [
        (days(5), ("23:00", "08:00")),
        ([*days(5), at("03-03 03:00")], ("23:00", "08:00")),
        (days(5, hours=(0, 3, 6, 15, 18, 21)), ("07:00", "15:00")),
        (days(5, hours=[20]), ("23:00", "08:00")),
        (days(5, hours=range(0, 24, 3)), (None, None)),
    ],
    ids=["usual", "one late night", "night shift", "evenings only", "no lull"],
)
def test_rest_is_the_longest_lull(times, rest):
    found = rhythm.read(times, None, SETTINGS, at("03-06 12:00"))
    assert (found.status, found.bedtime, found.wake_time) == ("formed", *rest)


def test_the_phases_follow_the_day():
    phases = [
        rhythm.read(days(5), None, SETTINGS, at(f"03-06 {hour:02}:10")).phase
        for hour in (3, 8, 12, 21, 22)
    ]
    assert phases == ["resting", "recovering", "awake", "settling", "drowsy"]


def test_a_message_in_the_night_rouses_for_a_while():
    times = [*days(5), at("03-06 03:00")]
    clocks = ("03:10", "03:50", "04:30")
    phases = [rhythm.read(times, None, SETTINGS, at(f"03-06 {each}")).phase for each in clocks]
    assert phases == ["roused", "recovering", "resting"]


def test_a_stated_phase_stands_until_it_runs_out():
    stated = StatedPhase(id="phase", phase="drowsy", until=at("03-04 12:00"))
    assert rhythm.read([], stated, SETTINGS, NOW).phase == "drowsy"
    assert rhythm.read([], stated, SETTINGS, stated.until).phase == "awake"
