"""Reads a request to list, cancel, move or snooze reminders, for a Kin with no model."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from kind.judge.rules.matching import Passage, plain
from kind.judge.rules.reminder_times import COURTESY
from kind.judge.rules.reminders import is_addressed, told
from kind.mind.reminders import Reminder
from kind.mind.text.words import query_terms
from kind.mind.times import clocks, lengths, reading
from kind.mind.times.scan import scan, without
from kind.mind.times.schedule import Doubt, Unclear, moved, repeats, schedule
from kind.mind.times.terms import Clock, Day, Lasting, Length, Offset, Part, Term

SNOOZE = timedelta(minutes=10)

_LIST = re.compile(
    r"(?:有|设了|定了)(?:哪些|什么|几个|多少个?)提醒|^我?还?有没有提醒|^我?还?有提醒吗|提醒(?:都?有哪些|列表)"
    r"|^(?:帮我|给我)?(?:看看?|查看?|列出?)(?:一?下)?(?:我的|所有的?|全部)*提醒\W*$|^我的提醒\W*$"
    r"|\b(?:what|which|any|how many) reminders\b|^(?:my )?reminders\W*$"
    r"|\b(?:list|show|see|check|what are)(?: me)?(?: all)?(?: my| the)? reminders\b"
)
_CANCEL = re.compile(
    r"(?:取消|删掉|删除|关掉)(?=.*提醒)|提醒(?:都|给)?(?:取消|删掉|删除|关掉)"
    r"|(?:不用|不要|别|不必)再?(?:提醒我|提醒(?=了)|(?P<call>叫我)(?=起床|了))"
    r"|\b(?:cancel|delete|remove|stop)\b(?=.*\breminders?\b)|\bstop reminding me\b"
    r"|\b(?:don't|do not|no need to) remind me(?= (?:to|about|tomorrow|today|tonight)\b)"
)
_ALL = re.compile(r"所有|全部|都|\ball\b")
_NOT_A_NAME = re.compile(r"提醒|[那这]个|刚才|[把我掉]|\b(?:reminders?|my|that|it|to|anymore)\b")
_NOT_CANCELLING = re.compile(
    r"(?:别|不要|不用|没)(?:取消|删|关)|提醒我(?=.*(?:取消|删|关掉))|了[吗没]"
    r"|每.*(?:提醒|叫)我.*[, ](?:周|星期|礼拜).(?:不用|不要|别)"  # the days off of a new repeat
)
_ASK = (
    r"(?:(?:please|can you|could you|ok|no|actually|sorry|wait|oh)\b"
    r"|请|帮我|麻烦你?|不对|算了|还是|那就?|[, ])*"
)
_MOVE = tuple(
    re.compile(_ASK + pattern)
    for pattern in (
        r"(?P<name>.*?提醒(?!我)|)(?:的?时间)?(?:(?:改|挪|调|换|推迟|推|延后|提前)[到成为至在]"
        r"|(?P<later>推迟|推后|延后|往后[推挪])|(?P<earlier>提前|提早))(?P<time>(?:(?!提醒我).)+)",
        r"(?:move|change|reschedule|push|postpone|delay|bring) (?P<name>it|that|.*\breminder\b.*)"
        r" (?:to|until) (?P<time>.+)",
        r"(?:move|push|bring|make) (?P<name>it|that|.*\breminder\b.*?)"
        r" (?:(?P<later>back)|(?P<earlier>forward|up)) (?:by )?(?P<time>.+)",
        r"(?P<later>postpone|delay) (?P<name>it|that|.*\breminder\b.*) (?:by|for) (?P<time>.+)",
        r"make (?P<name>it|that) (?P<time>.+)",
        r"(?P<name>)(?:(?:no|actually|sorry|i meant?)\b|不对|说错了|我是说)[, ]*是?(?P<time>.+)",
    )
)
_SNOOZE = tuple(
    re.compile(_ASK + pattern + r"(?:吧|好吗|,? please)?\W*")
    for pattern in (
        r"snooze(?: it| that| this| the reminder)?(?: (?P<time>.+?))?",
        r"remind me (?:again|later)(?: (?P<time>(?:(?!\b(?:to|about|that)\b).)+?))?",
        r"remind me (?P<time>.+) again",
        r"(?:稍后|晚点儿?|(?P<time>.*?))再(?:提醒|叫)(?:一下)?我?(?:一[下次遍])?",
        r"稍后提醒我?",
        r"再(?P<time>过.+?)(?:提醒|叫)我",
    )
)


class Choice(NamedTuple):
    chosen: list[Reminder]  # several only if the owner said all
    matching: list[Reminder]
    once: bool  # a day was named, so later repeats stay
    partly: bool = False  # it is about some times of a repeat, and not just the next


class Move(NamedTuple):
    name: str  # empty for "make it seven", which is about the reminder just spoken of
    time: str
    direction: int  # 1 or -1 if `time` is how far to move it, and else 0


def is_listing(written: str) -> bool:
    return _LIST.search(plain(written)) is not None


def parse_cancellation(written: str, pending: Sequence[Reminder], now: datetime) -> Choice | None:
    """Returns which of the pending reminders the message cancels, or None."""
    passage = Passage(written)
    text = passage.text
    cue = _CANCEL.search(text)
    if cue is None or _NOT_CANCELLING.search(text):
        return None
    if not (cue[0].startswith("提醒") or is_addressed(cue, passage, now)):
        return None
    clause = passage.at(*cue.span())
    return choose(f"{clause.before} {clause.after}", pending, now)


def choose(said: str, pending: Sequence[Reminder], now: datetime) -> Choice:
    """Returns the reminders that some plain words pick out, by their text, day or hour."""
    terms = scan(said, now.date())
    name = COURTESY.sub(" ", _NOT_A_NAME.sub(" ", _ALL.sub(" ", without(said, terms))))
    found, when = _named(name, pending), reading.when(said, now)
    once = not repeats(terms) and any(map(_is_one_day, terms))
    named = found
    if when:
        found = [each for each in found if _falls(each.due_at.astimezone(now.tzinfo), when, once)]
    found = [each for each in found if all(_covers(term, each, now) for term in terms)]
    partly = not found and any(each.rule for each in named) and any(map(_is_of_days, terms))
    return Choice(found if len(found) == 1 or _ALL.search(said) else [], found, once, partly)


def _is_of_days(term: Term) -> bool:
    meaning = term.meaning
    return isinstance(meaning, Day) or (isinstance(meaning, Lasting) and not meaning.length.time)


def _is_one_day(term: Term) -> bool:
    return isinstance(day := term.meaning, Day) and day.single and "," not in day.rule


def _covers(term: Term, reminder: Reminder, now: datetime) -> bool:
    """Whether words for several days, as 下周 or "on weekends", take in the whole reminder."""
    day = term.meaning
    if not _is_of_days(term) or term.words in plain(reminder.text):
        return True
    if not isinstance(day, Day) or term.role:
        return False
    if _is_one_day(term):
        return True
    if reminder.rrule:
        return day.rule in reminder.rrule.split(";")
    return day.first <= reminder.due_at.astimezone(now.tzinfo).date() < day.end


def parse_move(written: str, now: datetime) -> Move | None:
    for found in filter(None, (pattern.fullmatch(plain(written)) for pattern in _MOVE)):
        said = found.groupdict()
        direction = 1 if said.get("later") else -1 if said.get("earlier") else 0
        name = "" if said["name"] in ("it", "that") else said["name"]
        if name or told(said["time"], now):
            return Move(name, said["time"], direction)
    return None


def names_a_day(move: Move, now: datetime) -> bool:
    return any(isinstance(term.meaning, Day) for term in told(move.time, now))


def new_time(move: Move, due_at: datetime, now: datetime) -> tuple[datetime, bool]:
    """Returns where a reminder moves to, and whether only its next time is meant.

    It keeps its day or its hour, if none is named.
    """
    old, terms = due_at.astimezone(now.tzinfo), told(move.time, now)
    meanings = [term.meaning for term in terms]
    if not terms or repeats(terms):
        raise Unclear(Doubt.WORDS, move.time.strip())
    if move.direction:
        match meanings:
            case [Lasting(length=length)] if not length.vague:
                at = moved(old, length.times(move.direction))
                if at <= now:
                    raise Unclear(Doubt.PASSED, f"{at:%H:%M}")
                return at, False
        raise Unclear(Doubt.WORDS, move.time.strip())
    kinds = {type(meaning) for meaning in meanings}
    once = any(isinstance(m, Offset) or (isinstance(m, Day) and not m.floating) for m in meanings)
    of_day = Part in kinds or any(isinstance(each, Day) and each.part for each in meanings)
    if not (of_day or kinds & {Clock, Offset}):
        terms.append(Term(0, 0, f"{old:%H:%M}", Clock(old.hour, old.minute, fixed=True)))
    if not kinds & {Day, Offset}:
        terms.append(Term(0, 0, "", Day(old.date(), old.date() + timedelta(days=1))))
    return schedule(terms if of_day else [_near(term, old) for term in terms], now).at, once


def parse_snooze(written: str, now: datetime) -> datetime | Unclear | None:
    """Returns when to say the last reminder again, or None if that is not what is asked."""
    found = next(filter(None, (pattern.fullmatch(plain(written)) for pattern in _SNOOZE)), None)
    if found is None:
        return None
    words = (found.groupdict().get("time") or "").strip()
    words = re.sub("^(?:until|till) ", "at ", words)
    if re.fullmatch(lengths.LENGTH, bare := words.removeprefix("for ")):
        words = f"in {bare}"
    terms = told(words, now)
    vague = any(isinstance(each := term.meaning, Offset) and each.length.vague for term in terms)
    if vague or not words:
        return moved(now, Length(time=SNOOZE))
    if not terms:
        # 妈妈明天再提醒我 is left to the reader of requests, which knows who is being asked.
        return Unclear(Doubt.WORDS, words) if found[0].isascii() else None
    try:
        at = schedule([term._replace(role=None) for term in terms], now)
    except Unclear as unclear:
        return unclear
    return Unclear(Doubt.WORDS, words) if at.rrule else at.at


def _near(term: Term, old: datetime) -> Term:
    """Reads a bare hour as the nearer one: from 20:00, 改到九点 is 21:00."""
    clock = term.meaning
    if not isinstance(clock, Clock) or clocks.minutes(clock) is not None:
        return term
    hours = {clock.hour % 12, clock.hour % 12 + 12} - set(range(5) if old.hour >= 5 else ())
    hour = min(sorted(hours), key=lambda each: abs(each - old.hour))
    return term._replace(meaning=clock._replace(hour=hour, fixed=True))


def _named(name: str, pending: Sequence[Reminder]) -> list[Reminder]:
    """Returns the reminders that contain most of the name's terms."""
    wanted = set(query_terms(name))
    shared = [len(wanted & set(query_terms(plain(each.text)))) for each in pending]
    needed = max([len(wanted) / 2 + 0.5 * bool(wanted), *shared])
    return [each for each, count in zip(pending, shared, strict=True) if count >= needed]


def _falls(local: datetime, when: reading.When, on_its_day: bool) -> bool:
    clock = when.clock if when.exact else None
    same_time = clock is None or (local.hour % 12, local.minute) == (clock.hour % 12, clock.minute)
    return same_time and (not on_its_day or local.date() == when.day)
