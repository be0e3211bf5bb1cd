"""Detects where the words of a forgotten message appear in other text.

Only wording that is particular to the message counts. Whatever the owner has also said in a
message that stays is discounted, so forgetting 好 or "good night" takes nothing else with it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from kind.mind.text.words import COMMON, runs

# In the bytes of `_size`: about five Chinese characters or three words, and seven or five.
_WHOLE, _PASSAGE = 15, 21
_CODE_LENGTH = 5
_WORD_LENGTH = 4
_CLUE = 12
_MAX_CLUES = 2_000  # past this, the prefilter is slower than the full comparison
_IN_QUOTES = re.compile(r"[「『“\"]([^「」『』“”\"]+)[」』”\"]")
# It looks like a code, but Kin puts it before the hash of every file that the owner sends.
_HASH_LABEL = re.compile(r"sha256:(?=[0-9a-f]{64})")


class QuoteMatcher:
    def __init__(self, texts: Iterable[str]) -> None:
        cut = [_units(text) for text in texts]
        self._vocabulary = {unit for units in cut for unit in units}
        self._wholes = [_spaced(units) for units in cut]
        self._short = {_spaced(units) for units in cut if _WHOLE <= _size(units) < _PASSAGE}
        self._phrases = self._short.union(*map(_phrases, cut))
        self._terms = set[str]().union(*map(_terms, cut))
        self._particular_phrases, self.particular_terms = set(self._phrases), set(self._terms)
        self.clues = {whole.strip() for whole in self._short}.union(*map(_clues, cut))
        self._prefilter, self._full_reads = self._new_prefilter(), 0

    def discount(self, text: str) -> bool:
        """Ignores from now on what a retained text also says. True if it shares a phrase."""
        phrases, terms = self._shared(text)
        self._particular_phrases -= phrases
        self.particular_terms -= terms
        return bool(phrases)

    def is_quoted_in(self, text: str) -> bool:
        """Whether the text repeats a passage, a code, or any part in quotation marks."""
        phrases, terms = self._shared(text)
        if not self._particular_phrases.isdisjoint(phrases):
            return True
        return bool(terms) and any(
            self.is_echoed_in(quoted) and any(_spaced(_units(quoted)) in w for w in self._wholes)
            for quoted in _IN_QUOTES.findall(text)
        )

    def is_echoed_in(self, text: str) -> bool:
        """Whether one particular word recurs: enough for text written from the message."""
        phrases, terms = self._shared(text)
        return bool(phrases & self._particular_phrases or terms & self.particular_terms)

    def _shared(self, text: str) -> tuple[set[str], set[str]]:
        phrases, terms = set[str](), set[str]()
        if not self._prefilter.search(_decomposed(_HASH_LABEL.sub("", text))):
            return phrases, terms
        self._full_reads += 1
        if self._full_reads.bit_count() == 1:  # at powers of two, to drop discounted terms
            self._prefilter = self._new_prefilter()
        for known, group in groupby(_units(text), self._vocabulary.__contains__):
            if known:
                units = list(group)
                terms.update(_terms(units))
                phrases.update(_phrases(units))
                phrases.update(whole for whole in self._short if whole in _spaced(units))
        return phrases & self._phrases, terms & self._terms

    def _new_prefilter(self) -> re.Pattern[str]:
        """Builds a regex that matches each text with a phrase or particular term, and few others.

        Forgetting reads every text in the home, and this is many times quicker than tokenizing.
        """
        clues = self.clues | self.particular_terms
        if len(clues) > _MAX_CLUES:
            return re.compile("")
        spelt = (map(re.escape, map(_decomposed, clue.split())) for clue in sorted(clues))
        return re.compile("|".join(map(r"[\W_]*".join, spelt)) or "(?!)")


def _decomposed(text: str) -> str:
    """Folds width and case as `runs` does, without the cost of composing."""
    return unicodedata.normalize("NFKD", text).casefold()


def _clues(units: Sequence[str]) -> Iterator[str]:
    """Yields a few short runs, such that each phrase contains one."""
    clue: list[str] = []
    for phrase in _phrases(units):
        if _spaced(clue) not in phrase:
            clue = phrase.split()
            while _size(clue[1:]) >= _CLUE:
                del clue[0]
            yield " ".join(clue)


def _units(text: str) -> list[str]:
    """Splits text into words and Chinese characters."""
    return [unit for han, word in runs(_HASH_LABEL.sub("", text)) for unit in han or [word]]


def _spaced(units: Sequence[str]) -> str:
    return f" {' '.join(units)} "


def _size(units: Sequence[str]) -> int:
    return sum(len(unit.encode()) + unit.isascii() for unit in units)


def _phrases(units: Sequence[str]) -> Iterator[str]:
    """Yields each code, such as a phone number, and each shortest run that makes a passage."""
    sizes = [_size([unit]) for unit in units]
    for start, unit in enumerate(units):
        if len(unit) >= _CODE_LENGTH and not unit.isalpha():
            yield _spaced([unit])
        size = 0
        for end in range(start, len(units)):
            size += sizes[end]
            if size >= _PASSAGE:
                if not COMMON.issuperset(passage := units[start : end + 1]):
                    yield _spaced(passage)
                break


def _terms(units: Sequence[str]) -> Iterator[str]:
    yield from (unit for unit in units if len(unit) >= _WORD_LENGTH and unit not in COMMON)
    for pair in pairwise(units):
        if all(len(unit) == 1 and not unit.isascii() for unit in pair) and COMMON.isdisjoint(pair):
            yield " ".join(pair)
