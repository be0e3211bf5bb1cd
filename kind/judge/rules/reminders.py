"""Reads a request to set or cancel a reminder, for an owner whose Kin has no model.

It prefers asking to guessing. Before the cue there may stand only a time and courtesies, so
妈妈提醒我… and "you remind me of…" are no requests.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from kind.judge.rules import dates
from kind.judge.rules.matching import Passage, plain
from kind.mind.reminders import Reminder, Repeat
from kind.mind.text.words import query_terms

LONGEST = 300  # a longer message is no plain request
_FURTHEST = timedelta(days=3660)

_CUE = re.compile(
    r"提醒(?:一下)?我(?![们的了过])(?:一下)?|(?P<call>[叫喊]醒?我(?![们的了过])(?:一[下声])?)"
    r"|(?:设置?|定)一?个提醒|\bremind me\b"
    r"(?! (?:of|what|who|why|how|where|when (?:is|was)|again\W*$))"
    r"|\bset (?:me )?a reminder\b|\bwake me(?: up)?\b"
)
_COURTESY = re.compile(
    r"能不能|可不可以|可以|麻烦|拜托|记得|记住|别忘[了记]|帮我|给我|到时候|的时候|左右|以后|准时|改[成到]"
    r"|[请你您能在再要就都那好的嗯对了哦呀啊吧吗嘛呢啦哈整钟]"
    r"|\b(?:please|pls|can|could|would|will|you|hey|hi|ok|okay|and|also|oh|just|thanks"
    r"|at|on|in|the|for|about|around|o'?clock)\b|[\W_]"
)
_PLEA = re.compile(r"(?<![不还我他她])(?:记得|别忘[了记]|麻烦你?|请你?|到时候)\s*$")
_OFTEN = (
    r"(?:每个?)?(?:周|星期|礼拜)一[到至](?:周|星期|礼拜)?五|每?个?工作日"
    r"|\b(?:(?:every|each) weekday|(?:on )?weekdays|every monday (?:to|through) friday)\b"
)
# Each takes out its own words, and leaves the day or the part of the day for `dates`.
_REPEATS = {
    Repeat.WEEKDAYS: _OFTEN,
    Repeat.DAILY: r"每一?[天日]|天天|每(?=晚|早)|\b(?:every ?day|each day|daily)\b"
    r"|\b(?:every|each)(?= (?:morning|afternoon|evening|night))",
    Repeat.WEEKLY: r"每个?(?=(?:周|星期|礼拜)[一二三四五六日天])"
    r"|\b(?:every week|weekly)\b|\b(?:every|each)(?= [a-z]{3,6}day\b)",
    Repeat.MONTHLY: r"每个?月|\b(?:of )?(?:(?:every|each) month|monthly)\b",
}
_OTHER_REPEAT = re.compile(
    r"每[隔年周两个\d半]|每[一-十]|每小时|隔天|\b(?:every|each) (?:other|\d|two|few|hour|year|half)"
    r"|\b(?:hourly|yearly|weekends?)\b"
)
_SEVERAL_DAYS = re.compile(
    r"(?:周|星期|礼拜)[一二三四五六日][、和到至]?(?:周|星期|礼拜)?[一二三四五六日](?![点十])"
    r"|day(?:,| and) [a-z]{3,6}day"
)
# A time that is counted from another, or one of two, is asked for rather than worked out.
_INDIRECT = re.compile(
    r"提前|[点半分][和跟与、]|\b(?:minutes?|mins?|hours?|days?) (?:before|earlier)|[ap]m and \d"
)
_WAKING = re.compile(r"起床|叫醒|喊醒|\bwake\b|\bget up\b")
_EDGES = re.compile(
    r"^(?:[\W_]|\b(?:to|that|about|at|on|in|the(?= {2})|for|o'?clock)\b"
    r"|的时候|左右|[钟整](?!理)|记得|要)+"
    r"|(?:[\s,.!?~。、…]|\b(?:at|on|in|the|for|please|thanks|o'?clock)\b|好不好|[好行]吗|可以吗|谢谢"
    r"|(?<!酒)吧|[吗哦呀啊哈])+$"
)
_CANCEL = re.compile(
    r"(?:取消|删掉|删除|关掉)(?=.*提醒)|提醒(?:都|给)?(?:取消|删掉|删除|关掉)"
    r"|(?:不用|不要|别|不必)再?(?:提醒我|提醒(?=了)|(?P<call>叫我)(?=起床|了))"
    r"|\b(?:cancel|delete|remove|stop)\b(?=.*\breminders?\b)|\bstop reminding me\b"
    r"|\b(?:don't|do not|no need to) remind me(?= (?:to|about|tomorrow|today|tonight)\b)"
)
_ALL = re.compile(r"所有|全部|都|\ball\b")
_NOT_A_NAME = re.compile(r"提醒|[那这]个|刚才|[把我掉]|\b(?:reminders?|my|that|to|anymore)\b")
_NOT_CANCELLING = re.compile(
    r"(?:别|不要|不用|没)(?:取消|删|关)|提醒我(?=.*(?:取消|删|关掉))|了[吗没]"
)


class Request(NamedTuple):
    text: str  # empty where the owner named nothing
    at: datetime | None  # None where the time has to be asked for
    repeat: Repeat | None = None
    supported: bool = True


class Cancelling(NamedTuple):
    chosen: list[Reminder]  # several only if the owner said all
    matching: list[Reminder]
    once: bool  # a day was named, so later repeats stay


def request(written: str, now: datetime, answer: str = "") -> Request | None:
    """Parses a reminder request at local time `now`. `answer` is the reply to "when?"."""
    passage = Passage(written)
    text, repeat = _without_repeat(passage.text)
    cue = next((each for each in _CUE.finditer(text) if _is_addressed(each, passage)), None)
    if cue is None:
        return None
    waking = bool(_WAKING.search(text))
    if answer:
        told, other_repeat = _without_repeat(plain(answer))
        alone = None if repeat else _time(told, 0, other_repeat, waking, now)
        relative = alone and re.search(r"后|\bin \w+ ?(?:min|h)|half an", told)
        repeat = other_repeat or repeat
        at = alone if relative else _time(f"{told}, {text}", 0, repeat, waking, now)
    else:
        at = None if _INDIRECT.search(text) else _time(text, cue.start(), repeat, waking, now)
    if cue["call"] and not (waking or (at and dates.read(text[: cue.start()], now))):
        return None  # 叫我小明
    supported = not (_OTHER_REPEAT.search(text) or (repeat and _SEVERAL_DAYS.search(text)))
    return Request(_subject(written, text, cue), at if supported else None, repeat, supported)


def is_only_a_time(written: str, now: datetime) -> bool:
    text, _ = _without_repeat(plain(written))
    rest = _COURTESY.sub("", _untimed(_with_at(text)))
    return not rest and dates.read(_with_at(text), now) is not None


def parse_cancellation(
    written: str, pending: Sequence[Reminder], now: datetime
) -> Cancelling | None:
    """Returns which of the pending reminders the message cancels, or None."""
    passage = Passage(written)
    text, _ = _without_repeat(passage.text)
    cue = _CANCEL.search(text)
    if cue is None or _NOT_CANCELLING.search(text):
        return None
    if not (cue[0].startswith("提醒") or _is_addressed(cue, passage)):
        return None
    clause = passage.at(*cue.span())
    first, last = clause.first, clause.last
    said = text[first : cue.start()] + " " + text[cue.end() : last]
    name = _COURTESY.sub(" ", _NOT_A_NAME.sub(" ", _ALL.sub(" ", _untimed(said))))
    chosen, when = _named(name, pending), dates.read(said, now)
    once = _names_a_day(said, now)
    if when:
        chosen = [each for each in chosen if _falls(each.due_at.astimezone(now.tzinfo), when, once)]
    return Cancelling(chosen if len(chosen) == 1 or _ALL.search(said) else [], chosen, once)


def _named(name: str, pending: Sequence[Reminder]) -> list[Reminder]:
    """Returns the reminders that contain most of the name's terms."""
    wanted = set(query_terms(name))
    shared = [len(wanted & set(query_terms(plain(each.text)))) for each in pending]
    needed = max([len(wanted) / 2 + 0.5 * bool(wanted), *shared])
    return [each for each, count in zip(pending, shared, strict=True) if count >= needed]


