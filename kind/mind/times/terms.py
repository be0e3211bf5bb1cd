"""What the words of time can mean."""

import re
from collections.abc import Callable
from datetime import date, timedelta, tzinfo
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from kind.mind.recurrence.calendars import Calendar

Match = re.Match[str]


class Part(IntEnum):
    """A part of the day, by the latest hour at which something in it usually starts."""

    SMALL_HOURS = 4
    MORNING = 9
    FORENOON = 10
    NOON = 12
    AFTERNOON = 16
    DUSK = 18
    NIGHT = 20


class Day(NamedTuple):
    """A day, or a longer period."""

    first: date
    end: date  # the day after the last
    rule: str = ""  # what picks it out again, in RFC 5545: BYDAY=FR
    floating: bool = False  # just "Friday" or "the 5th", so other words may say which
    habit: bool = False  # "on Fridays", 工作日
    calendar: Calendar = Calendar.GREGORIAN
    festival: bool = False
    part: Part | None = None  # "tonight"

    @property
    def single(self) -> bool:
        return (self.end - self.first).days == 1


class Clock(NamedTuple):
    hour: int
    minute: int = 0  # negative in "ten to five"
    fixed: bool = False  # am or pm was stated, or the 24-hour clock used
    part: Part | None = None
    until: "Clock | None" = None


class Length(NamedTuple):
    """A length of time. Days and months follow the calendar, and `time` is real time."""

    months: int = 0
    days: int = 0
    time: timedelta = timedelta()
    vague: bool = False  # "a few days"

    @property
    def step(self) -> relativedelta:
        return relativedelta(months=self.months, days=self.days)

    @property
    def roughly(self) -> timedelta:
        return timedelta(days=30 * self.months + self.days) + self.time

    def times(self, sign: int) -> "Length":
        return Length(sign * self.months, sign * self.days, sign * self.time, self.vague)


class Offset(NamedTuple):
    """Counted from now: "in an hour"."""

    length: Length


class Shift(NamedTuple):
    """Counted from another time: 提前半小时."""

    length: Length


class Lasting(NamedTuple):
    length: Length
    ahead: bool = False  # "for the next five days", which cannot be how long an errand takes


class Every(NamedTuple):
    frequency: str | None  # RFC 5545's FREQ. None where the day that follows decides
    interval: int = 1


class Count(NamedTuple):
    times: int


class Zone(NamedTuple):
    zone: tzinfo


class Nonsense(NamedTuple):
    """Has the form of a time, but is none: 2月30号."""


Meaning = Day | Clock | Part | Offset | Shift | Lasting | Every | Count | Zone | Nonsense


class Role(Enum):
    FROM = auto()
    UNTIL = auto()
    EXCEPT = auto()


class Term(NamedTuple):
    start: int
    end: int
    words: str
    meaning: Meaning
    role: Role | None = None


class Today(NamedTuple):
    day: date
    back: bool = False  # a query looks back, so its "March" is the last one that began


# A pattern, and what a match means. The function raises ValueError if there is no such time.
Form = tuple[str, Callable[[Match, Today], Meaning]]


def en(pattern: str) -> str:
    r"""Matches whole words only. Not \b, which finds no boundary in 在3pm."""
    return f"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])"


def unnamed(pattern: str) -> str:
    """Drops the names of a pattern's groups, so that it can stand twice in another."""
    return re.sub(r"\?P<\w+>", "?:", pattern)


def always(meaning: Meaning) -> Callable[[Match, Today], Meaning]:
    return lambda match, today: meaning
