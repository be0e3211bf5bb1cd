"""Parses the dates in a query. A query looks back, so "March" is the last one that began."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

Match = re.Match[str]


class Days(NamedTuple):
    first: date
    end: date  # the day after the last


def _numbered(names: str, first: int = 1) -> dict[str, int]:
    groups = enumerate(names.split(), first)
    return {name: number for number, group in groups for name in group.split("/")}


_MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug "
    "september/sept/sep october/oct november/nov december/dec"
)
_WEEKDAYS = _numbered(
    "monday/一 tuesday/二 wednesday/三 thursday/四 friday/五 saturday/六 sunday/日/天", 0
)
_SEASONS = _numbered("spring/春 summer/夏/暑 autumn/fall/秋 winter/冬/寒")
_DIGITS = _numbered("零/〇 一 二/两 三 四 五 六 七 八 九", 0)
_COUNTS = _numbered("a/one two three four five six seven eight nine ten")
_BACK = _numbered("这/本/今/this 上/去/昨/last 上上/前 大前", 0)
_DAY_WORDS = {"today": 0, "tonight": 0, "this morning": 0, "yesterday": 1, "last night": 1}

_N = "(?:[0-9]{1,2}|[一二两三四五六七八九十]{1,3})"
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_YEAR = "(?P<year>(?:19|20)[0-9]{2})"
_ZH_YEAR = "(?:(?P<year>[0-9]{4}|[一二][零〇一二三四五六七八九]{3})年|(?P<back>今|去|大?前)年)的?"
_EN_YEAR = f"(?:,? (?:of )?(?:{_YEAR}|(?P<back>last|this) year))"
_DAY = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_SEASON = "(?P<season>spring|summer|autumn|fall|winter)"
_WEEK = "(?:周|星期|礼拜)"


def _number(word: str) -> int:
    if word in _COUNTS or word in _MONTHS:
        return (_COUNTS | _MONTHS)[word]
    tens, ten, ones = word.partition("十")
    if ten:
        return 10 * _number(tens or "一") + _number(ones or "零")
    return int("".join(str(_DIGITS.get(digit, digit)) for digit in word))


def _days(first: date, count: int = 1) -> Days:
    return Days(first, first + timedelta(days=count))


def _months(year: int, month: int, count: int = 1) -> Days:
    """Returns a span of `count` months. `month` may run past either end of the year."""
    starts = (divmod(12 * year + month - 1 + later, 12) for later in (0, count))
    return Days(*(date(years, months + 1, 1) for years, months in starts))


def _calendar(match: Match, today: date) -> Days:
    parts = match.groupdict()

    def of(year: int) -> Days:
        if season := parts.get("season"):
            return _months(year, 3 * _SEASONS[season], 3)
        if not parts.get("month"):
            return _months(year, 1, 12)
        first = date(year, _number(parts["month"]), _number(parts.get("day") or "1"))
        return _days(first) if parts.get("day") else _months(year, first.month)

    if parts.get("year"):
        return of(_number(parts["year"]))
    if parts.get("back"):
        return of(today.year - _BACK[parts["back"]])
    recent = (of(today.year - back) for back in range(3))
    over = parts.get("which") == "last"
    return next(days for days in recent if (days.end if over else days.first) <= today)


def _ago(match: Match, today: date) -> Days:
    parts = match.groupdict()
    count = _number(parts["count"]) if parts.get("count") else _BACK[parts["back"]]
    if parts["unit"] in ("year", "年"):
        return _months(today.year - count, 1, 12)
    if parts["unit"] in ("month", "月"):
        return _months(today.year, today.month - count)
    if parts["unit"] in ("day", "天", "日", "晚", "早"):
        return _days(today - timedelta(days=count))
    monday = today - timedelta(days=today.weekday(), weeks=count)
    if parts["unit"] in ("weekend", "周末"):
        return _days(monday + timedelta(days=5), 2)
    if weekday := parts.get("weekday"):
        return _days(monday + timedelta(days=_WEEKDAYS[weekday]))
    return _days(monday, 7)


def _last_weekday(match: Match, today: date) -> Days:
    return _days(today - timedelta(days=(today.weekday() - _WEEKDAYS[match[1]]) % 7 or 7))


def _named_day(match: Match, today: date) -> Days:
    return _days(today - timedelta(days=_DAY_WORDS.get(match[0], 2)))


def _lately(match: Match, today: date) -> Days:
    return _days(today - timedelta(days=7), 8)


def _en(pattern: str) -> str:
    return f"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])"


# Longer patterns come first, and blank out their matches for the later ones.
_PATTERNS: list[tuple[str, Callable[[Match, date], Days]]] = [
    (_en(_YEAR + "[-/.](?P<month>[0-9]{1,2})(?:[-/.](?P<day>[0-9]{1,2}))?"), _calendar),
    (f"(?P<count>{_N})个?(?P<unit>天|{_WEEK}|(?<=个)月|年)[以之]?前", _ago),
    (f"(?:{_ZH_YEAR})?(?P<month>{_N})月份?(?:(?P<day>{_N})[日号])?", _calendar),
    (f"{_ZH_YEAR}(?:(?P<season>[春夏秋冬暑寒])[天季假])?", _calendar),
    (
        f"(?<![晚早马])(?P<back>上上|上|这|本)个?(?P<unit>周末|{_WEEK}|月)"
        "(?P<weekday>[一二三四五六日天](?![起直共些]))?",
        _ago,
    ),
    ("前几天|前两天|这几天|这两天|" + _en("the other day|a few days ago"), _lately),
    ("(?<![以之提目])(?P<back>今|昨|大?前)(?P<unit>[天日晚早])", _ago),
    (_en(f"{_DAY} (?:of )?{_MONTH}{_EN_YEAR}?"), _calendar),
    (_en(f"{_MONTH} {_DAY}{_EN_YEAR}?"), _calendar),
    (_en(f"(?:{_MONTH}|{_SEASON}){_EN_YEAR}"), _calendar),
    (_en(f"(?P<which>last|this|in|during) {_MONTH}"), _calendar),
    (_en(f"(?P<which>last|this) {_SEASON}"), _calendar),
    (_en(f"(?:in|during|of) {_YEAR}"), _calendar),
    (_en("(?P<back>last|this) (?P<unit>weekend|week|month|year)"), _ago),
    (_en(f"(?P<count>{_N}|{'|'.join(_COUNTS)}) (?P<unit>day|week|month|year)s? ago"), _ago),
    (_en("last ((?:mon|tues|wednes|thurs|fri|satur|sun)day)"), _last_weekday),
    (_en("|".join(["day before yesterday", *_DAY_WORDS])), _named_day),
]


def read(text: str, today: date) -> tuple[list[Days], str]:
    """Returns the periods in a lower-case, simplified text, and the text without them."""
    periods: list[Days] = []
    for pattern, resolve in _PATTERNS:
        for match in re.finditer(pattern, text):
            with suppress(OverflowError, ValueError):  # no such day, so it is only words
                periods.append(resolve(match, today))
                text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return [days for days in dict.fromkeys(periods) if 1900 <= days.first.year < 3000], text
