"""Refuses a rule that is malformed, too frequent or never matches, before it is stored."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

from config.language import Language, Phrase
from kind.errors import Invalid
from kind.mind.recurrence.calendars import Calendar
from kind.mind.recurrence.expansion import expanded
from kind.mind.recurrence.rules import BadPart, Rule, parse, read_until, split

LONGEST = 300
MIN_GAP = timedelta(minutes=5)
_PROBED = 300

NEVER = Phrase("这个重复规则以后不会再到", "that repeat has no time ahead")
_TOO_OFTEN = Phrase("太频繁了：两次提醒至少隔 5 分钟", "too often: keep times 5 minutes apart")
_BAD_PART = Phrase(
    "重复规则里的 {part} 用不了。写法如 FREQ=WEEKLY;BYDAY=MO,WE,FR",
    "cannot use {part} in this repeat. Write it like FREQ=WEEKLY;BYDAY=MO,WE,FR",
)


def checked(
    text: str, calendar: Calendar, start: datetime, zone: ZoneInfo, language: Language
) -> str:
    """Returns a rule as it is stored. Raises `Invalid` for one that is malformed or absurd."""
    try:
        if len(text) > LONGEST:
            raise BadPart(f"{text[:20]}…")
        parts = split(text.strip().upper().removeprefix("RRULE:"))
        if parts.get("UNTIL", "").endswith("Z"):
            local = read_until(parts["UNTIL"]).replace(tzinfo=UTC).astimezone(zone)
            parts["UNTIL"] = f"{local:%Y%m%dT%H%M%S}"
        stored = ";".join(f"{name}={value}" for name, value in parts.items())
        times = _probe(parse(stored, calendar, start), start)
    except BadPart as error:
        raise Invalid(_BAD_PART.say(language, part=error)) from None
    if not times:
        raise Invalid(NEVER.say(language))
    if any(later - earlier < MIN_GAP for earlier, later in pairwise(times)):
        raise Invalid(_TOO_OFTEN.say(language))
    return stored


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
        found.extend(islice(expanded(rule, late), _PROBED))
    return found


def _year_type(year: int) -> tuple[int, int]:
    """Two years have the same calendar if they begin and end on the same weekdays."""
    return date(year, 1, 1).weekday(), date(year, 12, 31).weekday()
