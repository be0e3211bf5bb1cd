"""Finds cues in a message, and tells whether their context negates or hedges them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from string import ascii_uppercase

from kind.judge.rules.tables import Cue, grammar
from kind.mind.ranking.forms import simplified
from kind.mind.text.words import count_tokens

# A cue is judged by the text within this reach, so the cost is linear in a message's length.
_REACH = 160
_MAX_HITS = 40
_QUOTE_TOKENS = 60

_SENTENCE_END = r"[。!?\n]+|(?<![ap]\.m)(?<!\b[dm]r)\.+(?=\s|$)"
_SENTENCE = re.compile(_SENTENCE_END)
# Chat in Chinese often has a space where a comma would be, though not after a date.
_CLAUSE = re.compile(
    rf"{_SENTENCE_END}|[,;~…—]+|但是|可是|不过(?![了去])"
    r"|(?<=[一-鿿])(?<![天午晚早点半号])(?<![周期拜].) +(?=[一-鿿])"
    r"| (?:-|but|because|although|(?:and|so)(?= (?:i|i'm|my|we|you|it|now)\b)) "
)


@cache
def _plain_forms() -> dict[int, int]:
    forms = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}
    for letter in ascii_uppercase:
        forms[ord(letter)] = forms[ord(letter) + 0xFEE0] = ord(letter.lower())
    return forms | str.maketrans("’‘\u3000\u00a0\t\r", "''    ")


def plain(text: str) -> str:
    """Lowercases, narrows and simplifies text character by character, so positions carry over."""
    return simplified(text.translate(_plain_forms()))


class Passage:
    """A message as it was written, and in the plain form that cues are matched against."""

    def __init__(self, written: str) -> None:
        self.written = written
        self.text = plain(written)

    def hits(self, cue: Cue, limit: int | None = _MAX_HITS) -> Iterator["Hit"]:
        return (self.at(*span) for span in islice(cue.spans(self.text), limit))

    def at(self, start: int, end: int) -> "Hit":
        return Hit(self, start, end, *self._around(_CLAUSE, start, end))

    def quote(self, start: int, end: int) -> str:
        """Returns the owner's words around a span, verbatim. An ellipsis marks a cut sentence."""
        first, last = self.sentence(start, end)
        for left, right in ((0, len(self.text)), (first, last + 1)):
            words = self.written[left:right].strip()
            if count_tokens(words) <= _QUOTE_TOKENS and "\n" not in words:
                return words.rstrip("。.")
        left, right = self._around(_CLAUSE, start, end)
        while right - left > end - start and count_tokens(self.written[left:right]) > _QUOTE_TOKENS:
            left, right = (left + 1, right) if start - left > right - end else (left, right - 1)
        opening, closing = "…" if left > first else "", "…" if right < last else ""
        return opening + self.written[left:right].strip() + closing

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        return self._around(_SENTENCE, start, end)

    def _around(self, stop: re.Pattern[str], start: int, end: int) -> tuple[int, int]:
        low, high = max(start - _REACH, 0), min(end + _REACH, len(self.text))
        for match in stop.finditer(self.text, low, high):
            if match.end() <= start:
                low = match.end()
            elif match.start() >= end:
                return low, match.start()
        return low, high


@dataclass(frozen=True)
class Hit:
    """One match of a cue, inside the clause that runs from `first` to `last`."""

    passage: Passage
    start: int
    end: int
    first: int
    last: int

    @property
    def word(self) -> str:
        return self.passage.written[self.start : self.end]

    @property
    def clause(self) -> str:
        return self.passage.text[self.first : self.last]

    @property
    def before(self) -> str:
        return self.passage.text[self.first : self.start]

    @property
    def after(self) -> str:
        return self.passage.text[self.end : self.last]

    @property
    def quote(self) -> str:
        return self.passage.quote(self.start, self.end)

    @property
    def denied(self) -> bool:
        words = grammar()
        negative = words.denial.occurs(self.before) and not words.double_denial.occurs(self.before)
        return negative or words.dismissal.occurs(self.after)

    @property
    def asked(self) -> bool:
        # "能不紧张吗" and "好紧张怎么办？" are questions that put nothing in doubt.
        words = grammar()
        if words.double_denial.occurs(self.before) or words.request.occurs(self.clause):
            return False
        marked = self.passage.text[self.last : self.last + 1] == "?"
        return marked or words.question.occurs(self.clause) or words.asking.occurs(self.before)

    @property
    def supposed(self) -> bool:
        return grammar().supposition.occurs(self.before)

    @property
    def stated(self) -> bool:
        return not (self.denied or self.asked or self.supposed)

    @property
    def current(self) -> bool:
        return self.stated and not grammar().formerly.occurs(self.before)

    @property
    def of_kin(self) -> bool:
        return self._last_named() is grammar().kin

    @property
    def of_owner(self) -> bool:
        """Whether the last person named is the owner, or nobody is: chat omits the "I"."""
        return self._last_named() is grammar().owner

    def neighbours(self) -> tuple["Hit | None", "Hit | None"]:
        """The clauses on either side."""
        text = self.passage.text
        left = range(self.first - 1, max(self.first - _REACH, 0) - 1, -1)
        right = range(self.last, min(self.last + _REACH, len(text)))
        previous, following = (
            next((self.passage.at(n, n + 1) for n in side if text[n].isalnum()), None)
            for side in (left, right)
        )
        return previous, following

    def _last_named(self) -> Cue:
        def place(person: Cue) -> int:
            return max((end for _, end in person.spans(self.before)), default=0)

        return max((grammar().owner, grammar().kin, grammar().others), key=place)
