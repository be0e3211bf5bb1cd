"""A reminder is said at the time asked for. One that repeats follows the owner's wall clock."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import partial
from typing import get_args
from zoneinfo import ZoneInfo

from config.language import Language, Phrase
from kind.errors import Invalid
from kind.mind.recurrence import calendars, checks, expansion, rules, wording
from kind.mind.recurrence.calendars import Calendar
from kind.mind.recurrence.rules import Rule
from kind.mind.text import speech
from kind.mind.text.words import fold
from kind.records import Entry, Time

LATE_AFTER = timedelta(minutes=5)
_SAME_TIME = timedelta(minutes=1)
_SMALL_HOURS_END = 4
_LONGEST_CLOCK_CHANGE = timedelta(hours=2)


class Repeat(StrEnum):
    """Short names for the commonest rules."""

    DAILY = "daily"
    WEEKDAYS = "weekdays"
    WEEKLY = "weekly"
    MONTHLY = "monthly"


class ReminderState(StrEnum):
    SET = "set"
    DONE = "done"
    CANCELLED = "cancelled"


class Reminder(Entry):
    text: str
    state: ReminderState = ReminderState.SET
    repeat: Repeat | None = None  # the short name of `rrule`, if it has one
    rrule: str | None = None
    calendar: Calendar = Calendar.GREGORIAN
    routine: bool = False  # whether Kin words it afresh each time
    zone: str | None = None  # in which `due_at` was worked out
    # The first time, as the owner's clock reads it. Repeats are counted from here, so that
    # neither a short month nor a skipped hour moves the later ones.
    wall_at: str
    due_at: Time
    created_at: Time
    fired: int = 0

    @property
    def start(self) -> datetime:
        return datetime.fromisoformat(self.wall_at)

    @property
    def rule(self) -> Rule | None:
        return rules.parse(self.rrule, self.calendar, self.start) if self.rrule else None


_ON_TIME = Phrase("到点啦：{text}", "Reminder: {text}")
_LATE = Phrase(
    "这条提醒迟到了，原定{when}：{text}", "This reminder is late. It was due {when}: {text}"
)
_NEAR_DAYS = {
    -1: Phrase("昨天", "yesterday"),
    0: Phrase("今天", "today"),
    1: Phrase("明天", "tomorrow"),
}
_DATE = Phrase("{at.year}年{at.month}月{at.day}日", "on {at:%Y-%m-%d}")
_AT = Phrase("{day} {at:%H:%M}", "{day} at {at:%H:%M}")
_NEXT = Phrase("{every}，下次是{when}", "{every}, next {when}")
_RULES = {
    Repeat.DAILY: "FREQ=DAILY",
    Repeat.WEEKDAYS: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    Repeat.WEEKLY: "FREQ=WEEKLY",
    Repeat.MONTHLY: "FREQ=MONTHLY",
}
_NEEDS_RULE = Phrase(
    "calendar 要和 rrule 一起用。只提醒一次就加上 COUNT=1",
    "calendar needs an rrule. For a single time, give it COUNT=1",
)
_ONE_RULE = Phrase("repeat 和 rrule 只能给一个", "give repeat or rrule, not both")
_SEVERAL_TIMES = Phrase(
    "这个提醒一天有好几次。先取消，再按新的时间设一个",
    "that reminder has several times a day: cancel it, and set the new times",
)
_WORKDAYS_UNKNOWN = Phrase(
    "我还不知道 {year} 年的调休安排。在 Kin 更新之前，那一年按周一到周五提醒，只跳过法定假日。",
    "I do not know China's working days for {year} yet. Until Kin is updated, that year goes by "
    "Monday to Friday, less the statutory holidays.",
)
_WARN_AHEAD = timedelta(days=31)


def new(
    reminder_id: str,
    text: str,
    at: datetime,
    repeat: Repeat | None,
    zone: ZoneInfo,
    now: datetime,
    *,
    rrule: str | None = None,
    calendar: Calendar = Calendar.GREGORIAN,
    exact: bool = False,
    language: Language = "en",
) -> Reminder:
    """Creates a reminder. A naive `at` is read as the owner's wall clock, and starts its rule.

    "The 31st of each month" falls on a shorter month's last day. RFC 5545 skips that month, and so
    does an `exact` rule.
    """
    local = at.replace(tzinfo=zone)
    if at.tzinfo and at.utcoffset() != local.utcoffset():
        local = at.astimezone(zone)
    start = local.replace(tzinfo=None)
    reminder = Reminder(
        id=reminder_id, text=text, wall_at=start.isoformat(), due_at=local, created_at=now
    )
    if repeat and rrule:
        raise Invalid(_ONE_RULE.say(language))
    if not (given := _RULES[repeat] if repeat else rrule):
        if calendar is not Calendar.GREGORIAN:
            raise Invalid(_NEEDS_RULE.say(language))
        return reminder
    stored = checks.checked(given, calendar, start, zone, language)
    if repeat or not exact:
        stored = _in_every_month(stored, calendar, start)
    reminder = reminder.replace(rrule=stored, calendar=calendar, zone=zone.key)
    if (due_at := _next(reminder, zone, now)) is None:
        raise Invalid(checks.NEVER.say(language))
    if not exact and reminder.rule and reminder.rule.count and local <= now:
        # "Five times" are five still to come, though today's hour is over.
        first = next(wall for wall, at in _rounds(reminder, zone, now) if at > now)
        reminder = reminder.replace(wall_at=first.isoformat())
    return reminder.replace(due_at=due_at, repeat=_short_name(reminder))


def restarted(
    reminder: Reminder, start: datetime, zone: ZoneInfo, language: Language, now: datetime
) -> Reminder:
    """Returns a repeat that begins again at a wall time. On one day a period, it takes that day."""
    rule = reminder.rule
    assert rule and reminder.rrule
    if len(rule.clocks) > 1 and not rule.within_a_day:
        raise Invalid(_SEVERAL_TIMES.say(language))
    dropped = {"BYMINUTE", "COUNT"} if rule.within_a_day else {"BYHOUR", "BYMINUTE", "COUNT"}
    left = [f"COUNT={_times_left(reminder, zone)}"] if rule.count else []

    def without(names: set[str]) -> Reminder:
        kept = [p for p in (reminder.rrule or "").split(";") if p.partition("=")[0] not in names]
        rrule, calendar = ";".join(kept + left), reminder.calendar
        made = partial(new, reminder.id, reminder.text, start, None, zone, now, language=language)
        return made(rrule=rrule, calendar=calendar)

    moved = without(dropped)
    first = next(expansion.times(moved.rule or rule, start, start), start)
    if on_one_day(rule) and first.date() != start.date():
        return without(dropped | {"BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS"})
    return moved


def on_one_day(rule: Rule) -> bool:
    """Whether a repeat falls on one day of each week, month or year."""
    days = len(rule.weekdays) + len(set(rule.month_days) - {-1} or rule.month_days)
    return days == 1 and len(rule.months) <= 1


def _times_left(reminder: Reminder, zone: ZoneInfo) -> int:
    return sum(at >= reminder.due_at for _, at in _rounds(reminder, zone, reminder.due_at))


def passed(reminder: Reminder, zone: ZoneInfo, now: datetime) -> Reminder:
    """Advances a reminder past its due time, and past any repeats that were missed."""
    reminder = in_zone(reminder, zone, now)
    due_at = _next(reminder, zone, max(now, reminder.due_at))
    return reminder.replace(**{"due_at": due_at} if due_at else {"state": ReminderState.DONE})


def in_zone(reminder: Reminder, zone: ZoneInfo, now: datetime) -> Reminder:
    """Moves a repeat's next time to the same wall time in a new zone, so no round comes twice."""
    rule = reminder.rule
    if rule is None or reminder.zone == zone.key:
        return reminder
    old, moved = ZoneInfo(reminder.zone or zone.key), reminder.replace(zone=zone.key)
    if rule.within_a_day and not rule.hours:  # "every two hours" keeps its pace
        shift = _wall(reminder.due_at, zone) - _wall(reminder.due_at, old)
        return moved.replace(wall_at=(reminder.start + shift).isoformat())
    due = reminder.due_at.replace(microsecond=0)  # 0.1.0 kept fractions, which rounds lack
    walls = (wall for wall, at in _rounds(reminder, old, due) if at >= due)
    due_at = next(walls, _wall(reminder.due_at, old)).replace(tzinfo=zone).astimezone(UTC)
    if due_at < now < reminder.due_at:  # that hour is over here, though it never came there
        due_at = _next(moved, zone, now) or due_at
    return moved.replace(due_at=due_at)


