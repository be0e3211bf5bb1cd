"""Reads and checks an RFC 5545 rule, and lists its times. All times here are naive wall times."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

from dateutil import rrule as dateutil

from config.language import Language, Phrase
from kind.errors import Invalid
from kind.mind.recurrence import calendars
from kind.mind.recurrence.calendars import Calendar

LONGEST = 300
MIN_GAP = timedelta(minutes=5)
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

_STEPS = {
    MINUTELY: timedelta(minutes=1),
    HOURLY: timedelta(hours=1),
    DAILY: timedelta(days=1),
    WEEKLY: timedelta(weeks=1),
}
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
_PROBED = 300
_LUNATION_DAYS = 29.53
_WORKDAY_WITHIN = timedelta(days=2 * 366)

NEVER = Phrase("这个重复规则以后不会再到", "that repeat has no time ahead")
_TOO_OFTEN = Phrase("太频繁了：两次提醒至少隔 5 分钟", "too often: keep times 5 minutes apart")
_BAD_PART = Phrase(
    "重复规则里的 {part} 用不了。写法如 FREQ=WEEKLY;BYDAY=MO,WE,FR",
    "cannot use {part} in this repeat. Write it like FREQ=WEEKLY;BYDAY=MO,WE,FR",
)


class _BadPart(ValueError):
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


def checked(
    text: str, calendar: Calendar, start: datetime, zone: ZoneInfo, language: Language
) -> str:
    """Returns a rule as it is stored. Raises `Invalid` for one that is malformed or absurd."""
    try:
        if len(text) > LONGEST:
            raise _BadPart(f"{text[:20]}…")
        parts = _parts(text.strip().upper().removeprefix("RRULE:"))
        if parts.get("UNTIL", "").endswith("Z"):
            local = _until(parts["UNTIL"]).replace(tzinfo=UTC).astimezone(zone)
            parts["UNTIL"] = f"{local:%Y%m%dT%H%M%S}"
        stored = ";".join(f"{name}={value}" for name, value in parts.items())
        times = _probe(parse(stored, calendar, start), start)
    except _BadPart as error:
        raise Invalid(_BAD_PART.say(language, part=error)) from None
    if not times:
        raise Invalid(NEVER.say(language))
    if any(later - earlier < MIN_GAP for earlier, later in pairwise(times)):
        raise Invalid(_TOO_OFTEN.say(language))
    return stored


@lru_cache(maxsize=256)
def parse(text: str, calendar: Calendar, start: datetime) -> Rule:
    parts = _parts(text)
    allowed = _LUNAR_PARTS if calendar is Calendar.LUNAR else _PARTS
    if parts.get("FREQ") not in allowed:
        raise _BadPart(f"FREQ={parts.get('FREQ', '')}")
    rule = Rule(Frequency(parts["FREQ"]), calendar)
    for name, value in parts.items():
        try:
            if name not in _ANY_RULE | allowed[rule.frequency]:
                raise ValueError
            rule = _with_part(rule, name, value)
        except ValueError:
            raise _BadPart(f"{name}={value}") from None
    if calendar is not Calendar.GREGORIAN and not 2000 <= start.year < calendars.END.year:
        raise _BadPart(start.year)
    rule = _with_defaults(rule, start)
    return _on_workdays(rule) if calendar is Calendar.WORKDAYS else rule


def times(rule: Rule, start: datetime, since: datetime) -> Iterator[datetime]:
    """Yields a checked rule's times from `since` on."""
    found = _expanded(rule, start if rule.count else _skipped_ahead(rule, start, since))
    if rule.calendar is not Calendar.GREGORIAN:
        found = _on_calendar(found, rule, start, since)
    found = takewhile(lambda at: rule.until is None or at <= rule.until, found)
    return (at for at in islice(found, rule.count) if at >= since)


