"""Detects "that's not you" without a model, and finds the trait meant if that is clear.

The same words are said of a photograph, or of a quiet evening by someone who misses the trait.
So a cue must be a whole clause, and any sign of another reading leaves every trait alone.
"""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from kind.errors import Invalid
from kind.mind.contact.habits import quotes
from kind.mind.growth.records import Trait, TraitState
from kind.mind.ranking.forms import plain
from kind.mind.sources import Role, Source
from kind.mind.text.finding_match import key_terms

_MAX_CHARS = 400  # anything longer is more likely pasted than said
_JUST_SAID = timedelta(hours=2)
_NEWLY_ESTABLISHED = timedelta(days=7)
_MAX_QUOTE_AGE = timedelta(days=1)  # among old messages, a model could find words for anything

_CLAUSE = re.compile(r"[^.!?。,;:~、…\n]+\??")
_BREAK = re.compile(r"(?<=[一-鿿]) +| but | - |—")

_ISNT = "(?:'?s not| is not| isn'?t)"
_ARENT = "you(?:'?re not| are not| aren'?t)"
_REALLY = "(?:可|根本|真的?|才|并|一点儿?[都也]|完全|其实)*"
_CUE = (
    f"(?:that|this|it)(?:{_ISNT}|'?s (?:just|really|so) not) (?:really )?"
    "(?:you|like you|who you are|how you are)"
    f"|(?:that|this|it) doesn'?t sound like you|{_ARENT} (?:really )?like (?:that|this)"
    f"|{_ARENT} that (?:kind|sort) of person"
    f"|[这那](?:个|样)?{_REALLY}不(?:像是?|是)(?:真正的)?你(?:的性格|的风格)?"
    f"|你{_REALLY}不是[这那](?:样|种)(?:的人|人|的)?"
)
# These name what they deny, so they count only where those words fit a trait.
_NAMING = (
    f"{_ARENT} (?:really )?(?:someone|the (?:kind|sort|type)(?: of person)?) (?:who|that|to) (.+)"
    f"|{_ARENT} (?:really )?an? (.+) person|(.+){_ISNT} (?:really )?(?:you|who you are)"
    f"|你{_REALLY}不是(?:一?个|那种)?(.+)的人|(.+?){_REALLY}不像你"
)
_LEAD = "(?:(?:no|nah|hey|honestly|actually|well|kin|i think|come on) |不对|我觉得|其实|说真的)*"
_TAIL = "(?: at all| really|啊|呀|啦|哦|了)*"
_IS_CUE, _IS_NAMING = (re.compile(f"{_LEAD}(?:{cue}){_TAIL}") for cue in (_CUE, _NAMING))
_ASIDE = re.compile(f"{_LEAD}(?:no|nope|nah|wrong|hmm+|不|不对|不是|错了|嗯|哎)?")
_DENYING = re.compile("不[像是]|not|n'?t")  # in every cue, and quick to rule out
_MENTION = re.compile(f"{_CUE}|不像你|你{_REALLY}不是.+的人|not (?:really )?(?:like )?you\\b")

_OTHER_READINGS = {
    "negation": r"\b(?:not|never|no|stop(?:ped)?|\w+n't|dont|didnt)\b|[不没别]",
    "a passing mood": r"\b(?:today|tonight|lately|usually|ok|okay|wrong|happened)\b"
    "|今天|今晚|最近|平时|怎么|突然|居然|还好",
    "hearsay": r"\b(?:he|she|they|if|when|translate)\b|[他她]|朋友|如果|要是|假如|翻译",
    "a likeness": r"\b(?:photo|picture|avatar|drawing|voice)\b|照片|图|头像|画|声音",
    "a jest": r"\b(?:kidding|lol|jk|(?:ha){2,})\b|哈哈|开玩笑的|逗你",
}
_OTHER_READING = re.compile("|".join(_OTHER_READINGS.values()))
# Words that any sentence about a character may hold.
_GENERAL = key_terms("kin owner tend like often always really say said think 喜欢 总是 经常 觉得")


def may_deny(text: str) -> bool:
    """A cheap prefilter: whether a message may deny a trait, and is worth showing a model."""
    if len(text) > _MAX_CHARS or not _DENYING.search(text := _plain(text)):
        return False
    return bool(_MENTION.search(text) or any(map(_IS_NAMING.fullmatch, _clauses(text))))


def denied_trait(said: Source, traits: Sequence[Trait], before: Sequence[Source]) -> Trait | None:
    """Returns the trait that a message denies. `before` is the conversation leading up to it."""
    rest = _without_cue(said.text)
    if rest is None or _OTHER_READING.search(rest):
        return None
    traits = [trait for trait in traits if trait.created_at <= said.at]
    if rest:
        return _named(rest, traits)
    if own := [s.text for s in before if s.role is Role.KIN and said.at - s.at <= _JUST_SAID]:
        return _named(" ".join(own), traits)  # it answers what Kin has just said
    established = [trait for trait in traits if trait.state is TraitState.ESTABLISHED]
    newest = max(filter(None, (trait.established_at for trait in established)), default=None)
    if newest is None or said.at - newest > _NEWLY_ESTABLISHED:
        return None
    return _only([trait for trait in established if trait.established_at == newest])


def verify_words(trait: Trait, quote: str, source: Source, now: datetime) -> None:
    """Raises `Invalid` unless the quote entitles a host's model to revoke the trait."""
    if source.role is not Role.OWNER or source.historical:
        raise Invalid("only the owner's own live words can revoke a trait")
    if source.at < trait.created_at or now - source.at > _MAX_QUOTE_AGE:
        raise Invalid("that message is over a day old, or older than the trait: ask the owner")
    if not quotes(quote, source):
        raise Invalid("the quote is not in the owner's message")
    if not (may_deny(quote) or _named(quote, [trait])):
        raise Invalid("the quote says nothing about that trait: ask the owner to say it in full")


def _without_cue(text: str) -> str | None:
    """Returns a message's words other than its cue, or None if it has no cue."""
    if len(text) > _MAX_CHARS:
        return None
    rest, cued = list[str](), False
    for clause in _clauses(_plain(text)):
        if _IS_CUE.fullmatch(clause):
            cued = True
        elif naming := _IS_NAMING.fullmatch(clause):
            cued = True
            rest += filter(None, naming.groups())
        elif not _ASIDE.fullmatch(clause):
            rest.append(clause)
    return " ".join(rest) if cued else None


def _named(text: str, traits: Sequence[Trait]) -> Trait | None:
    words = {term for term in key_terms(plain(text)) - _GENERAL if len(term) > 1}
    return _only([trait for trait in traits if words & key_terms(plain(trait.text))])


def _only(traits: Sequence[Trait]) -> Trait | None:
    return traits[0] if len(traits) == 1 else None


def _plain(text: str) -> str:
    return plain(text).replace("’", "'")


def _clauses(text: str) -> list[str]:
    """Splits into clauses without emoji. Question and quotation marks stay, to spoil a cue."""
    parts = (part for clause in _CLAUSE.findall(text) for part in _BREAK.split(clause))
    return [" ".join(re.sub(r"[^\w'?\"“”「」>]", " ", part).split()) for part in parts]
