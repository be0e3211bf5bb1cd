"""Tells the times in a request that say when to remind from those that belong to the errand.

In 明天八点提醒我下午三点开会 only the first is the reminder's. The words beside the cue come first,
and the others may fill what those leave open. A word of time that is left over is a reason to ask.
"""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from kind.mind.times import schedule
from kind.mind.times.numbers import ORDINAL, WORD
from kind.mind.times.scan import without
from kind.mind.times.schedule import Doubt, Unclear
from kind.mind.times.terms import (
    Clock,
    Count,
    Day,
    Every,
    Lasting,
    Nonsense,
    Offset,
    Part,
    Shift,
    Term,
    Zone,
)

_POLITE = (
    r"能不能|可不可以|可以|麻烦|拜托|记得|记住|别忘[了记]|帮我|给我|到时候|的时候|左右|以后|准时|改[成到]"
    r"|一定|一下|谢谢|开始|[请你您能在再要就都那好的嗯对了哦呀啊吧吗嘛呢啦哈整钟]"
    r"|\b(?:please|pls|can|could|would|will|you|hey|hi|ok|okay|and|also|oh|just|thanks|sharp"
    r"|at|on|in|the|for|about|around|of|starting|from|again|o'?clock)\b"
)
COURTESY = re.compile(rf"{_POLITE}|[\W_]")
_JOINS = re.compile(rf"(?:(?!about the )(?:{_POLITE})|[和跟与、各(),\s@])*")
_STOP = re.compile(r"[,;!?。\n~]|(?<![ap]\.m)\.(?!\w)")
_CLOSING = re.compile(
    r"(?:[\s)吧哦呀啊哈吗]|好吗|\b(?:please|pls|thanks|sharp|ok)\b)*(?:[,;.!?。\n~]|$)"
)
_SMALL_WORDS = re.compile(r"^\s*on (?=\d)| (?:at|on|in)\s*$")
_ERRAND = re.compile(r"\b(?:to|that|about|i|my|it's)\b")
# Before or after a time, these make it the errand's: "a table for 7pm", 订明天的票.
_OF_ERRAND = re.compile(r"(?:\b(?:for|about|of|the|my|our|a|an|from|to|(?:is|starts) at)|'s) $")
_OWNS = re.compile(r"的(?!时候)|'s\b")
_AFTER_A_TIME = re.compile(r" (?:to|that|about|for|with|and|so|because|if|at)\b")
# Beside a time, these make it another time.
_BENDS_BEFORE = re.compile(
    r"(?:\b(?:before|after|by|until|till|past|half|not|or|last|next|within|than) (?:at |on )?"
    r"|[\d一二两三四五六七八九十百半几上下]|不是|或者?|还是)$"
)
_BENDS_AFTER = re.compile(
    r" ?(?:[以之]?[前后]|[\d多几]|[一二三四五六七八九十]+(?=$|\W|提醒)|或者?|还是|那周"
    rf"|[一-鿿]{{2}}时间|[-:/]\d|(?:or|before|after|ish)\b|(?:to|and) (?:\d|{WORD}\b)"
    r"|(?!to\b|some\b)[a-z]+ time\b|(?!just|test|post)[a-z]{1,2}[sd]t\b)"
)
# Words of time that no form has read. These can change when a reminder is due, wherever they stand.
_UNREAD = re.compile(
    r"每[^\s,。]{0,3}|隔[天周月日]|[农阴]历\S{0,4}|除了\S{0,4}|\S{0,4}除外|节假日|[上中下]旬|[月年周][初中底末]"
    r"|\b(?:except|unless|until|excluding|biweekly|twice|holidays)\b(?: \w+)?"
    r"|\b(?:daily|weekly|monthly|recurring|repeating)(?= reminder| alarm)"
    r"|(?<![\d.])\d\d?/\d\d?(?![\d/]| (?:of|cup|tsp))"
)
# And these, where the time is expected.
TIMELIKE = re.compile(
    r"[\d点时天周月年节晚早午夜旬]|[后前完一两二三四五六七八九十百]$|^等|^到|[下上放][班课学]|醒来|起床|睡|出门|回家"
    r"|\b(?:when|after|before|once|later|soon|next|sometime|tonight)\b"
)
_FEASTS = (
    "easter|thanksgiving|payday|diwali|deepavali|holi|eid|ramadan|hari raya|vesak|hanukkah"
    "|passover|yom kippur|rosh hashanah|purim|nowruz|qingming|new year'?s"
)
_DATELIKE = re.compile(
    rf"\b(?:(?:on|the) {ORDINAL}|next \w+|after next|(?:on|at|by) (?:{_FEASTS})"
    r"|on (?:[\w'.]+ ){0,3}(?:(?:birth)?day|eve|anniversary|festival)"
    r"|(?:when|once|after) (?:i|we)(?:'m|'re| am| are| get| come) back"
    r"|on my \w+|in (?:a|\d+) \w+|(?:day|week|night) (?:before|after|of))\b"
    r"|\w{0,6}(?:[那当]天|[母父]亲节|清明节?|冬至|立[春夏秋冬])(?=,)"
)
# Before a period, these mean some day of it.
_SOME_DAY_OF = re.compile(
    r"\b(?:(?:over|at|on|during) the|(?:end|start|beginning|middle) of(?: the)?) $"
)
_SECOND_THOUGHT = re.compile(r"(?<=[,.。 ])(?:(?<=[,.] )(?:actually|i meant?)\b|我是说).*")
# A reminder this long before an event is surely meant for the event's own day.
_SAME_OCCASION = timedelta(hours=8)


