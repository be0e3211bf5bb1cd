"""The lunar calendar and China's working days. Each library is imported on first use."""

from calendar import monthrange
from datetime import date, timedelta
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

END = date(2100, 1, 1)  # of the libraries' tables
LONGEST_LUNAR_MONTH = 30


class Calendar(StrEnum):
    GREGORIAN = "gregorian"
    LUNAR = "lunar"
    WORKDAYS = "workdays"  # mainland China's, with its holidays and make-up days


class LunarDay(NamedTuple):
    year: int
    month: int
    day: int
    leap: bool


@lru_cache(maxsize=1024)
def lunar(day: date) -> LunarDay:
    from lunardate import LunarDate

    found = LunarDate.from_solar_date(day.year, day.month, day.day)
    return LunarDay(found.year, found.month, found.day, bool(found.is_leap_month))


def is_lunar_day(day: date, number: int) -> bool:
    """Whether it is that day of its lunar month. Both 30 and -1 mean the last, in any month."""
    if number == LONGEST_LUNAR_MONTH:
        number = -1
    return lunar(day).day == number if number > 0 else lunar(day - timedelta(number)).day == 1


def next_lunar(month: int | None, number: int, since: date) -> date:
    """Returns the first such lunar date on or after `since`. A named month is never a leap one."""
    for day in (since + timedelta(n) for n in range(400)):
        in_month = month is None or (lunar(day).month == month and not lunar(day).leap)
        if in_month and is_lunar_day(day, number):
            return day
    raise ValueError("no such lunar date")


def is_workday(day: date) -> bool:
    days_off, made_up = _arrangement(day.year)
    return day in made_up or (day.weekday() < 5 and day not in days_off)


def workdays_of_month(day: date) -> list[date]:
    days = (day.replace(day=n + 1) for n in range(monthrange(day.year, day.month)[1]))
    return [each for each in days if is_workday(each)]


def workdays_known(year: int) -> bool:
    """Whether the library has the year's arrangement, which is announced the autumn before."""
    return bool(_arrangement(year)[1])


@cache
def _arrangement(year: int) -> tuple[frozenset[date], frozenset[date]]:
    """Returns the days off, and the weekend days that are worked to make up for them."""
    from holidays import country_holidays

    china = country_holidays("CN", years=year)
    made_up = frozenset(day for day in china.weekend_workdays if day.year == year)
    # Until it is announced, only the days fixed by law are off: a spare alarm beats a missed one.
    off = china if made_up else country_holidays("CN", years=year, observed=False)
    return frozenset(off), made_up