def _falls(local: datetime, when: dates.When, on_its_day: bool) -> bool:
    clock = when.clock if when.exact else None
    same_time = clock is None or (local.hour % 12, local.minute) == (clock.hour % 12, clock.minute)
    return same_time and (not on_its_day or local.date() == when.day)


def _without_repeat(text: str) -> tuple[str, Repeat | None]:
    """Blanks out the repeat words, keeping positions, and returns the repeat too."""
    found = None
    for repeat, words in _REPEATS.items():
        text, count = re.subn(words, lambda match: " " * len(match[0]), text)
        found = found or (repeat if count else None)
    if found:  # what is left of 每晚 is no word for `dates`, so it is spelt out
        text = re.sub(" ([早晚])(?![上晨])", r"\1上", text)
    return re.sub(r"(\bat \d\d?) to ", r"\1,   ", text), found


def _untimed(text: str) -> str:
    """Blanks out days and times, and the 上 that `dates` leaves of 周一早上 by reading 一早."""
    bare = list(dates.without(text))
    for match in re.finditer("早上", text):
        bare[match.start() : match.end()] = "  "
    return "".join(bare)


def _is_addressed(cue: re.Match[str], passage: Passage) -> bool:
    lead = cue.string[passage.at(*cue.span()).first : cue.start()]
    if _OTHER_REPEAT.match(lead.lstrip()) or _SEVERAL_DAYS.search(lead) or _INDIRECT.search(lead):
        return True
    return bool(_PLEA.search(_untimed(lead))) or not _COURTESY.sub("", _untimed(lead))