class Run(NamedTuple):
    """Terms that stand together."""

    terms: list[Term]

    @property
    def start(self) -> int:
        return self.terms[0].start

    @property
    def end(self) -> int:
        return self.terms[-1].end


class Chosen(NamedTuple):
    terms: list[Term]
    unread: list[str]  # words of time that could not be used
    doubt: Doubt = Doubt.WORDS


def choose(text: str, terms: Sequence[Term], cue: tuple[int, int], now: datetime) -> Chosen:
    """Returns the terms that say when to remind. `cue` is the span of the words that ask."""
    runs = _runs(text, terms, cue)
    before = [r for r in runs if r.end <= cue[0] and _leads(text, r, cue[0])]
    after = [r for r in runs if r.start >= cue[1] and _JOINS.fullmatch(text, cue[1], r.start)]
    if after and (_has(_terms(before), Clock, Offset) and not text[cue[0]].isascii()):
        after = []
    head = before + [run for run in after if not _OWNS.match(text, run.end)]
    taken, unread = _terms(head), _in_opening(text, terms, cue[1])
    timed = _has(taken, Clock, Offset)
    for run in runs:
        if run not in head and run.start >= cue[1]:
            unread += _out_of_place(text, run, cue[1], taken, timed)
            taken += _from_errand(text, run, cue[1], taken, timed)
            unread += [t.words for t in run.terms if t not in taken and _is_never_errand(t)]
    for run in runs:
        if any(term in taken for term in run.terms):
            unread += _bent(text, run, cue)
    bare = without(text, terms)
    unread += _UNREAD.findall(bare) + _SECOND_THOUGHT.findall(text, cue[1])
    if not _has(taken, Day, Offset, Every):
        unread += _DATELIKE.findall(bare)
    event = _terms([run for run in runs if run.end <= cue[0] and run not in head])
    try:
        taken += _from_event(event, taken, now)
    except Unclear as unclear:
        return Chosen(taken, list(unclear.words), unclear.doubt)
    return Chosen(taken, [words.strip() for words in unread])


def _runs(text: str, terms: Sequence[Term], cue: tuple[int, int]) -> list[Run]:
    runs: list[Run] = []
    for term in terms:
        if cue[0] <= term.start < cue[1]:
            continue
        if runs and _JOINS.fullmatch(text, runs[-1].end, term.start):
            runs[-1].terms.append(term)
        else:
            runs.append(Run([term]))
    return runs


def _terms(runs: Sequence[Run]) -> list[Term]:
    return [term for run in runs for term in run.terms]


def _has(terms: Sequence[Term], *kinds: type) -> bool:
    return any(isinstance(term.meaning, kinds) and term.role is None for term in terms)


def _leads(text: str, run: Run, cue: int) -> bool:
    """Whether the run goes with the cue, and not with an event in a clause of its own."""
    between, opening = text[run.end : cue], _STOP.split(text[: run.start])[-1]
    return not COURTESY.sub("", between + opening if _STOP.search(between) else between)


def _in_opening(text: str, terms: Sequence[Term], start: int) -> list[str]:
    """Returns what is unread between "remind me" and "to", where only a time can stand."""
    bare = without(text, terms)
    if not text[start - 1].isascii():
        return []
    errand = _ERRAND.search(bare, start)
    opening = bare[start : errand.start() if errand else None]
    rest = " ".join(COURTESY.sub(" ", opening).split())
    # With no "to", the errand begins at once: "remind me at 6pm call mum".
    timelike = TIMELIKE.search(rest) or re.match(f"(?:{WORD}|{ORDINAL})\\b", rest)
    if rest and (timelike or (errand and errand[0] in ("to", "that"))):
        pieces = (_SMALL_WORDS.sub("", each) for each in re.split(r"\s{2,}", opening))
        return [each for each in pieces if COURTESY.sub("", each)]
    return []