def reminder_text(reminder: Reminder, zone: ZoneInfo, language: Language, now: datetime) -> str:
    due_at = last_due(reminder, zone, now)
    if now - due_at > LATE_AFTER:
        return _LATE.say(language, text=reminder.text, when=moment(due_at, zone, language, now))
    return reminder.text if reminder.routine else _ON_TIME.say(language, text=reminder.text)


def workdays_warning(reminder: Reminder, zone: ZoneInfo, language: Language) -> str | None:
    """Says so if the working days of the coming month are not yet known."""
    if reminder.calendar is not Calendar.WORKDAYS:
        return None
    years = (
        (reminder.due_at + ahead).astimezone(zone).year for ahead in (timedelta(), _WARN_AHEAD)
    )
    year = next((each for each in years if not calendars.workdays_known(each)), None)
    return _WORKDAYS_UNKNOWN.say(language, year=year) if year else None


def reworded_if_late(text: str, fired_at: datetime, zone: ZoneInfo, now: datetime) -> str:
    """Rewords a reminder as late if it fired on time but its sending was delayed."""
    if now - fired_at <= LATE_AFTER:
        return text
    for language in get_args(Language):
        if text.startswith(opening := _ON_TIME.say(language, text="")):
            local = fired_at.astimezone(zone)  # by its date, since it may wait for days yet
            when = _AT.say(language, day=_DATE.say(language, at=local), at=local)
            return _LATE.say(language, when=when, text=text.removeprefix(opening))
    return text


