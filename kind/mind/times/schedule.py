"""Puts terms together as a first time and an RFC 5545 rule. It uses every term, or declines."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from kind.mind.recurrence.calendars import Calendar
from kind.mind.recurrence.rules import DAY_CODES
from kind.mind.times import clocks, days
from kind.mind.times.terms import (
    Clock,
    Count,
    Day,
    Every,
    Lasting,
    Length,
    Offset,
    Part,
    Role,
    Shift,
    Term,
    Zone,
)

T = TypeVar("T")

_DAY_MINUTES = 24 * 60
_FURTHEST = timedelta(days=3660)
_DAWN = 6
# A bare hour is taken for one in the small hours only if that is this near.
_STILL_UP = timedelta(hours=4)
_WITHIN_A_DAY = {"MINUTELY": 1, "HOURLY": 60}


class Doubt(Enum):
    WORDS = auto()
    AMBIGUOUS = auto()
    NO_TIME = auto()
    NO_DAY = auto()
    PASSED = auto()
    SEVERAL = auto()


class Unclear(Exception):
    def __init__(self, doubt: Doubt, *words: str) -> None:
        super().__init__(doubt, *words)
        self.doubt = doubt
        fullest = (each for each in words if not any(each in w and each != w for w in words))
        self.words = tuple(dict.fromkeys(fullest))


class Schedule(NamedTuple):
    at: datetime
    rrule: str | None = None
    calendar: Calendar = Calendar.GREGORIAN


class _Said:
    """The terms of one request, which are taken out as they are used."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._all, self.left = terms, list(terms)

    def every(self, kind: type[T], role: Role | None = None) -> list[T]:
        taken = [t for t in self.left if isinstance(t.meaning, kind) and t.role is role]
        self.left = [term for term in self.left if term not in taken]
        return list(dict.fromkeys(t.meaning for t in taken if isinstance(t.meaning, kind)))

    def one(self, kind: type[T], role: Role | None = None) -> T | None:
        found = self.every(kind, role)
        if len(found) > 1:
            raise self.unclear(kind, doubt=Doubt.AMBIGUOUS)
        return found[0] if found else None

    def has(self, kind: type) -> bool:
        return any(isinstance(term.meaning, kind) for term in self.left)

    def between_clocks(self, *kinds: type) -> bool:
        clocks = [term.start for term in self._all if isinstance(term.meaning, Clock)] or [0]
        others = (term.start for term in self._all if isinstance(term.meaning, kinds))
        return any(min(clocks) < start < max(clocks) for start in others)

    def unclear(self, *kinds: type, doubt: Doubt = Doubt.WORDS) -> Unclear:
        return Unclear(doubt, *(t.words for t in self._all if isinstance(t.meaning, kinds)))

    def finish(self) -> None:
        if self.left:
            raise Unclear(Doubt.WORDS, *(term.words for term in self.left))


def schedule(terms: Sequence[Term], now: datetime, *, waking: bool = False) -> Schedule:
    """Reads terms said at local time `now`. With `waking`, a bare hour is in the morning."""
    said = _Said(terms)
    # In the small hours "tomorrow" may be the day that has already begun.
    for term in terms if now.hour < Part.SMALL_HOURS else ():
        if term.words.startswith(("明", "后天", "tomorrow", "tmr")) and "年" not in term.words:
            raise Unclear(Doubt.AMBIGUOUS, term.words)
    try:
        found = _repeating(said, now, waking) if repeats(terms) else _once(said, now, waking)
    except (OverflowError, ValueError):  # past the end of a calendar
        raise Unclear(Doubt.WORDS, *(term.words for term in terms)) from None
    if found.at.astimezone(UTC) <= now:
        raise said.unclear(Day, Clock, Offset, Shift, doubt=Doubt.PASSED)
    if found.at - now > _FURTHEST:
        raise said.unclear(Day, Offset)
    return found


