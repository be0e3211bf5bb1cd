"""Parses an RFC 5545 rule. Its start and its end are naive wall times."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time
from enum import StrEnum
from functools import lru_cache

from kind.mind.recurrence import calendars
from kind.mind.recurrence.calendars import Calendar

DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
MONDAY_TO_FRIDAY = tuple((day, 0) for day in range(5))


class Frequency(StrEnum):
    MINUTELY = "MINUTELY"
    HOURLY = "HOURLY"
    DAILY = "DAILY"
    WEEKLY = "WEEKLY"
    MONTHLY = "MONTHLY"
    YEARLY = "YEARLY"


MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY, YEARLY = Frequency

# Each list of numbers: its field, and its bounds. Only those that begin at 0 may hold it.
_NUMBERS = {
    "BYMINUTE": ("minutes", 0, 59),
    "BYHOUR": ("hours", 0, 23),
    "BYMONTHDAY": ("month_days", -31, 31),
    "BYMONTH": ("months", 1, 12),
    "BYSETPOS": ("positions", -366, 366),
    "BYYEARDAY": ("year_days", -366, 366),
    "BYWEEKNO": ("weeks", -53, 53),
}
_ANY_RULE = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYHOUR", "BYMINUTE", "BYSECOND"}
_PARTS = {
    MINUTELY: {"BYDAY"},
    HOURLY: {"BYDAY"},
    DAILY: {"BYDAY", "BYMONTH", "BYMONTHDAY"},
    WEEKLY: {"BYDAY", "BYMONTH", "BYSETPOS"},
    MONTHLY: {"BYDAY", "BYMONTH", "BYMONTHDAY", "BYSETPOS"},
    YEARLY: {"BYDAY", "BYMONTH", "BYMONTHDAY", "BYSETPOS", "BYYEARDAY", "BYWEEKNO"},
}
_LUNAR_PARTS = {MONTHLY: {"BYMONTHDAY"}, YEARLY: {"BYMONTH", "BYMONTHDAY"}}
_WEEKDAY = re.compile(f"([+-]?[1-9][0-9]?)?({'|'.join(DAY_CODES)})")
_UNTIL = re.compile(r"[0-9]{8}(T[0-9]{6}Z?)?")
_MOST = 1000  # of COUNT and INTERVAL
_MOST_LUNAR_STEPS = 12
_MOST_FILTERED_TIMES = 24


class BadPart(ValueError):
    """Its argument names the part of the rule that is at fault."""


@dataclass(frozen=True)
class Rule:
    """A rule with what it takes from its start filled in, so that equal rules compare equal."""

    frequency: Frequency
    calendar: Calendar = Calendar.GREGORIAN
    interval: int = 1
    count: int | None = None
    until: datetime | None = None
    week_start: int = 0
    minutes: tuple[int, ...] = ()
    hours: tuple[int, ...] = ()
    weekdays: tuple[tuple[int, int], ...] = ()  # each with its ordinal, or 0 for every one
    month_days: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    positions: tuple[int, ...] = ()
    year_days: tuple[int, ...] = ()
    weeks: tuple[int, ...] = ()

    @property
    def within_a_day(self) -> bool:
        return self.frequency in (MINUTELY, HOURLY)

    @property
    def clocks(self) -> list[time]:
        return [time(hour, minute) for hour in self.hours for minute in self.minutes]


@lru_cache(maxsize=256)
def parse(text: str, calendar: Calendar, start: datetime) -> Rule:
    parts = split(text)
    allowed = _LUNAR_PARTS if calendar is Calendar.LUNAR else _PARTS
    if parts.get("FREQ") not in allowed:
        raise BadPart(f"FREQ={parts.get('FREQ', '')}")
    rule = Rule(Frequency(parts["FREQ"]), calendar)
    for name, value in parts.items():
        try:
            if name not in _ANY_RULE | allowed[rule.frequency]:
                raise ValueError
            rule = _with_part(rule, name, value)
        except ValueError:
            raise BadPart(f"{name}={value}") from None
    if calendar is not Calendar.GREGORIAN and not 2000 <= start.year < calendars.END.year:
        raise BadPart(start.year)
    rule = _with_defaults(rule, start)
    return _on_workdays(rule) if calendar is Calendar.WORKDAYS else rule


def split(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in filter(None, text.replace(" ", "").split(";")):
        name, _, value = part.partition("=")
        if name in parts or not re.fullmatch(r"[-+,0-9A-Z]+", value):
            raise BadPart(part)
        parts[name] = value
    return parts


def _with_part(rule: Rule, name: str, value: str) -> Rule:
    is_lunar = rule.calendar is Calendar.LUNAR
    match name:
        case "INTERVAL" if 0 < int(value) <= (_MOST_LUNAR_STEPS if is_lunar else _MOST):
            return replace(rule, interval=int(value))
        case "COUNT" if 0 < int(value) <= _MOST:
            return replace(rule, count=int(value))
        case "UNTIL":
            return replace(rule, until=read_until(value))
        case "WKST":
            return replace(rule, week_start=DAY_CODES.index(value))
        case "BYDAY":
            days = {_weekday(each, rule.frequency) for each in value.split(",")}
            return replace(rule, weekdays=tuple(sorted(days)))
        case "FREQ":
            return rule
        case "BYSECOND" if int(value) == 0:
            return rule
        case _ if name in _NUMBERS:
            field, low, high = _NUMBERS[name]
            if is_lunar and name == "BYMONTHDAY":
                low, high = -1, calendars.LONGEST_LUNAR_MONTH
            numbers = {int(each) for each in value.split(",")}
            if all(low <= each <= high and (each or not low) for each in numbers):
                ordered = tuple(sorted(numbers, key=lambda each: (each < 0, each)))
                return replace(rule, **{field: ordered})  # type: ignore[arg-type]
    raise ValueError


def _weekday(text: str, frequency: Frequency) -> tuple[int, int]:
    match = _WEEKDAY.fullmatch(text)
    if match is None or abs(int(match[1] or 0)) > {MONTHLY: 5, YEARLY: 53}.get(frequency, 0):
        raise ValueError
    return DAY_CODES.index(match[2]), int(match[1] or 0)


def read_until(value: str) -> datetime:
    """A bare date includes its whole day."""
    with suppress(ValueError):
        if _UNTIL.fullmatch(value) and value.startswith("2"):
            return datetime.fromisoformat(value[:15] if "T" in value else f"{value}T235959")
    raise BadPart(f"UNTIL={value}")


def _with_defaults(rule: Rule, start: datetime) -> Rule:
    if rule.frequency is not MINUTELY:
        rule = replace(rule, minutes=rule.minutes or (start.minute,))
    if rule.within_a_day:
        return rule
    rule = replace(rule, hours=rule.hours or (start.hour,))
    is_lunar = rule.calendar is Calendar.LUNAR
    if is_lunar and len(rule.clocks) > _MOST_FILTERED_TIMES:
        raise BadPart("BYHOUR")
    if rule.frequency is DAILY or rule.weekdays or rule.year_days or rule.weeks:
        return rule
    if rule.frequency is WEEKLY:
        return replace(rule, weekdays=((start.weekday(), 0),))
    first = calendars.lunar(start.date()) if is_lunar else start
    if rule.frequency is YEARLY and not rule.month_days:
        rule = replace(rule, months=rule.months or (first.month,))
    return replace(rule, month_days=rule.month_days or (first.day,))


def _on_workdays(rule: Rule) -> Rule:
    """Monday to Friday stands for every working day, and BYSETPOS counts those of a month."""
    every_workday = rule.weekdays == MONDAY_TO_FRIDAY
    monthly = rule.frequency is MONTHLY and rule.interval == 1 and not rule.month_days
    if rule.positions and not (every_workday and monthly and len(rule.clocks) == 1):
        raise BadPart("BYSETPOS")
    if not every_workday:
        return rule
    if rule.frequency is WEEKLY and rule.interval > 1:
        return replace(rule, weekdays=tuple((day, 0) for day in range(7)))
    daily = rule.frequency is WEEKLY or monthly
    if daily or rule.frequency is DAILY or rule.within_a_day:
        return replace(rule, frequency=DAILY if daily else rule.frequency, weekdays=())
    return rule
