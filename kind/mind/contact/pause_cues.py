"""Detects "stop messaging me" and its opposite without a model, so that both work at once.

A cue must be a whole clause, give or take a few polite words. So a denial ("don't stop
messaging me"), a condition or a remark about someone else fails to match, with no special case.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time
from typing import NamedTuple

from config.language import Language
from kind.mind.ranking.forms import plain
from kind.mind.times.scan import scan
from kind.mind.times.schedule import Unclear, schedule
from kind.mind.times.terms import Day, Lasting, Role, Term

_MAX_CHARS = 400  # anything longer is more likely pasted than said
# Every cue, here and in `preference_cues`, holds one of these.
_OF_CONTACT = re.compile(
    "消息|[信讯]息|微信|找我|联[系络]|打扰|吵我|给我发|messag|text|contact|writ|ping|disturb"
    "|[没不]有?回|repl|answer|respond"
)
_QUOTED = re.compile(
    r'“[^”]*”|「[^」]*」|『[^』]*』|"[^"]*"|`[^`]*`|(?<!\w)\'.*?\'(?!\w)|^>.*', re.M
)
_SENTENCE = re.compile(r"[^.!?。\n]+[?]?")
_BREAK = re.compile(r"[,;~、…]|:(?![0-5]\d)|(?<=[一-鿿]) +| but | - ")
_HEARSAY = re.compile(
    r"[他她][^,:]*?(?:说|讲|回|发|问)|(?:说|讲|写道?|发来)[了的]?(?:一句)?$|如果|要是|假如|翻译"
    r"|我还?[没不]有?回[复覆你]*(?:消息)?(?:的话|的时候|时|之?前)$"
    r"|\b(?:said|says|told|tell (?:him|her|them)|wrote|texted|replied|like|if|when|translate)\b"
)
_INSISTING = re.compile(r"^(?:i said|i told you|i'?d like|我(?:都|不是)?(?:跟你)?说[了过]?)")

_MORNING = time(6)
_SHORT_UNITS = {"m": "minute", "min": "minute", "h": "hour", "d": "day", "w": "week"}
_SHORT_UNIT = re.compile(rf"(?<=\d) ?({'|'.join(_SHORT_UNITS)})s?$")
_ENDS = re.compile(r"\b(?:until|till|before)\b|前[先都就请你]*[别不]")
# What ties a time to the cue: "for today", "before Friday", 周五之前.
_TIES = re.compile(r"\b(?:for|until|till|before|at)(?= +\0)|(?<=\0)[以之]?前")

_LEAD = (
    "(?:(?:please|pls|just|ok|okay|hey|kin|so|and|now|seriously|from now on|(?:can|could|would) you"
    "|i (?:want|need) you to|i'?d like you to|i (?:said|told you(?: to)?))"
    " |我(?:都|不是)?说[了过]|"
    "请|你|麻烦|拜托|求你|先|暂时|以后|现在|最近|这段时间|都|就|那|好了|能不能|可以)*"
)
_TAIL = (
    "(?: (?:please|pls|now|for now|for a while|again|any ?more|first|ok|thanks)"
    "|了|吧|啦|啊|呀|哦|好吗|好不好|行吗|谢谢)*"
)
_ME = (
    "(?:(?:给|跟)我发(?:消息|信息|讯息|微信)|(?:发(?:消息|信息|讯息)|传讯息)(?:给我)?"
    "|来?找我|联[系络]我)"
)
_VERB = "(?:message|text|contact|write to|ping) me"
_DOING = "(?:(?:messaging|texting|contacting|writing to|pinging) me|sending me messages)"
_STOP = (
    f"(?:stop|quit) {_DOING}|(?:never|(?:don'?t|do not) ever) {_VERB}|no more messages"
    f"|(?:don'?t|do not) {_VERB} (?:again|any ?more|first)|pause (?:contact|your messages)"
    f"|(?:别|不要|不许|不用)(?:再主动|再|主动){_ME}|(?:别|不要){_ME}了|(?:停止|暂停)主动(?:{_ME}|联系)"
    f"|停止{_ME}"
)
# Beside other words, and with no time named, this is only "not now".
_NOT_NOW = f"(?:don'?t|do not) {_VERB}|(?:别|不要){_ME}"
_RESUME = (
    f"(?:you (?:can|may)|feel free to) {_VERB}|(?:you can )?(?:start|resume|keep) {_DOING}"
    f"|{_VERB} again|resume (?:contact|your messages)"
    f"|(?:又?可以|继续|恢复)(?:继续|再|重新)?(?:主动)?{_ME}|恢复(?:主动)?联系"
)


def politely(cue: str) -> re.Pattern[str]:
    return re.compile(f"{_LEAD}(?:{cue}){_TAIL}")


_IS_STOP, _IS_NOT_NOW, _IS_RESUME = map(politely, (_STOP, _NOT_NOW, _RESUME))


class ContactCue(NamedTuple):
    pause: bool
    until: datetime | None
    words: str
    language: Language


def may_ask(text: str) -> bool:
    """A cheap prefilter for contact cues, so that most messages are saved without parsing."""
    return len(text) <= _MAX_CHARS and _OF_CONTACT.search(plain(text)) is not None


def read(text: str, local: datetime) -> ContactCue | None:
    """Returns the last pause or resume cue in a message sent at that local time, if any."""
    found, said = None, list(clauses(text))
    whole = _words_only(_unquoted(text)) if said else ""
    for clause in said:
        found = _cue(clause, _words_only(clause) == whole, local) or found
    return found


def length(words: str, local: datetime) -> datetime | None:
    """Returns the end of a pause that is given only by its length, such as "2 hours" or "今天"."""
    words = _SHORT_UNIT.sub(lambda unit: f" {_SHORT_UNITS[unit[1]]}s", plain(words))
    clause = f"for {words}" if words[:1].isdigit() else words
    return _until(scan(clause, local.date()), clause, local)


def clauses(text: str) -> Iterator[str]:
    """Yields the clauses in which the owner speaks for themselves, skipping hearsay."""
    for sentence in sentences(text):
        for clause in map(str.strip, _BREAK.split(sentence)):
            if _HEARSAY.search(_INSISTING.sub("", clause)):
                break
            yield clause


def sentences(text: str) -> list[str]:
    """Splits a text into sentences, leaving out anything quoted."""
    return _SENTENCE.findall(_unquoted(text)) if may_ask(text) else []


def _unquoted(text: str) -> str:
    return _QUOTED.sub("“”", plain(text).replace("’", "'"))


def _cue(clause: str, alone: bool, local: datetime) -> ContactCue | None:
    terms = scan(clause, local.date())
    until = _until(terms, clause, local)
    if terms and until is None:
        terms = []  # "at night" asks for something other than a pause
    marked = clause
    for term in reversed(terms):
        marked = f"{marked[: term.start]}\0{marked[term.end :]}"
    words = _words_only(_TIES.sub("", marked).replace("\0", ""))
    language: Language = "en" if words.isascii() else "zh"
    if _IS_STOP.fullmatch(words) or ((alone or until) and _IS_NOT_NOW.fullmatch(words)):
        return ContactCue(True, until, _words_only(clause), language)
    if _IS_RESUME.fullmatch(words) and not clause.endswith("?"):
        return ContactCue(False, None, _words_only(clause), language)
    return None


def _until(terms: list[Term], clause: str, local: datetime) -> datetime | None:
    """Returns when a pause ends, if the terms name a stretch of time that starts now."""
    ends = bool(terms) and (terms[0].role is Role.UNTIL or bool(_ENDS.search(clause)))
    match [term.meaning for term in terms]:
        case [Lasting(length=length)]:
            return local.astimezone(UTC) + length.roughly
        case [Day() as day] if ends or day.first <= local.date() < day.end:
            end = datetime.combine(day.first if ends else day.end, _MORNING, local.tzinfo)
            return end if end > local else None
    # "Not before ten" is a habit, but "not until ten" and "not before ten tomorrow" are for once.
    if ends and (re.search("until|till", clause) or any(isinstance(t.meaning, Day) for t in terms)):
        with suppress(Unclear):
            found = schedule([term._replace(role=None) for term in terms], local)
            return None if found.rrule else found.at
    return None


def _words_only(text: str) -> str:
    """Strips emoji and punctuation, except apostrophes and quotation marks."""
    return " ".join(re.sub(r"[^\w'“”]", " ", text).split())
