from datetime import datetime, timedelta

import pytest

from kind.cli import times
from kind.client import Invalid

NOW = datetime.fromisoformat("2026-03-02T12:00+08:00")


@pytest.mark.parametrize("text", ["90m", "1h30m", "1.5 hours", "1 h 30 min", "一个半小时"])
def test_a_duration_is_typed_or_spoken(text):
    assert times.duration(text) == timedelta(minutes=90)


@pytest.mark.parametrize("text", ["8:00", "2026-03-03T08:00", "tomorrow at 8am", "明天早上八点"])
def test_a_moment_is_typed_or_spoken(text):
    assert times.moment(text, NOW).isoformat() == "2026-03-03T08:00:00+08:00"


@pytest.mark.parametrize("text", ["tomorrow", "8am after Easter", "every day at 8am", "25:00"])
def test_a_moment_that_is_not_wholly_understood_is_refused(text):
    with pytest.raises(Invalid, match="is not a time"):
        times.moment(text, NOW)
