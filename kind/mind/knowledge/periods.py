"""A date that keeps its precision: `2023`, `2023-05` or `2023-05-24`."""

import re
from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

_DAYS = {
    "大前天": -3,
    "前天|the day before yesterday": -2,
    "昨[天日晚]|yesterday|last night": -1,
    "今[天日晚早]|today|tonight|this (?:morning|afternoon|evening)": 0,
    "明[天日晚早]|tomorrow": 1,
    "[后後]天|the day after tomorrow": 2,
}
_STEPS = {"上上": -2, "前": -2, "上": -1, "去": -1, "这": 0, "這": 0, "本": 0, "今": 0}
_STEPS |= {"下": 1, "明": 1, "下下": 2, "last": -1, "this": 0, "next": 1}
_RELATIVE = re.compile(f"({'|'.join(_STEPS)})[个個 ]?(周|週|星期|礼拜|week|月|month|年|year)")
_YEAR = re.compile(r"(?:in |since )?([12]\d{3}) ?年?")


def first_day(period: str) -> date:
    return date.fromisoformat(f"{period}-01-01"[:10])


def _validate(period: str) -> str:
    first_day(period)
    return period


Period = Annotated[
    str, StringConstraints(pattern=r"^[0-9]{4}(-[0-9]{2}){0,2}$"), AfterValidator(_validate)
]


def before(one: str, other: str) -> bool:
    """Whether all of one period lies before all of the other."""
    shared = min(len(one), len(other))
    return one[:shared] < other[:shared]


def resolve(words: str, today: date) -> str | None:
    """Returns the period that some words name, if date arithmetic alone can tell."""
    words = words.strip().casefold()
    for pattern, days in _DAYS.items():
        if re.fullmatch(pattern, words):
            return str(today + timedelta(days))
    if year := _YEAR.fullmatch(words):
        return year[1]
    if not (relative := _RELATIVE.fullmatch(words)):
        return None
    steps, unit = _STEPS[relative[1]], relative[2]
    if unit in ("年", "year"):
        return str(today.year + steps)
    if unit in ("月", "month"):
        years, month = divmod(today.month - 1 + steps, 12)
        return f"{today.year + years}-{month + 1:02}"
    # A period cannot express a week, so use the month that holds most of it.
    return f"{today + timedelta(7 * steps + 3 - today.weekday()):%Y-%m}"
