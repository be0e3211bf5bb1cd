"""Finds events in one message: coming, moved, cancelled or over."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from enum import Enum, auto
from typing import NamedTuple

from kind.judge.rules import signals, tables
from kind.judge.rules.matching import Hit, Passage
from kind.judge.rules.tables import Event
from kind.mind.times import reading
from kind.mind.times.reading import When
from kind.mind.times.scan import scan, without

_NOT = re.compile(r"(?:不是|不在|(?:\bnot|n't)(?: on| at)? )$")


class News(Enum):
    COMING = auto()
    MOVED = auto()
    PUT_OFF = auto()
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
    early: bool = False  # the owner's event was held before its day

    @property
    def event(self) -> Event:
        return tables.events().events[self.name]

    def when(self, now: datetime, otherwise: date | None = None) -> When | None:
        if self.under_way:
            return When(now.date(), now.time(), exact=True)
        return reading.when(self.dating, now, self.near, otherwise)


def read(passage: Passage, now: datetime) -> list[Mention]:
    """Returns the mentions in the order written. `now` is the owner's local time of writing."""
    found = [
        mention
        for name, event in tables.events().events.items()
        for mention in _mentions(name, event, passage, now)
    ]
    return sorted(found, key=lambda mention: mention.hit.start)


def unnamed_change(name: str, passage: Passage, now: datetime) -> Mention | None:
    """Reads a change that names no event, such as 推迟到下周一了, as news of the event `name`."""
    words = tables.events()
    for cue in (words.moved, words.put_off, words.cancelled):
        for hit in passage.hits(cue):
            previous = hit.neighbours()[0]
            # In "快递还没到，推迟到明天了" it is the parcel that is late.
            lead = f"{previous.clause if previous else ''} {hit.before}"
            if not any(char.isalnum() for char in words.unnamed.pattern.sub("", lead)):
                return _change(name, hit, len(passage.text), now)
    return None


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
    if _held_early(hit):
        return Mention(name, News.OVER, hit, early=hit.of_owner or hit.before.startswith("they"))
    if changed := _change(name, hit, reach, now) or _correction(name, hit, reach, now):
        return changed
    if words.ended_after.occurs(hit.after) or words.ended_before.occurs(hit.before):
        if _is_fact(hit):
            return Mention(name, News.OVER, hit, hit.clause, near)
        if not words.unfinished.occurs(hit.clause):
            return None
    if hit.asked:
        return None
    if hit.denied:
        # "明天没有面试" calls off that day's interview. With no day it says too little.
        dated = reading.when(hit.clause, now) and not words.unfinished.occurs(hit.clause)
        return Mention(name, News.CANCELLED, hit, hit.clause, near) if dated else None
    return None if words.past.occurs(f"{hit.before}@{hit.after}") else _coming(name, hit, now)


def _held_early(hit: Hit) -> bool:
    """Whether the event was brought forward, and the same message tells how it went."""
    words, passage = tables.events(), hit.passage
    rest = passage.text[hit.first :]
    if not words.early.occurs(rest) or words.unfinished.occurs(rest) or hit.asked:
        return False
    clauses = (each.strip() for each in re.split(r"[,.!。;]| and | but ", passage.text[hit.end :]))
    return any(
        words.answered.occurs(c) or words.ended_after.occurs(f" {c}" if c.isascii() else c)
        for c in clauses
    )


def _change(name: str, hit: Hit, reach: int, now: datetime) -> Mention | None:
    words, passage = tables.events(), hit.passage
    for change in _between(passage, words.moved, hit.first, reach):
        if change.stated and reading.when(change.after, now):
            return Mention(name, News.MOVED, hit, change.after)
    for change in _between(passage, words.put_off, hit.first, reach):
        if change.stated and not words.unfinished.occurs(change.before):
            following = change.neighbours()[1]
            if following and _only_a_date(following.clause, now):
                return Mention(name, News.MOVED, hit, following.clause)
            return Mention(name, News.PUT_OFF, hit, hit.before)
    for change in _between(passage, words.cancelled, hit.first, reach):
        if _is_fact(change) and (change.first == hit.first or len(change.clause) < 20):
            return Mention(name, News.CANCELLED, hit, hit.clause, len(hit.before))
    return None


def _correction(name: str, hit: Hit, reach: int, now: datetime) -> Mention | None:
    """Reads "the interview is on Thursday, not Wednesday", and 面试不是周三，是周四."""
    text = hit.passage.text
    if hit.asked or not tables.events().corrected.occurs(text):
        return None
    said = text[hit.first : reach]
    wrong = [t for t in scan(said, now.date()) if _NOT.search(said, 0, t.start)]
    right = without(said, wrong)
    if tables.events().past.occurs(f"{hit.before}@{hit.after}") or (hit.denied and not wrong):
        return None
    return Mention(name, News.MOVED, hit, right) if reading.when(right, now) else None


def _coming(name: str, hit: Hit, now: datetime) -> Mention | None:
    words = tables.events()
    previous, following = hit.neighbours()
    lead, tail = (
        each.clause if each and _only_a_date(each.clause, now) else ""
        for each in (previous, following)
    )
    if previous and not reading.when(f"{lead} {hit.clause} {tail}", now):
        # "明天要早起，有个面试"
        earlier = reading.when(previous.clause, now)
        if earlier and earlier.day > now.date() and words.having.occurs(hit.before):
            lead = "" if named(previous.clause) else previous.clause
    dating, near = f"{lead} {hit.clause} {tail}", len(lead) + 1 + len(hit.before)
    when = reading.when(dating, now, near)
    if when is None or tables.grammar().habit.occurs(dating):
        return None
    if previous and tables.grammar().supposition.pattern.match(previous.clause.strip()):
        return None
    # In "明天准备面试" the day is that of the preparing.
    if words.preparing.occurs(hit.before) and (when.position < near or when.day == now.date()):
        return None
    return Mention(name, News.COMING, hit, dating, near)


def _only_a_date(clause: str, now: datetime) -> bool:
    rest = tables.events().date_filler.pattern.sub("", without(clause, scan(clause, now.date())))
    return not any(char.isalnum() for char in rest)


def _is_fact(hit: Hit) -> bool:
    """Whether it is stated as fact about this time: not hoped for, future or another time's."""
    hedged = tables.events().unfinished.occurs(hit.clause)
    return hit.stated and not hit.of_kin and not hedged


def _between(passage: Passage, cue: tables.Cue, first: int, last: int) -> Iterator[Hit]:
    for start, end in cue.spans(passage.text[first:last]):
        yield passage.at(first + start, first + end)