def repeats(terms: Sequence[Term]) -> bool:
    return any(
        isinstance(meaning := term.meaning, Every)
        or (isinstance(meaning, Day) and meaning.habit and term.role is None)
        or (isinstance(meaning, Lasting) and meaning.ahead)
        for term in terms
    )


def _once(said: _Said, now: datetime, waking: bool) -> Schedule:
    offset = said.one(Offset)
    # In 等下三点 the hour says how soon.
    if offset and not (offset.length.vague and offset.length.time and said.has(Clock)):
        said.finish()
        if offset.length.vague:
            raise said.unclear(Offset)
        return Schedule(moved(now, offset.length))
    day, shift, zone = _day(said), said.one(Shift), said.one(Zone)
    part, clock = said.one(Part), said.one(Clock)
    said.finish()
    if day and (not day.single or "," in day.rule):
        raise said.unclear(Day, doubt=Doubt.AMBIGUOUS)
    if shift and shift.length.vague:
        raise said.unclear(Shift)
    if clock is None:
        raise Unclear(Doubt.NO_TIME)
    there = now.astimezone(zone.zone) if zone else now
    if day and there.date() != now.date() and not day.rule:
        raise said.unclear(Day, Zone, doubt=Doubt.AMBIGUOUS)  # whose tomorrow?
    minutes = _minutes(said, clock, part, day, waking)
    if waking and minutes is None and day and day.first != now.date():
        raise said.unclear(Clock, doubt=Doubt.AMBIGUOUS)  # at three: an early flight, or a nap?
    at = _on(day, clock, minutes, there) if day else _soonest(said, clock, minutes, there)
    at = at.astimezone(now.tzinfo)
    return Schedule(moved(at, shift.length) if shift else at)


def moved(at: datetime, length: Length) -> datetime:
    return ((at + length.step).astimezone(UTC) + length.time).astimezone(at.tzinfo)


def _day(said: _Said) -> Day | None:
    """Returns the one day that the terms name, as "next week" and "on Friday" do together."""
    day, *others = said.every(Day) or (None,)
    for other in others:
        if not (
            day and other and (day := day if day[:2] == other[:2] else days.joined(day, other))
        ):
            raise said.unclear(Day, doubt=Doubt.AMBIGUOUS)
    return day


def _minutes(
    said: _Said, clock: Clock, part: Part | None, day: Day | None, waking: bool
) -> int | None:
    night = day.part if day else None
    if night is Part.NIGHT and part is Part.SMALL_HOURS:
        part = night
    # Nobody asks to be woken at six in the evening without saying so.
    usual = Part.MORNING if waking and not clock.fixed and 4 <= clock.hour < 12 else None
    try:
        return clocks.minutes(clock, part or night or usual)
    except ValueError:
        raise said.unclear(Part, Clock) from None


def _at(day: date, minutes: int, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo) + timedelta(minutes=minutes)


def _on(day: Day, clock: Clock, minutes: int | None, now: datetime) -> datetime:
    at = _at(day.first, clocks.usual(clock) if minutes is None else minutes, now)
    if day.first != now.date():
        return at
    if day.part is Part.NIGHT and at.date() > day.first and at - timedelta(days=1) > now:
        return at - timedelta(days=1)  # 今晚两点, said at one
    if at <= now and day.floating:
        return at + (days.matching(day.rule, day.end, day.calendar) - day.first)
    return at + timedelta(hours=12) if at <= now and minutes is None and at.hour < 12 else at


def _soonest(said: _Said, clock: Clock, minutes: int | None, now: datetime) -> datetime:
    """Returns the next time that the clock shows this."""
    step = timedelta(hours=12 if minutes is None else 24)
    at = _at(now.date(), clocks.usual(clock) if minutes is None else minutes, now) - 2 * step
    while at <= now:
        at += step
    if minutes is None and at.hour < _DAWN and at - now > _STILL_UP:
        raise said.unclear(Clock, doubt=Doubt.AMBIGUOUS)
    return at


