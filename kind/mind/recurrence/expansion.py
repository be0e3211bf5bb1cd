"""Lists the times of a rule, as naive wall times."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile

from dateutil import rrule as dateutil

from kind.mind.recurrence import calendars
from kind.mind.recurrence.calendars import Calendar
from kind.mind.recurrence.rules import DAILY, HOURLY, MINUTELY, WEEKLY, YEARLY, Rule

_STEPS = {
    MINUTELY: timedelta(minutes=1),
    HOURLY: timedelta(hours=1),
    DAILY: timedelta(days=1),
    WEEKLY: timedelta(weeks=1),
}
_LUNATION_DAYS = 29.53
_WORKDAY_WITHIN = timedelta(days=2 * 366)


def times(rule: Rule, start: datetime, since: datetime) -> Iterator[datetime]:
    """Yields a checked rule's times from `since` on."""
    found = expanded(rule, start if rule.count else _skipped_ahead(rule, start, since))
    if rule.calendar is not Calendar.GREGORIAN:
        found = _on_calendar(found, rule, start, since)
    found = takewhile(lambda at: rule.until is None or at <= rule.until, found)
    return (at for at in islice(found, rule.count) if at >= since)


def expanded(rule: Rule, start: datetime) -> Iterator[datetime]:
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
    return next(at.date() for at in expanded(rule, start) if _is_lunar_date(rule, at.date()))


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
