"""Detects whether a text tells a finding, however it is phrased.

The findings of one question are alike, so most of a finding's terms are not enough. The words
must also hold what sets it apart from the question and from its neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kind.mind.explorations import Finding
from kind.mind.text.words import distinctive_terms

_STEM = 5
_MAJORITY, _NEARLY_ALL = 0.55, 0.75
_HALF = 0.5
_ENOUGH_TERMS = 8  # for a short message to count as the gist of a long finding


class Fingerprint(NamedTuple):
    finding: Finding
    whole: frozenset[str]
    own: frozenset[str]


def key_terms(text: str) -> frozenset[str]:
    return frozenset(
        term.removesuffix("s")[:_STEM] if term.isalpha() else term
        for term in distinctive_terms(text)
    )


def overlap(text: str, other: str) -> int:
    return len(key_terms(text) & key_terms(other))


def fingerprints(
    findings: Sequence[Finding], questions: Mapping[str, str]
) -> Iterator[Fingerprint]:
    """Yields each finding's terms, and those unique to it. `questions` are by exploration id."""
    wholes = [key_terms(each.text) for each in findings]
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for key, whole in {(f.exploration_id, w) for f, w in zip(findings, wholes, strict=True)}:
        uses[key].update(whole)
    asked = {key: key_terms(question) for key, question in questions.items()}
    for finding, whole in zip(findings, wholes, strict=True):
        key = finding.exploration_id
        own = frozenset(term for term in whole - asked[key] if uses[key][term] == 1)
        yield Fingerprint(finding, whole, own)


def told_by(text: str, known: Sequence[Fingerprint]) -> list[Finding]:
    said = key_terms(text) if known else frozenset[str]()
    return [each.finding for each in known if tells(said, each)]


def tells(said: frozenset[str], found: Fingerprint) -> bool:
    shared = said & found.whole
    if not (shared and found.own):
        return bool(shared) and shared == found.whole
    numbers = _numbers(found.whole)
    if numbers and _numbers(said) and not numbers & said:
        return False  # another number is other news
    own = len(said & found.own)
    if len(shared) >= _MAJORITY * len(found.whole) and own >= _HALF * len(found.own):
        return True
    return own >= _ENOUGH_TERMS and len(shared) >= _NEARLY_ALL * len(said)


def says_no_more(new: Fingerprint, old: Fingerprint) -> bool:
    """Whether a later finding is an earlier one, found again."""
    alike = len(new.whole & old.whole) >= _MAJORITY * len(new.whole)
    same_figures = _numbers(new.whole) <= old.whole
    return alike and same_figures and tells(old.whole, new) and tells(new.whole, old)


def _numbers(found: frozenset[str]) -> set[str]:
    return {term for term in found if term.isdigit()}