def _repeating(said: _Said, now: datetime, waking: bool) -> Schedule:
    everies, named = said.every(Every), said.every(Day)
    if named and said.between_clocks(Day, Every):
        raise Unclear(Doubt.SEVERAL)  # Monday at nine and Friday at five
    if any(day.end <= now.date() for day in named):
        raise said.unclear(Every, Day)  # "every last Friday"
    if not everies and _runs_for_days(said, named):
        named, everies = [named[0]._replace(rule="")], [Every("DAILY")]
    # "Every day" adds nothing beside 每两小时, nor a bare "every" beside anything.
    everies = [e for e in everies if e != Every(None)] or everies
    everies = [e for e in everies if e != Every("DAILY")] or everies
    if len(everies) > 1:
        raise said.unclear(Every)
    every = everies[0] if everies else Every(None if named else "DAILY")
    day = _days_of(said, every, named)
    start = said.one(Day, Role.FROM) or next((d for d in named if not d.rule and d.single), None)
    if any(d is not start and not d.rule for d in named):
        raise said.unclear(Day)
    frequency, rule = _frequency(said, every, day), _excepting(said, day.rule if day else "")
    if not rule and frequency in ("WEEKLY", "MONTHLY", "YEARLY") and start is None:
        raise Unclear(Doubt.NO_DAY)
    if frequency == "DAILY" and rule and every.interval == 1:
        frequency = "WEEKLY"
    interval, part = every.interval, said.one(Part) or (start.part if start else None)
    since = _at(start.first, 0, now) if start else now
    if frequency in _WITHIN_A_DAY:
        minutes = _through_the_day(said, _WITHIN_A_DAY[frequency] * interval, part)
        if len(minutes) > 1:
            frequency, interval = "WEEKLY" if rule else "DAILY", 1
        elif rule or (start and not minutes):
            raise Unclear(Doubt.NO_TIME)
    else:
        minutes = _times_of_day(said, part, waking)
    if (rule or start) and not all(0 <= each < _DAY_MINUTES for each in minutes):
        raise said.unclear(Day, Clock, doubt=Doubt.AMBIGUOUS)  # which day is Friday's midnight on?
    calendar = day.calendar if day else Calendar.GREGORIAN
    clock_rule = _clock_rule(said, minutes)
    if minutes:
        first = _first(calendar, rule, minutes, since, now)
    else:
        first = moved(now, Length(time=timedelta(minutes=_WITHIN_A_DAY[frequency] * interval)))
    parts = (f"FREQ={frequency}", f"INTERVAL={interval}" if interval > 1 else "", rule, clock_rule)
    ending = _ending(said, first, len(minutes) if parts[:3] == ("FREQ=DAILY", "", "") else 0)
    said.finish()
    return Schedule(first, ";".join(filter(None, (*parts, ending))), calendar)


def _runs_for_days(said: _Said, named: list[Day]) -> bool:
    """Whether the one day named is only the first of several: 周三八点，连续三天."""
    lengths = [term.meaning.length for term in said.left if isinstance(term.meaning, Lasting)]
    one = len(named) == 1 and named[0].single and not (named[0].habit or "," in named[0].rule)
    return one and any(length.days % 7 for length in lengths)


def _days_of(said: _Said, every: Every, named: list[Day]) -> Day | None:
    """Returns the days that the repeat falls on, as one."""
    ruled = [day for day in named if day.rule]
    if any(not (day.floating or days.weekdays(day.rule)) for day in ruled) and not every.frequency:
        raise said.unclear(Every, Day)
    if len(ruled) < 2:
        return ruled[0] if ruled else None
    if not all(days.weekdays(day.rule) and day.calendar is Calendar.GREGORIAN for day in ruled):
        raise said.unclear(Day)
    codes = [code for code in DAY_CODES if any(code in day.rule for day in ruled)]
    return ruled[0]._replace(rule=f"BYDAY={','.join(codes)}")