def _with_at(text: str) -> str:
    """Prefixes "at" to a bare number such as "8", so that it parses as a time."""
    return re.sub(r"^\s*(?=\d\d?\W*$|\d\d?, )", "at ", text)


def _time(
    text: str, near: int, repeat: Repeat | None, waking: bool, now: datetime
) -> datetime | None:
    text = re.sub(r"(\bat \d\d?) (?=remind )", r"\1, ", _with_at(text))
    # Nobody asks to be woken at six in the evening without saying so.
    says_later = re.search(r"午|晚|夜|noon|evening|night|\dpm| pm", text)
    hint = ", 早上" if waking and not says_later else ""
    since = datetime.combine(now, time(), now.tzinfo) if repeat else now
    when = dates.read(text + hint, since, near)
    if when is None or when.clock is None or not (when.exact or re.search(r"\bnoon", text)):
        return None
    if not timedelta(days=-31) <= when.day - now.date() <= _FURTHEST:
        return None
    at = datetime.combine(when.day, when.clock, now.tzinfo)
    if repeat in (Repeat.WEEKLY, Repeat.MONTHLY):
        return at if _names_a_day(text, now) else None
    if repeat or at.astimezone(UTC) > now:
        return at
    return None if _names_a_day(text, now) else at + timedelta(days=1)


def _names_a_day(text: str, now: datetime) -> bool:
    elsewhere = now.date() - _FURTHEST
    when = dates.read(text, now, otherwise=elsewhere)
    return when is not None and when.day != elsewhere


def _subject(written: str, text: str, cue: re.Match[str]) -> str:
    """Returns the owner's words after the cue, or else before it, without the time."""
    bare = _untimed(text)
    kept = [
        letter if left == was else " "
        for letter, left, was in zip(written, bare, plain(written), strict=True)
    ]
    for start, end in ((cue.end(), len(text)), (0, cue.start())):
        part = "".join(kept[start:end])
        for edge in reversed(list(_EDGES.finditer(plain(part)))):
            part = part[: edge.start()] + part[edge.end() :]
        if _COURTESY.sub("", plain(part)):
            if start == 0:
                return written.strip()  # "the meeting is at three, so remind me at two"
            return re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", " ".join(part.split()))
    return ""
