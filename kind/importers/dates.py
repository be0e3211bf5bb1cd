"""Parses times as chat programs write them, and as spreadsheets rewrite them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from unicodedata import normalize

from dateutil import parser

from config.mistakes import Mistake
from kind.importers.questions import Unanswered
from kind.importers.wording import place_name

ORDERS = ("dmy", "mdy", "ymd")

_UNORDERED = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_NUMBER = re.compile(r"(\d+(?:[.,]\d*)?)(e\+?\d\d?)?", re.IGNORECASE)
_RESPELLINGS = (
    (r"(\d+) ?年 ?(\d+) ?月 ?(\d+) ?[日号]|\b(\d{4})\.(\d+)\.(\d+)", r"\1\4-\2\5-\3\6 "),
    (r"(?:星期|周)[一二三四五六日天]", ""),
    (r"(\d+)[时点](\d+)分(\d+)秒", r"\1:\2:\3"),
    (r"(\d+)[时点](\d+)分", r"\1:\2"),
    (r"上午 ?([\d:]+)|(\d[\d:]+) ?上午", r" \1\2 am"),
    (r"下午 ?([\d:]+)|(\d[\d:]+) ?下午", r" \1\2 pm"),
    (r"@ ?(\d+)h ?(\d+)m ?(\d+)s(?: ?\d+ms)?", r" \1:\2:\3"),
    (r"(?:GMT|UTC)(?=[+-])", ""),  # dateutil would turn the sign of GMT+8 around
)
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_NO_DAY, _OTHER_DAY = map(datetime.fromisoformat, ("0004-01-01", "0008-03-02"))


class DateOrder:
    """Learns from all of a file's dates whether 01/02/2024 is in January or February."""

    def __init__(self) -> None:
        self._possible = set(ORDERS)
        self._samples: dict[str, tuple[str, dict[str, date]]] = {}

    def see(self, place: str, when: object) -> None:
        found = _UNORDERED.search(normalize("NFKC", when)) if isinstance(when, str) else None
        if found and found[0] not in self._samples and (days := _readings(found)):
            self._samples[found[0]] = place, days
            self._possible &= days.keys()

    def settled(self) -> str | None:
        for written, (place, days) in self._samples.items():
            orders = sorted(self._possible or days)
            if len({days[order] for order in orders}) > 1:
                choices = " or ".join(f"`--date-order {each}` for {days[each]}" for each in orders)
                zh = "，".join(f"是 {days[each]} 就加 `--date-order {each}`" for each in orders)
                raise Unanswered(
                    "date_order",
                    {each: f"{written} → {days[each]}" for each in orders},
                    f"{place}: the date {written} is ambiguous; give {choices}",
                    zh=f"{place_name(place, 'zh')}：日期 {written} 不止一种读法；{zh}",
                )
        return min(self._possible, default=None)


def parse_time(when: object, order: str | None) -> datetime:
    """Parses a time, naive if it names no zone. Raises `Mistake` with the cause."""
    text = normalize("NFKC", str(when)).strip()
    if when is None or not text:
        raise Mistake("it has no time", zh="缺少时间")
    if len(text) > 100:
        raise _unreadable()
    if number := _NUMBER.fullmatch(text):
        if isinstance(when, str) and number[2] and len(number[1]) <= 10:
            raise Mistake(
                "a spreadsheet has rounded the time; import the original export",
                zh="时间被表格软件四舍五入了；请导入原始的导出文件",
            )
        return _from_number(float(text.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if found := _UNORDERED.search(text):
        days = _readings(found)
        if order not in days and (order or len(set(days.values())) != 1):
            raise Mistake(
                "the date does not exist in this file's order of day and month",
                zh="按这个文件的日月顺序，没有这一天",
            )
        text = text.replace(found[0], str(days[order or min(days)]))
    return _from_text(text)


def _readings(found: re.Match[str]) -> dict[str, date]:
    days = {}
    for order in ORDERS:
        written = dict(zip(order, found.group(1, 3, 4), strict=True))
        year = written["y"]
        if len(year) > 1:
            with suppress(ValueError):
                days[order] = date(int(f"20{year}"[-4:]), int(written["m"]), int(written["d"]))
    return days


def _unreadable() -> Mistake:
    return Mistake(
        "the time cannot be read; write an ISO 8601 time, such as 2026-03-01 15:00",
        zh="看不懂这个时间；请写成 2026-03-01 15:00 这样",
    )


def _from_number(number: float) -> datetime:
    """Parses spreadsheet days or Unix s or ms, for 1973 to 2100, where they cannot overlap."""
    if 26_700 < number < 73_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for seconds in (number, number / 1000):
        if 1e8 < seconds < 4.1e9:
            return datetime.fromtimestamp(seconds, UTC)
    raise _unreadable()


def _from_text(text: str) -> datetime:
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)
    year_first = re.search(r"\d{4}[-/]\d", text)
    try:
        # dateutil guesses what is missing or unclear, so parse two ways and compare.
        one = parser.parse(text, default=_NO_DAY, tzinfos=_zone)
        other = parser.parse(text, default=_OTHER_DAY, tzinfos=_zone, dayfirst=not year_first)
    except (ValueError, ArithmeticError):
        raise _unreadable() from None
    if one != other:
        raise _unreadable()
    return one


def _zone(name: str | None, offset_s: int | None) -> tzinfo | None:
    if name and offset_s is None:
        raise ValueError(name)  # CST is Beijing or Chicago
    return None if offset_s is None else timezone(timedelta(seconds=offset_s))
