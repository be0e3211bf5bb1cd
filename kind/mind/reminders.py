"""A reminder is said at the time asked for. One that repeats follows the owner's wall clock."""

from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from itertools import count
from typing import get_args
from zoneinfo import ZoneInfo

from config.language import Language, Phrase
from kind.mind.text import speech
from kind.mind.text.words import fold
from kind.records import Entry, Time

LATE_AFTER = timedelta(minutes=5)
_SAME_TIME = timedelta(minutes=1)
_SMALL_HOURS_END = 4


class Repeat(StrEnum):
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
    repeat: Repeat | None = None
    # The first time, as the owner's clock reads it. Repeats are counted from here, so that
    # neither a short month nor a skipped hour moves the later ones.
    wall_at: str
    due_at: Time
    created_at: Time
    fired: int = 0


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
_WEEKDAYS = tuple(
    map(Phrase, "一二三四五六日", ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"))
)
_EVERY = {
    Repeat.DAILY: Phrase("每天", "every day"),
    Repeat.WEEKDAYS: Phrase("每周一到周五", "every weekday"),
    Repeat.WEEKLY: Phrase("每周{weekday}", "every {weekday}day"),
    Repeat.MONTHLY: Phrase("每月{at.day}号", "on day {at.day} of every month"),
}


def new(
    reminder_id: str, text: str, at: datetime, repeat: Repeat | None, zone: ZoneInfo, now: datetime
) -> Reminder:
    """Creates a reminder. A naive `at` is read as the owner's wall clock."""
    local = at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone)
    reminder = Reminder(
        id=reminder_id,
        text=text,
        repeat=repeat,
        wall_at=local.replace(tzinfo=None).isoformat(),
        due_at=local,
        created_at=now,
    )
    return reminder.replace(due_at=next(_times(reminder, zone, now))) if repeat else reminder


def passed(reminder: Reminder, zone: ZoneInfo, now: datetime) -> Reminder:
    """Advances a reminder past its due time, and past any repeats that were missed."""
    if reminder.repeat is None:
        return reminder.replace(state=ReminderState.DONE)
    # Half a day on, so that a change of zone cannot bring the same round again.
    after = max(now, last_due(reminder, zone, now) + timedelta(hours=12))
    return reminder.replace(due_at=next(_times(reminder, zone, after)))


def reminder_text(reminder: Reminder, zone: ZoneInfo, language: Language, now: datetime) -> str:
    due_at = last_due(reminder, zone, now)
    phrase = _LATE if now - due_at > LATE_AFTER else _ON_TIME
    return phrase.say(language, text=reminder.text, when=moment(due_at, zone, language, now))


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
        same = abs(other.due_at - reminder.due_at) < _SAME_TIME and other.repeat == reminder.repeat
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
        apart = abs(
            datetime.fromisoformat(reminder.wall_at) - datetime.fromisoformat(other.wall_at)
        )
        drift = reminder.created_at - other.created_at + _SAME_TIME
        drifted = apart <= drift and speech.repeats(reminder.text, other.text)
        same = apart < _SAME_TIME or other.due_at == reminder.due_at
        if other.repeat is reminder.repeat and (same or drifted):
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
    if reminder.repeat is None:
        return moment(reminder.due_at, zone, language, now)
    wall = datetime.fromisoformat(reminder.wall_at)
    weekday = _WEEKDAYS[wall.weekday()].say(language)
    every = _EVERY[reminder.repeat].say(language, weekday=weekday, at=wall)
    return _AT.say(language, day=every, at=wall)


def last_due(reminder: Reminder, zone: ZoneInfo, now: datetime) -> datetime:
    last = reminder.due_at
    if reminder.repeat:
        for at in _times(reminder, zone, last + timedelta(hours=12)):
            if at > now:
                break
            last = at
    return last


def _times(reminder: Reminder, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
    """Yields due times. One that DST skips falls an hour later; one it repeats comes once."""
    wall = datetime.fromisoformat(reminder.wall_at)
    start = max(wall.date(), after.astimezone(zone).date())
    for day in (start + timedelta(days=n) for n in count()):
        at = datetime.combine(day, wall.time(), zone).astimezone(UTC)
        if at > after and _falls_on(day, reminder.repeat, wall):
            yield at


def _falls_on(day: date, repeat: Repeat | None, first: date) -> bool:
    match repeat:
        case Repeat.WEEKDAYS:
            return day.weekday() < 5
        case Repeat.WEEKLY:
            return day.weekday() == first.weekday()
        case Repeat.MONTHLY:
            return day.day == min(first.day, monthrange(day.year, day.month)[1])
    return True
