"""Reads the day and time that a few words name, in Chinese or English.

It takes plain text (lower case, narrow, simplified) and the owner's local time when they wrote.
Forms that could mean two days, such as 3/5, are left unread.
"""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Match = re.Match[str]


class When(NamedTuple):
    day: date
    clock: time | None = None
    # False where only a part of the day is named. The clock is then a late start within it.
    exact: bool = False
    # Where in the text the day was named, or else the time.
    position: int = 0


def _numbered(words: str, first: int) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), first)}


_DIGITS = _numbered("零 一 二 三 四 五 六 七 八 九", 0) | {"两": 2}
_NUMBERS = _numbered("one two three four five six seven eight nine ten eleven twelve", 1)
_COUNTS = _NUMBERS | {"a": 1, "an": 1, "a couple of": 2, "a few": 3}
_MONTHS = _numbered("jan feb mar apr may jun jul aug sep oct nov dec", 1)
_WEEKDAYS = _numbered("mon tue wed thu fri sat sun", 0) | _numbered("一 二 三 四 五 六 日", 0)
_WEEKDAYS |= {"天": 6, "末": 6, "wee": 6}  # a weekend is over on its Sunday
_WEEKS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_WEEKS |= {"last": -1, "this": 0, "next": 1}
_YEARS = {"去": -1, "今": 0, "明": 1}
_FRACTIONS = {"半": 30, "half past ": 30, "一刻": 15, "三刻": 45}
_NEAR_DAYS = {
    "大前天": -3,
    "前天|day before yesterday": -2,
    "昨[天日晚]|yesterday|last night": -1,
    "今[天日晚早夜]|today|tonight|this (?:morning|afternoon|evening)": 0,
    "明[天日晚早儿]|(?<!after )(?:tomorrow|tmrw?)": 1,
    "(?<![大然以之最])后天|day after tomorrow": 2,
    "大后天": 3,
}
# Each part of the day, by the latest hour at which something in it usually starts.
_PARTS = {
    "凌晨|半夜": 4,
    "早上|早晨|清晨|一早|(?<=[今明])早": 9,
    "上午|(?<!good )morning": 10,
    "中午|(?<![a-z])(?:noon|lunchtime)": 12,
    "下午|(?<!good )afternoon": 16,
    "傍晚": 18,
    "晚上|夜里|(?<=[今明昨])[晚夜]|(?<!good )(?:evening|(?<![a-z])(?:to)?night)(?!s)": 20,
}
_UNIT_MINUTES = {"分": 1, "min": 1, "小时": 60, "钟头": 60, "h": 60, "天": 1440, "day": 1440}
_UNIT_MINUTES |= dict.fromkeys(("周", "星期", "礼拜", "week"), 7 * 1440)
_SMALL_HOURS_END = 4

_N = r"(?:(?<!\d)\d{1,2}(?!\d)|[一二两三四五]?十[一二三四五六七八九]?|零?[零一二两三四五六七八九])"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_HOUR = rf"(?P<hour>\d{{1,2}}|{'|'.join(_NUMBERS)})"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_ZH_UNIT = "个?(?P<half>半)?个?(?P<unit>分|小时|钟头|天|周|星期|礼拜)钟?"


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    if word.isascii():
        return _COUNTS[word]
    tens, ten, ones = word.rpartition("十")
    return (_DIGITS.get(tens, 1) * 10 if ten else 0) + _DIGITS.get(ones[-1:], 0)


def _weekday(match: Match, today: date) -> date:
    ahead = _WEEKDAYS[match["day"][:3]] - today.weekday()
    week = match["week"] or match.groupdict().get("later")
    if week is None or (week == "this" and ahead < 0):
        return today + timedelta(days=ahead % 7)
    return today + timedelta(days=ahead + 7 * _WEEKS[week])


