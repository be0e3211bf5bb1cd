"""Detects "stop messaging me" and its opposite without a model, so that both work at once.

A cue must be a whole clause, give or take a few polite words. So a denial ("don't stop
messaging me"), a condition or a remark about someone else fails to match, with no special case.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from config.language import Language
from kind.mind.ranking.forms import plain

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

_NUMBERS: dict[str, float] = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "a few": 3}
_NUMBERS |= {"几": 3, "两": 2, "半": 0.5}
_NUMBERS |= {each: number for number, each in enumerate("一二三四五六七八九十", 1)}
_UNITS = {"minute": 1, "分钟": 1, "hour": 60, "小时": 60, "day": 1440, "天": 1440}
_UNITS |= {"week": 10_080, "周": 10_080, "星期": 10_080, "month": 43_200, "月": 43_200}
_SPAN = rf"(\d{{1,3}}|{'|'.join(_NUMBERS)}) ?个?({'|'.join(_UNITS)})s?"
_FOR = re.compile(rf"for (?:the next )?{_SPAN}|(?:接下来|这)?{_SPAN}之?内?(?=[先都就]?[别不]|$)")
_SHORT_UNITS = {"m": "minute", "min": "minute", "h": "hour", "d": "day", "w": "week"}
_SHORT_UNIT = re.compile(rf"(?<=\d) ?({'|'.join(_SHORT_UNITS)})s?$")
_TODAY = re.compile(r"(?:for )?(?:today|tonight)|until tomorrow|今天|今晚")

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
    words = _SHORT_UNIT.sub(lambda unit: _SHORT_UNITS[unit[1]], plain(words).removeprefix("for "))
    until = _until(f"for {words}", local)
    return until if until and until > local else None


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
    until = _until(clause, local)
    words = _words_only(_TODAY.sub("", _FOR.sub("", clause)))
    language: Language = "en" if words.isascii() else "zh"
    if _IS_STOP.fullmatch(words) or ((alone or until) and _IS_NOT_NOW.fullmatch(words)):
        return ContactCue(True, until, _words_only(clause), language)
    if _IS_RESUME.fullmatch(words) and not clause.endswith("?"):
        return ContactCue(False, None, _words_only(clause), language)
    return None


def _until(clause: str, local: datetime) -> datetime | None:
    if span := _FOR.search(clause):
        count, unit = filter(None, span.groups())
        minutes = (int(count) if count.isdecimal() else _NUMBERS[count]) * _UNITS[unit]
        return local.astimezone(UTC) + timedelta(minutes=minutes)
    if _TODAY.search(clause):
        return datetime.combine(local.date() + timedelta(days=1), time(6), local.tzinfo)
    return None


def _words_only(text: str) -> str:
    """Strips emoji and punctuation, except apostrophes and quotation marks."""
    return " ".join(re.sub(r"[^\w'“”]", " ", text).split())