def _parts(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in filter(None, text.replace(" ", "").split(";")):
        name, _, value = part.partition("=")
        if name in parts or not re.fullmatch(r"[-+,0-9A-Z]+", value):
            raise _BadPart(part)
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
            return replace(rule, until=_until(value))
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


def _until(value: str) -> datetime:
    """A bare date includes its whole day."""
    with suppress(ValueError):
        if _UNTIL.fullmatch(value) and value.startswith("2"):
            return datetime.fromisoformat(value[:15] if "T" in value else f"{value}T235959")
    raise _BadPart(f"UNTIL={value}")


def _with_defaults(rule: Rule, start: datetime) -> Rule:
    if rule.frequency is not MINUTELY:
        rule = replace(rule, minutes=rule.minutes or (start.minute,))
    if rule.within_a_day:
        return rule
    rule = replace(rule, hours=rule.hours or (start.hour,))
    is_lunar = rule.calendar is Calendar.LUNAR
    if is_lunar and len(rule.clocks) > _MOST_FILTERED_TIMES:
        raise _BadPart("BYHOUR")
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
        raise _BadPart("BYSETPOS")
    if not every_workday:
        return rule
    if rule.frequency is WEEKLY and rule.interval > 1:
        return replace(rule, weekdays=tuple((day, 0) for day in range(7)))
    daily = rule.frequency is WEEKLY or monthly
    if daily or rule.frequency is DAILY or rule.within_a_day:
        return replace(rule, frequency=DAILY if daily else rule.frequency, weekdays=())
    return rule


def _expanded(rule: Rule, start: datetime) -> Iterator[datetime]:
    """Runs dateutil. It knows one calendar, so for the others it lists the days to choose from."""
    if rule.calendar is Calendar.LUNAR:
        rule = Rule(DAILY, hours=rule.hours, minutes=rule.minutes)
    return iter(
        dateutil.rrule(
            getattr(dateutil, rule.frequency),
            start,
            rule.interval,
            rule.week_start,
            bysetpos=None if rule.calendar is Calendar.WORKDAYS else rule.positions or None,
            bymonth=rule.months or None,
            bymonthday=rule.month_days or None,
            byyearday=rule.year_days or None,
            byweekno=rule.weeks or None,
            byweekday=[dateutil.weekday(day, nth or None) for day, nth in rule.weekdays] or None,
            byhour=rule.hours or None,
            byminute=rule.minutes or None,
        )
    )


def _skipped_ahead(rule: Rule, start: datetime, since: datetime) -> datetime:
    """Moves the start on by whole intervals, since dateutil walks every step from there."""
    if rule.calendar is Calendar.LUNAR:
        step = _STEPS[DAILY]
    elif rule.frequency in _STEPS:
        step = _STEPS[rule.frequency] * rule.interval
    else:
        return start
    return start + step * max((since - start) // step - 1, 0)


def _on_calendar(
    candidates: Iterator[datetime], rule: Rule, start: datetime, since: datetime
) -> Iterator[datetime]:
    is_lunar, last = rule.calendar is Calendar.LUNAR, max(start, since)
    first: date | None = None
    for at in candidates:
        day = at.date()
        if day >= calendars.END or (not is_lunar and at - last > _WORKDAY_WITHIN):
            return
        if is_lunar and _is_lunar_date(rule, day):
            first = first or _first_lunar_date(rule, start)
            if _lunar_steps(rule, first, day) % rule.interval == 0:
                yield at
        elif not is_lunar and _is_chosen_workday(rule, day):
            last = max(last, at)
            yield at


def _is_lunar_date(rule: Rule, day: date) -> bool:
    lunar = calendars.lunar(day)
    in_month = not rule.months or (lunar.month in rule.months and not lunar.leap)
    return in_month and any(calendars.is_lunar_day(day, each) for each in rule.month_days)


def _first_lunar_date(rule: Rule, start: datetime) -> date:
    return next(at.date() for at in _expanded(rule, start) if _is_lunar_date(rule, at.date()))


def _lunar_steps(rule: Rule, first: date, day: date) -> int:
    """Returns how many lunar years or months `day` is after `first`."""
    then, now = calendars.lunar(first), calendars.lunar(day)
    if rule.frequency is YEARLY:
        return now.year - then.year
    return round(((day - first).days - now.day + then.day) / _LUNATION_DAYS)


def _is_chosen_workday(rule: Rule, day: date) -> bool:
    if not (calendars.is_workday(day) and rule.positions):
        return calendars.is_workday(day)
    month = calendars.workdays_of_month(day)
    place = month.index(day)
    return place + 1 in rule.positions or place - len(month) in rule.positions


def _probe(rule: Rule, start: datetime) -> list[datetime]:
    """Returns a rule's first times, on a like calendar just before the year 10000.

    dateutil looks for a match until that year, which takes minutes if there is none. From here
    it has 12 to 40 years to search, or five weeks for a rule that repeats within the day.
    """
    if rule.within_a_day:
        late = start + timedelta(weeks=(date.max - start.date()).days // 7 - 5)
    else:
        like = (year for year in range(9960, 9988) if _year_type(year) == _year_type(start.year))
        late = start.replace(year=next(like))
    found: list[datetime] = []
    # dateutil raises these for a rule that cannot match, and on stepping past the last year.
    with suppress(ValueError, IndexError, OverflowError):
        found.extend(islice(_expanded(rule, late), _PROBED))
    return found


def _year_type(year: int) -> tuple[int, int]:
    """Two years have the same calendar if they begin and end on the same weekdays."""
    return date(year, 1, 1).weekday(), date(year, 12, 31).weekday()