def _calendar(match: Match, today: date) -> date:
    parts = match.groupdict()
    day, month, year = _number(parts["day"]), parts.get("month"), parts.get("year")
    if month is None:
        shift = _WEEKS[parts["shift"]] if parts.get("shift") else int(day < today.day)
        years, index = divmod(today.month - 1 + shift, 12)
        return date(today.year + years, index + 1, day)
    number = _MONTHS.get(month[:3]) or _number(month)
    if year:
        return date(today.year + _YEARS[year] if year in _YEARS else int(year), number, day)
    # With no year, a date in the last two months is past, and an earlier one is next year's.
    earliest = today - timedelta(days=60)
    return date(earliest.year + ((number, day) < (earliest.month, earliest.day)), number, day)


def _near(days: int) -> Callable[[Match, date], date]:
    return lambda _, today: today + timedelta(days=days)


_DAYS: dict[str, Callable[[Match, date], date]] = {
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)": _calendar,
    rf"(?:(?P<year>\d{{4}}|[去今明])年)?(?P<month>{_N}) ?月 ?(?P<day>{_N})(?![点个])": _calendar,
    rf"(?:(?P<shift>[上这本下])个?月)?(?P<day>{_N}) ?号(?![线楼院门厅馆床位房])": _calendar,
    rf"\b{_MONTH}\.? (?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?\b{_YEAR}": _calendar,
    rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}\b{_YEAR}": _calendar,
    r"\bon the (?P<day>\d\d?)(?:st|nd|rd|th)\b(?! (?:of|floor|try|day))": _calendar,
    r"(?:(?<![马晚早])(?P<week>上上|下下|[上这本下])个?)?(?:周|星期|礼拜)"
    r"(?P<day>[一二三四五六日天末])(?![次起直定])": _weekday,
    r"\b(?:(?P<week>last|this|next) (?:week,? (?:on )?)?)?"
    r"(?P<day>(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?<!a )weekend|tues|thurs|fri)\b"
    r"(?: (?P<later>last|next) week)?": _weekday,
    **{words: _near(days) for words, days in _NEAR_DAYS.items()},
}
_CLOCKS = (
    rf"(?<![\d:]){_HOUR}(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m(?![a-z])",
    r"(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(?!\d)",
    # 一点 is also "a little", so it is an hour only beside a word of time.
    rf"(?P<hour>(?!一点){_N}|(?<=[午晨夜天])一|一(?=点[半钟])) ?点"
    rf"(?P<minute>半|[一三]刻|{_N}(?![面模起个场]))?",
    rf"\b(?:at|to|around) (?P<minute>half past )?{_HOUR}"
    r"(?=$|\W*$|[,.!] | (?:o'?clock|to(?:day|night|morrow)|on|in the|this|next|and|with|so)\b)",
)
_OFFSETS = (
    rf"(?P<count>{_N})?{_ZH_UNIT}[之以]?(?P<way>[后前])",
    rf"(?P<way>还有|再过|过)(?P<count>{_N})?{_ZH_UNIT}",
    rf"\b(?P<way>in) (?:about )?(?:(?P<half>half an)|(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})) ?"
    r"(?P<unit>min|h|day|week)(?:ute|our|r)?s?\b",
    rf"\b(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)}) (?P<unit>min|h|day|week)(?:ute|our|r)?s? "
    r"(?P<way>ago|from now)\b",
)
_SHORTLY = re.compile(r"[待等过]一?会儿?|等一?下|一会儿|\bin a (?:bit|moment)\b")


