"""How recall differs when nobody asked for it: most turns should bring nothing to mind."""

import re
from collections.abc import Mapping, Sequence

from kind.mind.ranking.forms import form_of, is_han, plain, terms_of
from kind.mind.ranking.query import MAX_CHARACTERS, Query
from kind.mind.ranking.scores import rarity
from kind.mind.ranking.topics import FILLER, is_telling, key_words
from kind.mind.sources import Role, Source
from kind.mind.text.words import clip

_SHORT = 2  # key words
_LONGEST_POINTING = 80  # characters; a longer message says for itself what "it" is
_POINTS_BACK = re.compile(
    r"[它他她]|[这那](?:个|件|家|里|儿|种|样|部|本|首|次|事)|^那|呢\W*$"
    r"|\b(?:it|that|those|them|they|he|she|him|her|there|the same|what about)\b"
)
_KINS_MEMORIES = 2
_STORY_MEMORIES = 3
_RARE_ENOUGH = 0.5  # of the weight of a term that only one message has
_MOST_OF_A_TURN = 0.8


def with_earlier(text: str, talk: Sequence[Source]) -> str:
    """Adds the turn before to a message that is short or says "it"."""
    words = key_words(text[:_LONGEST_POINTING])
    points_back = len(text) <= _LONGEST_POINTING and _POINTS_BACK.search(plain(text))
    is_short = len(text) <= _LONGEST_POINTING and len(words) <= _SHORT
    earlier = [each for each in talk if each.text not in text]
    # A bare "ok" or "haha" goes on with nothing, unless it asks.
    if not earlier or not (points_back or (is_short and (words or text.rstrip()[-1:] in "?？"))):
        return text
    owners = [each for each in earlier if each.role is Role.OWNER][-1:]
    return " ".join([*dict.fromkeys(each.text for each in (*owners, earlier[-1])), text])


def unasked(query: Query, said: str) -> Query:
    """Marks a query as the turn of conversation `said`, and drops its filler."""
    fillers = set("".join(word for word in FILLER if is_han(word) and word in query.form))
    terms = {
        term: weight
        for term, weight in query.terms.items()
        if is_telling(term) and not (is_han(term) and set(term) <= fillers) and weight >= 1
    }
    # "I'm tired today" is not a question about today.
    spans = query.spans if query.asks else ()
    own = terms.keys() & terms_of(form_of(clip(said, MAX_CHARACTERS)))
    return query._replace(terms=terms, spans=spans, is_unasked=True, own_terms=own)


def least_weight(query: Query, weights: Mapping[str, float], total: int) -> float:
    """What a match must weigh to come unasked: a rare term, or most of what the turn says."""
    if not query.is_unasked:
        return 0
    unique = rarity(1, total)
    whole = sum(weights.get(term, unique) for term in query.own_terms or query.terms)
    return min(_RARE_ENOUGH * unique, _MOST_OF_A_TURN * whole)


def owner_first(found: Sequence[Source], query: Query) -> list[Source]:
    """Kin's own words come late and few, unless the message asks about them. Stories come last."""
    real = [each for each in found if not each.is_fiction]
    stories = [each for each in found if each.is_fiction][:_STORY_MEMORIES]
    if query.voice is Role.KIN:
        return [*real, *stories]
    kins = [each for each in real if each.role is Role.KIN and not query.names(each.speaker)]
    return [*(each for each in real if each not in kins), *kins[:_KINS_MEMORIES], *stories]
