"""Parses a query into its terms, its dates, and whose words it asks for."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from datetime import datetime, time
from typing import NamedTuple

from kind.mind.ranking.forms import (
    form_of,
    is_han,
    is_lone_letter,
    needle,
    plain,
    simplified,
    terms_of,
    tokens,
)
from kind.mind.sources import Role
from kind.mind.text.words import COMMON, clip, runs
from kind.mind.times.reading import periods

MAX_CHARACTERS = 2_000
_MAX_TERMS = 256
_MAX_PERIODS = 3
_SMALL_HOME, _TERMS_IN_A_LARGE_HOME = 5_000, 28

# Question words, which the answer will not contain.
_ASKING = re.compile(
    r"还?记不?记?得|为?什么(?:时候)?|怎么样?|哪[里儿个些天]?|来着|[说提聊讲][过了到]"
    r"|\b(?:remember|mention(?:ed)?|(?:kinds?|types?) of|how (?:many|long|often))\b"
)
_QUESTION = re.compile(r"[?吗呢啥]|^(?:what|who|where|when|which|did|was)\b")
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
# Where one Chinese word ends, as far as can be told with no dictionary.
_BETWEEN_WORDS = re.compile(
    f"[ {''.join(sorted(filter(is_han, _FUNCTION_CHARS)))}叫养吃喝买家爱怕]"
)
_SHORT_RUN = 3
_HIGHLIGHTED = 20_000
_FUNCTION_WEIGHT = 0.3
_MAX_REPEATS = 5


class Span(NamedTuple):
    start: datetime
    end: datetime


class Query(NamedTuple):
    terms: Mapping[str, float]  # each with its weight in the query
    form: str = ""
    spans: Sequence[Span] = ()
    about: str = ""  # the form in which a speaker's name is looked for
    voice: Role | None = None  # "you said", "我说过"
    asks: bool = False  # it is a question
    asks_when: bool = False
    lone_words: Set[str] = frozenset()  # the characters that are whole words in it
    maybe_words: Set[str] = frozenset()  # those that may be, as in 橘猫
    is_unasked: bool = False  # it is a turn of a conversation, and no search
    own_terms: Set[str] = frozenset()  # such a turn's own, without those of the turn before

    def is_met_by(self, found: Collection[str], form: str) -> bool:
        """Whether the terms found in a text hold a word. The 化 of 变化 is no part of 化石."""
        if any(not is_lone_letter(term) or term in self.lone_words for term in found):
            return True
        maybe = [term for term in found if term in self.maybe_words]
        return bool(maybe) and not set(maybe).isdisjoint(_BETWEEN_WORDS.split(form))

    def matched_in(self, text: str) -> list[str]:
        """Returns the parts of a text that match, as they are written there."""
        found: list[str] = []
        text = clip(text, _HIGHLIGHTED)
        for token in tokens(text):
            run, form = token[0], form_of(token[0])
            if not is_lone_letter(run[0]):
                found += [run] if form in self.terms else []
                continue
            run_form, lit = simplified(run), [False] * len(run)
            for start in range(len(run)):
                if len(pair := run_form[start : start + 2]) == 2 and pair in self.terms:
                    lit[start : start + 2] = True, True
                lit[start] |= run_form[start] in self.lone_words
            found += "".join(c if on else " " for c, on in zip(run, lit, strict=True)).split()
        words = _BETWEEN_WORDS.split(form_of(text))
        return list(dict.fromkeys(found or (word for word in words if word in self.maybe_words)))

    def names(self, speaker: str | None) -> bool:
        form = form_of(speaker or "")
        return bool(form) and needle(form) in f" {self.about} "


def read(text: str, now: datetime) -> Query:
    """Parses a query, or the two ends of a long one. `now` is in the home's zone."""
    text = " ".join(plain(clip(text, MAX_CHARACTERS)).split())
    form = form_of(text)
    days, undated = periods(text, now.date())
    asked = _ASKING.sub(" ", undated)
    terms = terms_of(form_of(asked))
    written = [token[0] for token in tokens(asked) if is_lone_letter(token[0][0])]
    pieces = _BETWEEN_WORDS.split(" ".join(written))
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
        asks=bool(_ASKING.search(text) or _QUESTION.search(text)),
        asks_when=bool(_WHEN.search(text)),
        lone_words={each for each in (*written, *pieces) if len(each) == 1 and each in kept},
        maybe_words=set(
            filter(is_han, "".join(each for each in pieces if len(each) <= _SHORT_RUN))
        ),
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


def spans_words(term: str) -> bool:
    return is_han(term) and not (COMMON.isdisjoint(term) and set(term) - _FUNCTION_CHARS)


def is_common(term: str) -> bool:
    return _COMMON.issuperset(term) if is_han(term) else term in _COMMON


def _weight(term: str, form: str) -> float:
    repeats = min(max(f" {form} ".count(needle(term)), 1), _MAX_REPEATS)
    return repeats * (_FUNCTION_WEIGHT if _FUNCTION_CHARS.issuperset(term) and is_han(term) else 1)
