"""Notices a birthday or an anniversary whose date the owner states.

The statement must be a whole clause, so a party, a question or a guess is not taken for one.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from kind.judge.rules import tables
from kind.judge.rules.matching import Hit, Passage
from kind.mind import anniversaries
from kind.mind.recurrence.calendars import Calendar
from kind.mind.times.scan import scan
from kind.mind.times.terms import Day

_NAMED = tables.Cue(zh=("生日|纪念日",), en=("birthday", "anniversary", "was born"))
_ZH = r"(?P<topic>(?:(?![你您他她它不没是过谁的])\w){0,6}?的?(?:生日|(?:结婚|恋爱)?纪念日))"
_EN = (
    r"(?P<topic>(?:my|our|(?:my |our )?(?:[a-z]+ )?[a-z]+'s) (?:birthday|(?:wedding )?anniversary))"
)
# Each is matched against a clause with @ in its date's place.
_STATEMENTS = [
    re.compile(
        rf"(?:对了|其实|记住|记一下|(?:btw|and|also|oh|remember) |\W)*{form}[了哦啊呀啦哈\W]*"
    )
    for form in (
        f"{_ZH} ?(?:就?是|在)? ?@",
        f"@ ?就?(?:是|(?=我)){_ZH}",
        f"{_EN}(?: is|'s| falls)(?: on)?(?: the)? @",
        f"@ is {_EN}",
        f"it(?:'s| is) {_EN}(?: on)? @",
        "i was born on(?: the)? @",
    )
]
_DATE = re.compile(r"BYMONTH=(\d+);BYMONTHDAY=(\d+)")


class Anniversary(NamedTuple):
    topic: str
    yearly: str
    hit: Hit


def read(passage: Passage, today: date) -> Iterator[Anniversary]:
    for hit in passage.hits(_NAMED):
        clause = re.sub("([农阴]历)(的?生日[是在]?)", r"\2\1", hit.clause)
        terms = scan(clause, today)
        if len(terms) != 1 or not isinstance(day := terms[0].meaning, Day) or not hit.stated:
            continue
        marked = f"{clause[: terms[0].start]}@{clause[terms[0].end :]}"
        stated = next(filter(None, (each.fullmatch(marked) for each in _STATEMENTS)), None)
        if stated and "历" not in marked and (yearly := _yearly(day, passage)):
            topic = stated.groupdict().get("topic", "my birthday").replace("的", "")
            yield Anniversary(topic, yearly, hit)


def _yearly(day: Day, passage: Passage) -> str | None:
    lunar = day.calendar is Calendar.LUNAR
    if not lunar and re.search("[农阴]历|lunar", passage.text):
        return None  # said apart from the date, so it is unclear which calendar that is in
    if named := _DATE.fullmatch(day.rule):
        return anniversaries.written(int(named[1]), int(named[2]), lunar=lunar)
    # "Tomorrow" and "on Friday" are this year's day. "The 5th" may be of any month.
    known = day.single and not (lunar or day.habit or "MONTHDAY" in day.rule or "," in day.rule)
    return anniversaries.written(day.first.month, day.first.day) if known else None
