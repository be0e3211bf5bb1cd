"""Finds events in one message: coming, moved, cancelled or over."""

from collections.abc import Iterator
from datetime import date, datetime
from enum import Enum, auto
from typing import NamedTuple

from kind.judge.rules import dates, signals, tables
from kind.judge.rules.dates import When
from kind.judge.rules.matching import Hit, Passage
from kind.judge.rules.tables import Event


class News(Enum):
    COMING = auto()
    MOVED = auto()
    CANCELLED = auto()
    OVER = auto()


class Mention(NamedTuple):
    name: str
    news: News
    hit: Hit
    # The words that say when, and where in them the event stands.
    dating: str = ""
    near: int = 0
    under_way: bool = False

    @property
    def event(self) -> Event:
        return tables.events().events[self.name]

    def when(self, now: datetime, otherwise: date | None = None) -> When | None:
        if self.under_way:
            return When(now.date(), now.time(), exact=True)
        return dates.read(self.dating, now, self.near, otherwise)


def read(passage: Passage, now: datetime) -> list[Mention]:
    """Returns the mentions in the order written. `now` is the owner's local time of writing."""
    found = [
        mention
        for name, event in tables.events().events.items()
        for mention in _mentions(name, event, passage, now)
    ]
    return sorted(found, key=lambda mention: mention.hit.start)


def answer(passage: Passage) -> Hit | None:
    """Finds an outcome that names no event, such as "it went well"."""
    return next(filter(_is_fact, passage.hits(tables.events().answered)), None)


def named(text: str) -> str | None:
    """Returns the name of the event that a topic mentions, if any."""
    plain = Passage(text).text
    return next((name for name, cue in tables.events().events.items() if cue.occurs(plain)), None)


def _mentions(name: str, event: Event, passage: Passage, now: datetime) -> Iterator[Mention]:
    for hit in passage.hits(event):
        if not (hit.of_kin or hit.supposed) and (mention := _about(name, hit, now)):
            yield mention
    for hit in passage.hits(event.outcome) if event.outcome else ():
        if _is_fact(hit):
            yield Mention(name, News.OVER, hit, hit.clause, len(hit.before))
    for hit in passage.hits(event.under_way) if event.under_way else ():
        if signals.happening(hit, now):
            yield Mention(name, News.COMING, hit, under_way=True)


def _about(name: str, hit: Hit, now: datetime) -> Mention | None:
    words, near = tables.events(), len(hit.before)
    following = hit.neighbours()[1]
    # "明天的面试，取消了" goes on about the same event, unless it names another.
    goes_on = following and not named(following.clause)
    reach = following.last if following and goes_on else hit.last
    for change in _between(hit.passage, words.moved, hit.first, reach):
        if change.stated and dates.read(change.after, now):
            return Mention(name, News.MOVED, hit, change.after)
    for change in _between(hit.passage, words.cancelled, hit.first, reach):
        if _is_fact(change) and (change.first == hit.first or len(change.clause) < 20):
            return Mention(name, News.CANCELLED, hit, hit.clause, near)
    if words.ended_after.occurs(hit.after) or words.ended_before.occurs(hit.before):
        if _is_fact(hit):
            return Mention(name, News.OVER, hit, hit.clause, near)
        if not words.unfinished.occurs(hit.clause):
            return None
    if hit.asked:
        return None
    if hit.denied:
        # "明天没有面试" calls off that day's interview. With no day it says too little.
        dated = dates.read(hit.clause, now) and not words.unfinished.occurs(hit.clause)
        return Mention(name, News.CANCELLED, hit, hit.clause, near) if dated else None
    return None if words.past.occurs(f"{hit.before}@{hit.after}") else _coming(name, hit, now)


def _coming(name: str, hit: Hit, now: datetime) -> Mention | None:
    words = tables.events()
    previous, following = hit.neighbours()
    lead, tail = (
        each.clause if each and _only_a_date(each.clause) else "" for each in (previous, following)
    )
    if previous and not dates.read(f"{lead} {hit.clause} {tail}", now):
        # "明天要早起，有个面试"
        earlier = dates.read(previous.clause, now)
        if earlier and earlier.day > now.date() and words.having.occurs(hit.before):
            lead = "" if named(previous.clause) else previous.clause
    dating, near = f"{lead} {hit.clause} {tail}", len(lead) + 1 + len(hit.before)
    when = dates.read(dating, now, near)
    if when is None or tables.grammar().habit.occurs(dating):
        return None
    if previous and tables.grammar().supposition.pattern.match(previous.clause.strip()):
        return None
    # In "明天准备面试" the day is that of the preparing.
    if words.preparing.occurs(hit.before) and (when.position < near or when.day == now.date()):
        return None
    return Mention(name, News.COMING, hit, dating, near)


def _only_a_date(clause: str) -> bool:
    rest = tables.events().date_filler.pattern.sub("", dates.without(clause))
    return not any(char.isalnum() for char in rest)


def _is_fact(hit: Hit) -> bool:
    """Whether it is stated as fact about this time: not hoped for, future or another time's."""
    hedged = tables.events().unfinished.occurs(hit.clause)
    return hit.stated and not hit.of_kin and not hedged


def _between(passage: Passage, cue: tables.Cue, first: int, last: int) -> Iterator[Hit]:
    for start, end in cue.spans(passage.text[first:last]):
        yield passage.at(first + start, first + end)
