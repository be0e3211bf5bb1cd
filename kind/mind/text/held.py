"""Holds a chat client's lines that may be the owner's, until a later request shows whose they were.

An app may send its own prompts in the user's role, even beside the owner's message, and one request
cannot tell them apart. The next one can: what the owner typed stays where it was in the history, a
note moves along with the end of the chat, and a task never enters it. Only digests are kept.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import dropwhile, groupby, islice

from kind.mind.text import transcript
from kind.mind.text.transcript import Line
from kind.records import Record, Time

_KEPT = 100
_SEAMS = 20  # of one message, that are tried
_NOTED_LINES = 12  # how far from its end a chat is searched for merged notes
_START = transcript.words_id("")


class Held(Record):
    """A run of lines in the user's role."""

    after_id: str  # the digest of the assistant's line before them
    line_ids: tuple[str, ...]
    story: bool
    at: Time


class Doubts(Record):
    held: tuple[Held, ...] = ()
    note_ids: tuple[str, ...] = ()  # the lines that have proved to be the app's
    told_on: date | None = None  # when the owner was last told of a suspected task


@dataclass(frozen=True)
class Run:
    """A run of lines in the user's role, as one request shows it."""

    after_id: str
    line_ids: dict[int, str]  # by their index in the request
    answered: bool

    def is_like(self, held: Held) -> bool:
        return held.after_id == self.after_id and {*held.line_ids} == {*self.line_ids.values()}


def last_run(lines: Sequence[Line]) -> Run | None:
    return next(reversed([*_runs(lines)]), None)


def is_held(doubts: Doubts, run: Run) -> bool:
    return any(map(run.is_like, doubts.held))


def hold(doubts: Doubts, run: Run, story: bool, now: datetime) -> Doubts:
    if is_held(doubts, run):
        return doubts
    new = Held(after_id=run.after_id, line_ids=tuple(run.line_ids.values()), story=story, at=now)
    return doubts.replace(held=(*doubts.held, new)[-_KEPT:])


def release(doubts: Doubts, run: Run) -> Doubts:
    """Lets go of a run that has come again, this time plainly as the owner's."""
    return doubts.replace(held=tuple(each for each in doubts.held if not run.is_like(each)))


def settle(doubts: Doubts, lines: Sequence[Line]) -> tuple[Doubts, dict[int, Held]]:
    """Returns the doubts that are left, and the held lines now known as the owner's, by index."""
    runs = [*_runs(lines)]
    if len(runs) < 2 or not doubts.held:
        return doubts, {}
    # The last run proves nothing: while its reply is continued, a note is still beside it.
    *past, present = runs
    places = {run.after_id: run for run in past}
    typed: dict[int, Held] = {}
    notes, left = list(doubts.note_ids), []
    for held in reversed(doubts.held):
        run = places.get(held.after_id)
        if run is None or not (stayed := _stayed(held, run, notes)):
            left.append(held)
            continue
        typed |= dict.fromkeys(stayed, held)
        owners = {run.line_ids[n] for n in stayed}
        moved = [key for key in held.line_ids if key in present.line_ids.values()]
        notes = [key for key in dict.fromkeys(notes + moved) if key not in owners]
    settled = doubts.replace(held=tuple(reversed(left)), note_ids=tuple(notes[-_KEPT:]))
    return settled, {n: typed[n] for n in sorted(typed)}


def moved_note(saved: str, reply: str, lines: Sequence[Line]) -> tuple[int, str] | None:
    """Finds a note that was saved as the owner's, by its having moved on to a later line.

    Returns the index of the line that `reply` really answered, and the note.
    """
    said = transcript.dialogue(lines)
    for index in reversed(range(1, len(said))):
        (n, asked), (_, answer) = said[index - 1 : index + 1]
        if (asked.role, answer.role) != ("user", "assistant"):
            continue
        if not transcript.same_words(answer.text, reply):
            continue
        later = [line for _, line in said[index + 1 :]]
        ends = {end for line in later[-_NOTED_LINES:] for end, _ in _cuts(line.text)}
        for note, rest in _cuts(saved):
            if rest == asked.text and note in ends:
                return n, note
        # A preset may end each request with an exchange of its own, after the owner's message.
        appended = dropwhile(lambda line: line.role == "user", later)
        moved = asked.text not in ("", saved) and Line("user", saved) in appended
        return (n, saved) if moved else None
    return None


def with_note(doubts: Doubts, note: str) -> Doubts:
    return doubts.replace(note_ids=(*doubts.note_ids, transcript.words_id(note))[-_KEPT:])


def without_notes(doubts: Doubts, lines: Sequence[Line]) -> list[Line]:
    """Gives known notes the system role, or cuts them from a message that they were merged into.

    Each is sent once, so an earlier copy is the owner's. Every line keeps its index.
    """
    if not doubts.note_ids:
        return [*lines]
    found: dict[str, tuple[int, Line]] = {}
    for n, line in transcript.dialogue(lines):
        if line.role == "user":
            for end, rest in _cuts(line.text) if n >= len(lines) - _NOTED_LINES else ():
                found[transcript.words_id(end)] = n, Line("user", rest)
            found[transcript.words_id(line.text)] = n, Line("system", line.text)
    changed = dict(found[key] for key in doubts.note_ids if key in found)
    return [changed.get(n, line) for n, line in enumerate(lines)]


def ends_with_notes_only(doubts: Doubts, lines: Sequence[Line]) -> bool:
    run = last_run(lines)
    return run is not None and {*run.line_ids.values()} <= {*doubts.note_ids}


def _stayed(held: Held, run: Run, notes: Sequence[str]) -> list[int]:
    """Returns the indexes of the held lines that the history has kept in their place."""
    alone = len(held.line_ids) == 1
    found = {
        n: key
        for n, key in run.line_ids.items()
        if key in held.line_ids and (alone or key not in notes)
    }
    remaining = iter(held.line_ids)
    if not all(key in remaining for key in found.values()):  # a note is passing through
        return []
    # What opens a chat may be a preset's prompts, which never move.
    return [*found][-1:] if run.after_id == _START else [*found]


def _cuts(text: str) -> Iterator[tuple[str, str]]:
    """Yields each way to cut paragraphs off either end of a text: that end, and the rest."""
    for seam in islice(re.finditer(r"\n\n+", text), _SEAMS):
        head, tail = text[: seam.start()].strip(), text[seam.end() :].strip()
        yield from ((head, tail), (tail, head))


def _runs(lines: Sequence[Line]) -> Iterator[Run]:
    dialogue = transcript.dialogue(lines)
    after_id = _START
    for role, group in groupby(dialogue, lambda each: each[1].role):
        run = [*group]
        if role == "assistant":
            after_id = transcript.words_id(run[-1][1].text)
        elif line_ids := {n: transcript.words_id(line.text) for n, line in run if line.text}:
            yield Run(after_id, line_ids, answered=run[-1] != dialogue[-1])
