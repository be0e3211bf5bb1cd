"""A birthday or an anniversary is a concern that falls due on the morning of its day, each year."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Annotated
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from pydantic import AfterValidator, StringConstraints

from config.mistakes import Mistake
from kind.mind.recurrence import calendars

_MORNING = time(9)
_LUNAR = "lunar "
_LEAP_YEAR = 2000
# What is left of the day once it has fallen due. A greeting after that would be for the wrong day.
REST_OF_DAY = timedelta(hours=24 - _MORNING.hour)


def written(month: int, day: int, *, lunar: bool = False) -> str:
    return f"{_LUNAR if lunar else ''}{month:02}-{day:02}"


def next_due(yearly: str, zone: ZoneInfo, now: datetime) -> datetime:
    """Returns the morning of its next day, which may be today."""
    day = _next_day(yearly, now.astimezone(zone).date())
    return datetime.combine(day, _MORNING, zone).astimezone(UTC)


@lru_cache(maxsize=256)  # each tick asks
def _next_day(yearly: str, today: date) -> date:
    """A date that a year lacks, such as 29 February, is kept on the day before."""
    month, day = _numbers(yearly)
    if yearly.startswith(_LUNAR):
        return calendars.next_lunar(month, day, today)
    days = (today + relativedelta(years=ahead, month=month, day=day) for ahead in (0, 1))
    return next(each for each in days if each >= today)


def _numbers(yearly: str) -> tuple[int, int]:
    month, day = yearly.removeprefix(_LUNAR).split("-")
    return int(month), int(day)


def _exists(yearly: str) -> str:
    month, day = _numbers(yearly)
    if not yearly.startswith(_LUNAR):
        try:
            date(_LEAP_YEAR, month, day)
        except ValueError:
            raise Mistake("no such date", zh="没有这个日期") from None
    elif not (1 <= month <= 12 and 1 <= day <= calendars.LONGEST_LUNAR_MONTH):
        raise Mistake("no such lunar date", zh="农历没有这一天")
    return yearly


Yearly = Annotated[
    str, StringConstraints(pattern=r"^(lunar )?[0-9]{2}-[0-9]{2}$"), AfterValidator(_exists)
]
