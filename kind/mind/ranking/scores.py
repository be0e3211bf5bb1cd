"""Scores the passages that the store has gathered for a query.

A passage scores by its own words and meaning. In a conversation it also gains from the turns
around it and from its sitting, since "yes, in March" holds none of the words that it answers.
The sum is then weighted by who spoke, and when.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from statistics import fmean, median
from typing import NamedTuple

from kind.mind.ranking.forms import form_of, needle
from kind.mind.ranking.query import Query
from kind.mind.sources import Role

REACH = 2  # turns on each side
TOLD_WITHIN = timedelta(days=7)  # people tell of a day during the days after it

NEAR = 0.2  # the lead in meaning at which a text fits with no word in common

_FEWEST_TEXTS = 20  # among fewer, a word that was said twice would count as common
_SITTING_GAP_S = 30 * 60
_SATURATION, _LENGTH_NORM = 1.2, 0.2  # BM25's k1 and b
_MEANING = 1.0
_NEIGHBOUR = 0.2
_CONTINUATION = 0.5
_ANSWER = 0.7
_OVERLAP = 0.5
_SECOND_PERSON_PENALTY = 0.4
_SITTING = 0.25
_SPEAKER = 0.7
_DATE = 2.0
_DATE_ALONE = 0.2
_WHEN = 0.7
_EXACT = 1.0

_QUESTION = re.compile("[?？]|[吗嗎呢]$")
_YOU, _ME = (" you ", " your ", "你"), (" i ", " my ", " me ", " we ", " our ", "我")
_TIME_WORDS = re.compile(
    r" (?:yesterday|today|tomorrow|tonight|ago|last|next|recent|week|weekend|month|year"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day) |[今昨前明后去][天年晚]|周|星期|月"
)


class Passage(NamedTuple):
    seq: int
    at_s: float
    role: str
    speaker: str | None
    thread: str | None
    text: str
    form: str  # with a space at each end
    keys: str  # likewise


class Window(NamedTuple):
    """The seqs of the turns around one, nearest first."""

    before: Sequence[int]
    after: Sequence[int]


def rarity(holders: float, total: float) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(max(total, _FEWEST_TEXTS) - holders, 0) + 0.5) / (holders + 0.5))


class Ranking:
    """One query's scores. Passages are added as they are read."""

    def __init__(self, query: Query, weights: Mapping[str, float], floor: float = 0) -> None:
        """`floor` is the least that a passage's terms must weigh together."""
        self._floor = floor
        self.passages: dict[int, Passage] = {}
        self._query, self._terms = query, weights
        self._needles = {needle(term): term for term in weights}
        self._found: dict[int, list[str]] = {}
        self._similarities: dict[int, float] = {}

    def add(self, passages: Iterable[Passage], similarities: Mapping[int, float]) -> None:
        self._similarities |= similarities
        for passage in passages:
            text = passage.form + passage.keys
            self.passages[passage.seq] = passage
            found = [each for each in self._needles if each in text]
            terms = [self._needles[each] for each in found]
            enough = sum(map(self._terms.__getitem__, terms)) >= self._floor
            self._found[passage.seq] = (
                found if enough and self._query.is_met_by(terms, text) else []
            )

    def leaders(self, count: int) -> list[int]:
        """Returns the passages that score best alone, whose neighbours are worth reading."""
        named = self._named()
        own = self._own_scores(self._weights(named))
        return sorted(own, key=lambda seq: -own[seq] * self._date_boost(self.passages[seq]))[:count]

    def scores(self, windows: Mapping[int, Window]) -> dict[int, float]:
        """Returns the positive scores, best first, with the latest first among equals."""
        named = self._named()
        weights = self._weights(named)
        own = self._own_scores(weights)
        totals = defaultdict(float, own)
        for seq, window in windows.items():
            for other, share in self._neighbour_shares(self.passages[seq], window):
                totals[other] += (
                    share * own[seq] * (1 - _OVERLAP * self._overlap(seq, other, weights))
                )
        # A long sitting holds most of any turn's words, and would bury what was said only once.
        for seq, score in () if self._query.is_unasked else self._sittings(weights).items():
            totals[seq] += _SITTING * score if totals[seq] else 0
        scores = {
            seq: self._boosted(self.passages[seq], score, named) for seq, score in totals.items()
        }
        order = sorted(scores, key=lambda seq: (-scores[seq], -self.passages[seq].at_s, -seq))
        return {seq: scores[seq] for seq in order if scores[seq] > 0}

    def _named(self) -> dict[str, str]:
        """Returns the speakers whom the query names, each with the name's form."""
        speakers = {each.speaker for each in self.passages.values() if each.speaker}
        return {speaker: form_of(speaker) for speaker in speakers if self._query.names(speaker)}

    def _weights(self, named: Mapping[str, str]) -> dict[str, float]:
        """Returns term weights, low for a speaker's name, which mostly the other side says."""
        names = f" {' '.join(named.values())} "
        return {
            each: self._terms[term] * (0.1 if each in names else 1)
            for each, term in self._needles.items()
        }

    def _own_scores(self, weights: Mapping[str, float]) -> dict[int, float]:
        if not self.passages:
            return {}
        usual = fmean(len(each.form) for each in self.passages.values())
        words = {}
        for seq, passage in self.passages.items():
            damping = _SATURATION * (1 + _LENGTH_NORM * (len(passage.form) / usual - 1))
            words[seq] = sum(map(weights.__getitem__, self._found[seq])) / (1 + damping)
        own = _scaled(words)
        if self._similarities:
            floor = median(self._similarities.values())
            leads = {seq: max(value - floor, 0) for seq, value in self._similarities.items()}
            for seq, lead in _scaled(leads).items():
                if seq in own and (own[seq] or self._similarities[seq] >= NEAR):
                    own[seq] += _MEANING * lead
        return own

    def _neighbour_shares(self, passage: Passage, window: Window) -> list[tuple[int, float]]:
        near = [
            (other, side * distance)
            for side, seqs in ((-1, window.before), (1, window.after))
            for distance, seq in enumerate(seqs, 1)
            if (other := self.passages.get(seq))
            and abs(other.at_s - passage.at_s) <= _SITTING_GAP_S
        ]
        if passage.role == Role.DOCUMENT or not _is_dialogue([passage, *(p for p, _ in near)]):
            return []
        shares = {1: _ANSWER if _QUESTION.search(passage.text) else _NEIGHBOUR, 2: _CONTINUATION}
        shared = [(other.seq, shares.get(step, _NEIGHBOUR)) for other, step in near]
        # Merely standing near a match is no reason to come to mind unasked.
        return [each for each in shared if each[1] > _NEIGHBOUR or not self._query.is_unasked]

    def _overlap(self, seq: int, other: int, weights: Mapping[str, float]) -> float:
        """Returns the share of one passage's match that the other already has itself."""
        found = self._found[seq]
        shared = sum(weights[each] for each in found if each in self._found[other])
        return shared / sum(map(weights.__getitem__, found)) if shared else 0

    def _sittings(self, weights: Mapping[str, float]) -> dict[int, float]:
        """Returns, for each passage, how much of the query its sitting matches."""
        sittings: list[list[Passage]] = []
        spoken = (each for each in self.passages.values() if each.role != Role.DOCUMENT)
        for passage in sorted(spoken, key=lambda each: (each.thread or "", each.at_s)):
            if not sittings or not _goes_on(sittings[-1][-1], passage):
                sittings.append([])
            sittings[-1].append(passage)
        held = {seq: sum(weights[each] / 2 for each in found) for seq, found in self._found.items()}
        for sitting in filter(_is_dialogue, sittings):
            found = Counter(each for passage in sitting for each in self._found[passage.seq])
            total = sum(weights[each] * times / (times + 1) for each, times in found.items())
            held |= {passage.seq: total for passage in sitting}
        return _scaled(held)

    def _boosted(self, passage: Passage, score: float, named: Mapping[str, str]) -> float:
        query, timing = self._query, self._date_boost(passage)
        if timing == 1 + _DATE:
            score += _DATE_ALONE
        if not score:
            return 0
        if passage.role == query.voice or (not query.voice and passage.speaker in named):
            score *= 1 + _SPEAKER
        if query.asks_when and _TIME_WORDS.search(passage.form):
            score *= 1 + _WHEN
        if query.form and needle(query.form) in passage.form:
            score *= 1 + _EXACT
        # People tell of their own lives: "you must be proud" only echoes what was told.
        yours, mine = (sum(map(passage.form.count, words)) for words in (_YOU, _ME))
        score *= 1 - _SECOND_PERSON_PENALTY * yours / (yours + mine + 1)
        return score * timing

    def _date_boost(self, passage: Passage) -> float:
        best = 0.0
        for span in self._query.spans:
            late_s = passage.at_s - span.end.timestamp()
            if passage.at_s >= span.start.timestamp() and late_s < TOLD_WITHIN.total_seconds():
                best = max(best, 1 if late_s < 0 else 0.5)
        return 1 + _DATE * best


def _goes_on(last: Passage, passage: Passage) -> bool:
    return passage.thread == last.thread and passage.at_s - last.at_s <= _SITTING_GAP_S


def _is_dialogue(passages: Iterable[Passage]) -> bool:
    """Whether there are several speakers. One speaker's consecutive notes are unrelated."""
    return len({(each.role, each.speaker) for each in passages}) > 1


def _scaled(values: Mapping[int, float]) -> dict[int, float]:
    top = max(values.values(), default=0) or 1
    return {seq: value / top for seq, value in values.items()}