def read(text: str, now: datetime, near: int = 0, otherwise: date | None = None) -> When | None:
    """Returns the day and time named nearest to `near`. A time alone falls on `otherwise`."""
    today = now.date()
    day = _nearest(_days(text, today), near)
    part = _nearest(((m, h) for words, h in _PARTS.items() for m in re.finditer(words, text)), near)
    clock = _nearest(_clocks(text, part[1] if part else None), near)
    offset = _nearest(_offsets(text), near)
    if offset and not day:
        if abs(offset[1]) < timedelta(days=1):
            if not clock:
                then = (now.astimezone(UTC) + offset[1]).astimezone(now.tzinfo)
                return When(then.date(), then.time(), True, offset[0].start())
        else:
            day = (offset[0], today + offset[1])
    named = day or clock or part
    # "Movie night" is no date, but "in the morning" is.
    if named is None or (named is part and named[0][0].isascii() and "in the " not in text):
        return None
    on = day[1] if day else otherwise or today
    if clock:
        at, meant = clock[1]
        # Of 08:00 and 20:00 today, the one that is still to come.
        if not meant and on == today and at < now.time() and at.hour < 12:
            later = at.replace(hour=at.hour + 12)
            if later > now.time() and (not day or now.hour >= 12):
                at = later
        # 今晚十二点 is on tomorrow's date, and so is 早上八点 when said at night.
        after_midnight = day and part and part[1] == 20 and at.hour <= _SMALL_HOURS_END
        if after_midnight or (not day and on == today and now.hour >= 20 and at.hour < 12):
            on += timedelta(days=1)
        return When(on, at, True, named[0].start())
    if not day and part and on == today and now.hour >= 20 and part[1] < 12:
        on += timedelta(days=1)
    return When(on, time(part[1]) if part else None, False, named[0].start())


def without(text: str) -> str:
    """Returns the text with its days and times blanked out."""
    taken = {
        position
        for pattern in (*_DAYS, *_CLOCKS, *_OFFSETS, *_PARTS)
        for match in re.finditer(pattern, text)
        for position in range(*match.span())
    }
    return "".join(" " if position in taken else char for position, char in enumerate(text))


def _nearest(found: Iterator[tuple[Match, T]], near: int) -> tuple[Match, T] | None:
    """Returns the match nearest to `near`. Of overlaps the first wins, as the fuller form."""
    kept: list[tuple[Match, T]] = []
    for match, value in found:
        if all(match.end() <= other.start() or other.end() <= match.start() for other, _ in kept):
            kept.append((match, value))
    return min(
        kept, key=lambda each: max(each[0].start() - near, near - each[0].end()), default=None
    )


def _days(text: str, today: date) -> Iterator[tuple[Match, date]]:
    for pattern, resolve in _DAYS.items():
        for match in re.finditer(pattern, text):
            try:
                yield match, resolve(match, today)
            except ValueError:
                return  # 2月30号 is no day, and neither is the 30号 inside it


def _clocks(text: str, part: int | None) -> Iterator[tuple[Match, tuple[time, bool]]]:
    """Yields each time of day, and whether its am or pm was stated rather than assumed."""
    for pattern in _CLOCKS:
        for match in re.finditer(pattern, text):
            hour, half = _number(match["hour"]), match.groupdict().get("half")
            words = match["minute"] or "0"
            minute = _FRACTIONS.get(words) or _number(words)
            if hour > 24 or minute > 59:
                continue
            written_out = hour > 12 or match["hour"].startswith("0")
            if half:
                hour = hour % 12 + 12 * (half == "p")
            elif not written_out:
                hour = _hour_in(part, hour)
            yield match, (time(hour % 24, minute), bool(half or part or written_out))


def _hour_in(part: int | None, hour: int) -> int:
    if part is None or part == 12:
        return hour + 12 * (hour <= 6)  # nobody is interviewed at three in the morning
    if part <= _SMALL_HOURS_END or (part == 20 and hour % 12 <= _SMALL_HOURS_END):
        return hour % 12
    return hour % 12 + 12 if part > 12 else hour


def _offsets(text: str) -> Iterator[tuple[Match, timedelta]]:
    for pattern in _OFFSETS:
        for match in re.finditer(pattern, text):
            count = _number(match["count"] or "0") + 0.5 * bool(match.groupdict().get("half"))
            sign = -1 if match["way"] in ("前", "ago") else 1
            if count:
                yield match, timedelta(minutes=sign * count * _UNIT_MINUTES[match["unit"]])
    yield from ((match, timedelta(minutes=45)) for match in _SHORTLY.finditer(text))
