"""Parses a query into its terms, its dates, and whose words it asks for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import NamedTuple

from kind.mind.ranking import periods
from kind.mind.ranking.forms import form_of, is_han, needle, plain, terms_of
from kind.mind.sources import Role
from kind.mind.text.words import COMMON, runs

_MAX_CHARACTERS = 2_000
_MAX_TERMS = 256
_MAX_PERIODS = 3
_SMALL_HOME, _TERMS_IN_A_LARGE_HOME = 5_000, 28

# Question words, which the answer will not contain.
_ASKING = re.compile(
    r"还?记不?记?得|为?什么(?:时候)?|怎么样?|哪[里儿个些天]?|来着|[说提聊讲][过了到]"
    r"|\b(?:remember|mention(?:ed)?|(?:kinds?|types?) of|how (?:many|long|often))\b"
)
_WHEN = re.compile(
    r"什么时候|哪一?[天年]|几[月号点]|多久|\b(?:when|how long|wh\w+ (?:year|month))\b"
)
_SAID = (
    r"{zh}(?:[之以]前|上次|[跟和给对][你我])*(?:说|提|讲|告诉|推荐|建议|答应)"
    r"|\b{en} (?:say|said|t[eo]ll?d?|mention|recommend|suggest|promis)"
)
_VOICES = {
    Role.OWNER: re.compile(_SAID.format(zh="(?<![跟和给对])我", en="i")),
    Role.KIN: re.compile(_SAID.format(zh="(?<![跟和给对])你", en="you")),
}
# "Kin, where did I park?" addresses Kin, and does not ask what Kin said.
_ADDRESS = re.compile(r"^(?:hey |hi )?\w{1,12},|, ?\w{1,12}\W*$")
_COMMON = frozenset(form_of(" ".join(COMMON)).split())
# Grammatical characters. They are part of many words too, so they count, but for little.
_FUNCTION_CHARS = frozenset(
    "很好不一要会能可以想说看到去来得着过把被给对让但而或与又再才只没真太最些样什怎为因所如果时候"
    "上下里中哈嗯哇嘿哎呜啥呗之其于从跟比更已经然后"
).union(COMMON)
_FUNCTION_WEIGHT = 0.3
_MAX_REPEATS = 3


class Span(NamedTuple):
    start: datetime
    end: datetime


class Query(NamedTuple):
    terms: Mapping[str, float]  # each with its weight in the query
    form: str = ""
    spans: Sequence[Span] = ()
    about: str = ""  # the form in which a speaker's name is looked for
    voice: Role | None = None  # "you said", "我说过"
    asks_when: bool = False


def read(text: str, now: datetime) -> Query:
    """Parses a query, or the two ends of a long one. `now` is in the home's zone."""
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} {text[-_MAX_CHARACTERS // 2 :]}"
    text = " ".join(plain(text).split())
    form = form_of(text)
    days, undated = periods.read(text, now.date())
    terms = terms_of(form_of(_ASKING.sub(" ", undated)))
    # A message may hold the very words of a date, but 上 and 周 apart say nothing of 上周.
    dated = form_of("".join(a if a != b else " " for a, b in zip(text, undated, strict=True)))
    terms += [term for term in terms_of(dated) if len(term) > 1]
    uncommon = [term for term in dict.fromkeys(terms) if not is_common(term)]
    kept = (uncommon if uncommon or days else terms_of(form))[-_MAX_TERMS:]
    voices = [role for role, cue in _VOICES.items() if cue.search(undated.replace("  ", ""))]
    return Query(
        form=form,
        terms={term: _weight(term, form) for term in kept},
        spans=[
            Span(*(datetime.combine(day, time(), now.tzinfo) for day in each))
            for each in days[:_MAX_PERIODS]
        ],
        about=form_of(_ADDRESS.sub(" ", text)),
        voice=voices[0] if len(voices) == 1 else None,
        asks_when=bool(_WHEN.search(text)),
    )


def lookup_terms(query: Query, total: int) -> list[str]:
    """Picks the terms to look up. In a large home each costs more, and one character says less."""
    if total <= _SMALL_HOME:
        return list(query.terms)

    def usefulness(term: str) -> float:
        return query.terms[term] * (len(set(term) - _FUNCTION_CHARS) if is_han(term) else 2)

    return sorted(query.terms, key=usefulness, reverse=True)[:_TERMS_IN_A_LARGE_HOME]


def without(names: Iterable[str], text: str) -> str:
    """Removes speakers' names, which pull a vector toward every greeting that contains them."""
    rest = text
    for name in names:
        rest = re.sub(rf"(?<![a-z]){re.escape(name)}(?:['’]s)?(?![a-z])", "", rest, flags=re.I)
    return rest if runs(rest) else text


def is_common(term: str) -> bool:
    return _COMMON.issuperset(term) if is_han(term) else term in _COMMON


def _weight(term: str, form: str) -> float:
    repeats = min(max(f" {form} ".count(needle(term)), 1), _MAX_REPEATS)
    return repeats * (_FUNCTION_WEIGHT if _FUNCTION_CHARS.issuperset(term) and is_han(term) else 1)
