"""Finds the facts that bear on a message, by their words, cues and topics.

Facts have no index of their own to keep sound and to erase. Their terms go into the word index
under the messages that they rest on, with a prefix, so that only facts compete for them.
"""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from kind.mind.knowledge.facts import Fact
from kind.mind.ranking.forms import form_of, terms_of
from kind.mind.ranking.query import Query, is_common
from kind.mind.ranking.scores import NEAR
from kind.mind.ranking.topics import topics_of

ANY_FACT = "§"  # the prefix, and alone the term that every message with a current fact has
_TOPIC = "§§"
_TOPIC_STRESS = 0.7
_SATURATION, _LENGTH_NORM = 1.2, 0.5  # BM25's k1 and b
_FLOOR = 0.3  # of the weight of a term that only one fact has
_MEANING = 4.0
_PER_IMPORTANCE = 0.1


def keys_of(facts: Sequence[Fact]) -> str:
    """The extra terms, in search form, of a message on which these facts rest."""
    plain = form_of(" ".join(text for fact in facts for text in (fact.text, *fact.cues)))
    current = [fact for fact in facts if fact.is_searched]
    marked = {term for fact in current for term in (ANY_FACT, *_terms(fact.text, fact.cues))}
    return " ".join([plain, *sorted(marked)]).strip()


def wanted(query: Query, terms: Iterable[str]) -> dict[str, float]:
    """The terms to look up for a query, each with its stress."""
    words = {ANY_FACT + term: query.terms[term] for term in terms}
    return words | {_TOPIC + topic: _TOPIC_STRESS for topic in topics_of(query.form)}


def rank(
    facts: Sequence[Fact], query: Query, weights: Mapping[str, float], leads: Mapping[str, float]
) -> list[Fact]:
    """Best first, without those that do not fit.

    `weights` are in units of a term that only one fact has. `leads` say how close in meaning
    each message is, by its id.
    """
    terms = {fact.id: _terms(fact.text, fact.cues) for fact in facts}
    usual = fmean(map(len, terms.values())) if facts else 1

    def score(fact: Fact) -> float:
        found = terms[fact.id] & weights.keys()
        weight = sum(map(weights.__getitem__, found))
        if weight < _FLOOR or not query.is_met_by(_unmarked(found), _form(fact.text, fact.cues)):
            weight = 0
        damping = _SATURATION * (1 + _LENGTH_NORM * (len(terms[fact.id]) / usual - 1))
        lead = max(leads.get(key, 0) for key in fact.evidence_ids)
        meaning = max(lead, 0) if weight or lead >= NEAR else 0
        fit = weight * (1 + _SATURATION) / (1 + damping) + _MEANING * meaning
        return fit * (1 + _PER_IMPORTANCE * fact.importance)

    scores = {fact.id: score(fact) for fact in facts}
    fitting = (fact for fact in facts if scores[fact.id])
    return sorted(fitting, key=lambda fact: (scores[fact.id], fact.said_at), reverse=True)


def _unmarked(terms: Iterable[str]) -> list[str]:
    return [term.removeprefix(ANY_FACT) for term in terms]


def _form(text: str, cues: Sequence[str]) -> str:
    return form_of(" ".join((text, *cues)))


def _terms(text: str, cues: tuple[str, ...]) -> set[str]:
    form = _form(text, cues)
    words = {ANY_FACT + term for term in terms_of(form) if not is_common(term)}
    return words | {_TOPIC + topic for topic in topics_of(form_of(text))}