def _out_of_place(text: str, run: Run, cue_end: int, taken: list[Term], timed: bool) -> list[str]:
    """Returns the words that keep a later run from being either the reminder's or the errand's."""
    lead, words = text[cue_end : run.start], text[run.start : run.end]
    clause = _STOP.split(lead)[-1]
    if timed:
        if (some := _SOME_DAY_OF.search(lead)) and _has(run.terms, Day):
            return [] if _has(taken, Day, Offset) else [some[0] + words]
        # 每天七点叫我，周末九点
        other_days = clause != lead and schedule.repeats(taken) and _has(run.terms, Day)
        return [words] if other_days else []
    if _CLOSING.match(text, run.end) or _OWNS.match(text, run.end) or _OF_ERRAND.search(lead):
        return []
    if words.isascii():
        # "Watch Saturday Night Live", "call at 3pm on Diwali"
        goes_on = _has(run.terms, Day, Clock) and not _AFTER_A_TIME.match(text, run.end)
        return [_STOP.split(text[run.start :])[0]] if goes_on else []
    # Chinese gives the day before the hour, so in 提醒我立冬六点吃饺子 this is the day.
    return [clause] if _has(run.terms, Clock) and COURTESY.sub("", clause) else []


def _from_errand(text: str, run: Run, cue_end: int, taken: list[Term], timed: bool) -> list[Term]:
    """Returns the terms of a later run that still say when to remind."""
    lead, closes = text[cue_end : run.start], _CLOSING.match(text, run.end)
    apart = closes and not COURTESY.sub("", _STOP.split(lead)[-1])
    repeating = schedule.repeats([*taken, *run.terms])
    terms = [
        term
        for term in run.terms
        if not isinstance(length := term.meaning, Lasting)
        or (repeating and not length.length.time and (closes or length.ahead))
    ]
    if apart or (closes and repeating and not _has(terms, Clock, Part, Shift, Offset)):
        return terms
    if closes and lead.endswith(" in the ") and any(map(_is_bare_hour, taken)):
        return [term for term in terms if isinstance(term.meaning, Part)]  # "at 8 ... morning"
    if (_OF_ERRAND.search(lead) and not _has(terms[:1], Lasting)) or _OWNS.match(text, run.end):
        return []
    if not timed:
        # "Remind me in 3 days to ..." has its day. "Remind me before ..." needs the event's.
        return [] if not closes and not _has(terms, Clock, Day, Offset, Every) else terms
    if _has(taken, Shift) and not _has(taken, Day):
        return [term for term in terms if isinstance(term.meaning, Day)]
    english = text[cue_end - 1].isascii() and not re.search(r"\b(?:that|about|i)\b", lead)
    if english and not _has(taken, Day, Offset) and not _has(terms, Clock, Shift, Offset):
        return terms  # "remind me at 6 to call mum tomorrow"
    return [term for term in terms if isinstance(term.meaning, Zone) and not _has(terms, Clock)]


def _is_bare_hour(term: Term) -> bool:
    return isinstance(clock := term.meaning, Clock) and not (clock.fixed or clock.part)


def _is_never_errand(term: Term) -> bool:
    return isinstance(term.meaning, Every | Count | Nonsense)


def _bent(text: str, run: Run, cue: tuple[int, int]) -> list[str]:
    """Returns the run with its neighbours, if they change its meaning: 三点以前, "by five"."""
    before = _BENDS_BEFORE.search(text, cue[1] if run.start >= cue[1] else 0, run.start)
    after = _BENDS_AFTER.match(text, run.end)
    if not (before or after):
        return []
    return [text[before.start() if before else run.start : after.end() if after else run.end]]


def _from_event(event: list[Term], taken: list[Term], now: datetime) -> list[Term]:
    """Returns what an event that was named first adds: 明天三点开会，提前半小时提醒我."""
    event = [term for term in event if not isinstance(term.meaning, Lasting)]
    if not event or _has(taken, Offset):
        return []
    if not _has(taken, Clock):
        return [] if _has(taken, Day) and not _has(taken, Shift) else event
    dated = [term for term in event if isinstance(term.meaning, Day | Every | Nonsense)]
    if _has(taken, Day, Every) or not dated:
        return []
    if _has(taken, Shift) or schedule.repeats(dated):
        return dated
    # 明天考试，晚上八点提醒我复习 may mean either evening.
    on_its_day = schedule.schedule([*dated, *taken], now).at
    try:
        if schedule.schedule(taken, now).at == on_its_day:
            return dated
    except Unclear:
        pass
    if _has(event, Clock):
        ahead = schedule.schedule(event, now).at - on_its_day
        if timedelta() <= ahead <= _SAME_OCCASION:
            return dated
    raise Unclear(Doubt.AMBIGUOUS, *(term.words for term in taken))
