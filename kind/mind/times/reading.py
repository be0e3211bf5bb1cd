"""Takes the time from a passing remark, or the periods from a query, and ignores the rest."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, TypeVar

from kind.mind.times import clocks, days, lengths
from kind.mind.times.scan import matches, scan, without
from kind.mind.times.terms import Clock, Day, Nonsense, Offset, Part, Term, Today

T = TypeVar("T")
_HALF_DAY = 12 * 60


class When(NamedTuple):
    day: date
    clock: time | None = None
    # False where only a part of the day is named. The clock is then a late start within it.
    exact: bool = False
    # Where in the text the day was named, or else the time.
    position: int = 0


class Days(NamedTuple):
    first: date
    end: date  # the day after the last


def when(text: str, now: datetime, near: int = 0, otherwise: date | None = None) -> When | None:
    """Returns the day and time named nearest to `near`. A time alone falls on `otherwise`."""
    today = now.date()
    found = scan(text, today)
    terms = [term for term in found if _is_one_time(term)]
    terms.sort(key=lambda term: max(term.start - near, near - term.end))
    day, clock, offset = _first(terms, Day), _first(terms, Clock), _first(terms, Offset)
    named = next((t for kind in (Day, Clock, Offset, Part) for t in _of(terms, kind)), None)
    # "Movie night" is no date, but "in the morning" is.
    if named is None or (
        isinstance(named.meaning, Part) and named.words.isascii() and "in the " not in text
    ):
        return None
    if not (day or offset) and (len(terms) < len(found) or _of(terms, Nonsense)):
        return None  # 下个月晚上八点 is not tonight
    if offset and not (day or clock):
        then = (now.astimezone(UTC) + offset.length.roughly).astimezone(now.tzinfo)
        exact = bool(offset.length.time)
        return When(then.date(), then.time() if exact else None, exact, named.start)
    part = _first(terms, Part) or (day.part if day else None)
    on = day.end - timedelta(days=1) if day else otherwise or today  # a weekend ends on Sunday
    minutes = 60 * part if part else None
    if clock:
        minutes = None
        with suppress(ValueError):
            minutes = clocks.minutes(clock, part)
        if minutes is None:
            minutes = 60 * clock.hour + clock.minute if clock.fixed else clocks.usual(clock)
            # Of 08:00 and 20:00 today, the one that is still to come.
            passed = minutes < 60 * now.hour + now.minute < minutes + _HALF_DAY < 2 * _HALF_DAY
            if passed and on == today and not clock.fixed and (not day or now.hour >= 12):
                minutes += _HALF_DAY
    if minutes is None:
        return When(on, position=named.start)
    if not day and on == today and now.hour >= Part.NIGHT and minutes < _HALF_DAY:
        on += timedelta(days=1)  # 早上八点, said at night
    at = datetime.combine(on, time()) + timedelta(minutes=minutes)
    return When(at.date(), at.time(), bool(clock), named.start)


def periods(text: str, today: date) -> tuple[list[Days], str]:
    """Returns the periods that a query looks back on, and the text without them."""
    found = {
        term: Days(day.first, day.end)
        for term in matches(text, (*lengths.AGO, *days.PERIODS), Today(today, back=True))
        if isinstance(day := term.meaning, Day) and day.first.year >= 1900
        # What was said about tomorrow was not said tomorrow.
        if day.first <= today or str(day.first.year) in term.words
    }
    return list(dict.fromkeys(found.values())), without(text, found)


def _is_one_time(term: Term) -> bool:
    day = term.meaning
    if not isinstance(day, Day):
        return True
    short = (day.end - day.first).days <= 2 and day.first.year < 3000
    return short and not (day.habit or day.festival)  # 国庆 may mean any day of the holiday


def _of(terms: Sequence[Term], kind: type) -> list[Term]:
    return [term for term in terms if isinstance(term.meaning, kind)]


def _first(terms: Sequence[Term], kind: type[T]) -> T | None:
    return next((term.meaning for term in terms if isinstance(term.meaning, kind)), None)
