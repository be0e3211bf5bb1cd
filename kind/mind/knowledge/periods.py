"""A date that keeps its precision: `2023`, `2023-05` or `2023-05-24`."""

import re
from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from config.mistakes import Mistake
from kind.mind.ranking.forms import plain
from kind.mind.times.scan import scan
from kind.mind.times.terms import Day

_YEAR = re.compile(r"(?:in |since )?([12]\d{3}) ?年?")


def first_day(period: str) -> date:
    return date.fromisoformat(f"{period}-01-01"[:10])


def _validate(period: str) -> str:
    try:
        first_day(period)
    except ValueError:
        raise Mistake("no such date", zh="没有这个日期") from None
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
    words = plain(words).strip()
    if year := _YEAR.fullmatch(words):
        return year[1]
    terms = scan(words, today)
    day = terms[0].meaning if terms and terms[0].words == words else None
    # A weekday or a date may lie behind or ahead, which only the rest of the sentence tells.
    if not isinstance(day, Day) or day.rule or "ago" in words or words.endswith(("前", "后")):
        return None
    length = (day.end - day.first).days
    if length == 1:
        return str(day.first)
    if length >= 365:
        return str(day.first.year)
    # A period cannot express a week, so use the month that holds most of it.
    return f"{day.first + timedelta(3):%Y-%m}" if length == 7 or 28 <= length <= 31 else None