def duplicate(reminder: Reminder, ahead: Iterable[Reminder]) -> Reminder | None:
    """Returns the same reminder, which the owner may ask for again if no answer came.

    A reply that is written again may count "in half an hour" from a message some seconds later.
    """
    for other in ahead:
        same = abs(other.due_at - reminder.due_at) < _SAME_TIME and _same_repeat(other, reminder)
        if same and fold(other.text) == fold(reminder.text) and not other.needs_review:
            return other
    return None


def from_earlier_attempt(
    reminder: Reminder, source_id: str, others: Iterable[Reminder]
) -> Reminder | None:
    """Returns the reminder that an earlier attempt at the same reply made, among `others`.

    A model that counts "in half an hour" from its second try lands later by the time between.
    """
    for other in others:
        if other.state is ReminderState.CANCELLED and other.evidence_ids[-1] == source_id:
            continue  # this very message cancelled it, to set it afresh
        apart = abs(reminder.start - other.start)
        drift = reminder.created_at - other.created_at + _SAME_TIME
        drifted = apart <= drift and speech.repeats(reminder.text, other.text)
        same = apart < _SAME_TIME or other.due_at == reminder.due_at
        if _same_repeat(other, reminder) and (same or drifted):
            return other
    return None


def moment(at: datetime, zone: ZoneInfo, language: Language, now: datetime) -> str:
    local, today = at.astimezone(zone), now.astimezone(zone)
    # In the small hours "tomorrow" may mean either day, so the date is given.
    near = _NEAR_DAYS if today.hour >= _SMALL_HOURS_END else {0: _NEAR_DAYS[0]}
    day = near.get((local.date() - today.date()).days, _DATE)
    return _AT.say(language, day=day.say(language, at=local), at=local)


def timing(reminder: Reminder, zone: ZoneInfo, language: Language, now: datetime) -> str:
    """Describes in words when the reminder fires."""
    rule, when = reminder.rule, moment(reminder.due_at, zone, language, now)
    if rule is None or rule.count == 1:
        return when
    every = wording.describe(rule, language)
    # Where the words alone leave open which day or hour is meant, the next time settles it.
    is_open = rule.interval > 1 or rule.within_a_day or rule.count
    if reminder.state is ReminderState.SET and (is_open or rule.calendar is Calendar.LUNAR):
        return _NEXT.say(language, every=every, when=when)
    return every


def last_due(reminder: Reminder, zone: ZoneInfo, now: datetime) -> datetime:
    last = reminder.due_at
    for _, at in _rounds(reminder, zone, last):
        if at > now:
            break
        last = max(last, at)
    return last


def _next(reminder: Reminder, zone: ZoneInfo, after: datetime) -> datetime | None:
    return next((at for _, at in _rounds(reminder, zone, after) if at > after), None)


def _rounds(
    reminder: Reminder, zone: ZoneInfo, around: datetime
) -> Iterator[tuple[datetime, datetime]]:
    """Yields wall times with their instants, from a little before `around`.

    A time that daylight saving skips falls an hour later, and one that it repeats comes once.
    """
    if rule := reminder.rule:
        since = _wall(around, zone) - _LONGEST_CLOCK_CHANGE
        for wall in expansion.times(rule, reminder.start, since):
            yield wall, wall.replace(tzinfo=zone).astimezone(UTC)


def _wall(at: datetime, zone: ZoneInfo) -> datetime:
    return at.astimezone(zone).replace(tzinfo=None)


def _in_every_month(rrule: str, calendar: Calendar, start: datetime) -> str:
    """Makes a rule for one late day of the month take the last day of a month that lacks it."""
    rule = rules.parse(rrule, calendar, start)
    monthly = rule.frequency is rules.MONTHLY and not rule.months
    february = rule.frequency is rules.YEARLY and rule.months == (2,)
    simple = len(rule.month_days) == len(rule.clocks) == 1 and not (rule.weekdays or rule.positions)
    late = simple and rule.month_days[0] > wording.SHORTEST_MONTH
    if not (late and (monthly or february) and calendar is Calendar.GREGORIAN):
        return rrule
    kept = [part for part in rrule.split(";") if not part.startswith("BYMONTH")]
    days = f"BYMONTHDAY={rule.month_days[0]},-1;BYSETPOS=1"
    return ";".join([*kept, f"BYMONTH=2;{days}" if february else days])


def _short_name(reminder: Reminder) -> Repeat | None:
    start, calendar = reminder.start, Calendar.GREGORIAN
    for name, rrule in _RULES.items():
        if rules.parse(_in_every_month(rrule, calendar, start), calendar, start) == reminder.rule:
            return name
    return None


def _same_repeat(one: Reminder, other: Reminder) -> bool:
    """Whether they repeat alike. A single time of day is left to the caller to compare."""

    def days(rule: Rule | None) -> Rule | None:
        return replace(rule, hours=(), minutes=()) if rule and len(rule.clocks) <= 1 else rule

    return days(one.rule) == days(other.rule)