def _frequency(said: _Said, every: Every, day: Day | None) -> str:
    """Returns how often it repeats, which must suit the days: 每周 goes with no date."""
    if day is None:
        if every.frequency is None:
            raise said.unclear(Every, Lasting)
        return every.frequency
    if days.weekdays(day.rule):
        suits = ["WEEKLY", "DAILY", *_WITHIN_A_DAY]
    else:
        suits = ["YEARLY" if "BYMONTH=" in day.rule else "MONTHLY"]
    if (every.frequency or suits[0]) not in suits or not (day.single or suits[0] == "WEEKLY"):
        raise said.unclear(Every, Day)
    return every.frequency or suits[0]


def _excepting(said: _Said, rule: str) -> str:
    excepted = [days.weekdays(day.rule) for day in said.every(Day, Role.EXCEPT)]
    if not excepted:
        return rule
    codes = days.weekdays(rule) if rule else DAY_CODES
    kept = [code for code in codes if not any(code in each for each in excepted)]
    if not (all(excepted) and kept):
        raise said.unclear(Day)
    return f"BYDAY={','.join(kept)}"


def _times_of_day(said: _Said, part: Part | None, waking: bool) -> list[int]:
    shift, found = said.one(Shift), []
    if shift and (shift.length.vague or shift.length.step):
        raise said.unclear(Shift)
    for clock in said.every(Clock):
        minutes = _minutes(said, clock, part, None, waking)
        found.append(clocks.usual(clock) if minutes is None else minutes)
        if found[1:] and found[-1] <= found[-2] and minutes is None:
            raise said.unclear(Clock, doubt=Doubt.AMBIGUOUS)
    if not found:
        raise Unclear(Doubt.NO_TIME)
    return [each + (shift.length.time // timedelta(minutes=1) if shift else 0) for each in found]


def _through_the_day(said: _Said, step: int, part: Part | None) -> list[int]:
    """Returns each time of "hourly from nine to five", or the one that it starts at, or none."""
    clock = said.one(Clock)
    if clock is None:
        if part:
            raise said.unclear(Part)
        return []
    first, last = (
        clocks.usual(each)
        if (minutes := _minutes(said, each, own, None, False)) is None
        else minutes
        for each, own in ((clock, part), (clock.until or clock, None))
    )
    if clock.until is None:
        return [first]
    if last <= first + step - 1:
        raise said.unclear(Clock)
    return list(range(first, last + 1, step))


def _clock_rule(said: _Said, minutes: list[int]) -> str:
    """Names several times a day. A rule can only give every hour the same minutes."""
    times = {divmod(each % _DAY_MINUTES, 60) for each in minutes}
    if len(times) < 2:
        return ""
    hours, past = (sorted(set(column)) for column in zip(*times, strict=True))
    if len(hours) * len(past) != len(times):
        raise said.unclear(Every, Clock)
    return f"BYHOUR={','.join(map(str, hours))};BYMINUTE={','.join(map(str, past))}"


def _first(
    calendar: Calendar, rule: str, minutes: list[int], since: datetime, now: datetime
) -> datetime:
    on = max(since, now).date()
    while True:
        on = days.matching(rule, on, calendar) if rule else on
        times = (_at(on, each % _DAY_MINUTES, now) for each in minutes)
        if ahead := [at for at in times if at > now]:
            return min(ahead)
        on += timedelta(days=1)


def _ending(said: _Said, first: datetime, each_day: int) -> str:
    """Returns the rule's end. `each_day` is its times a day, if it has some every day."""
    if count := said.one(Count):
        return f"COUNT={count.times}"
    if lasting := said.one(Lasting):
        if lasting.length.vague or lasting.length.time or not lasting.length.roughly:
            raise said.unclear(Lasting)
        if each_day and not lasting.length.months:
            return f"COUNT={each_day * lasting.length.days}"
        last = first + lasting.length.step - timedelta(minutes=1)
    elif until := said.one(Day, Role.UNTIL):
        last = _at(until.end, 0, first) - timedelta(minutes=1)
        if not until.single or last < first:
            raise said.unclear(Day)
    else:
        return ""
    return f"UNTIL={last:%Y%m%dT%H%M%S}"
