"""Finds the lines of a SillyTavern log that went through Kin's chat endpoint.

The endpoint gave them ids of its own, so they are matched by their words, with their history,
their time or their reply. The log also names the model of each reply, which tells a story from
life, and a message that was forgotten from one that Kin never saw.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from kind.client import Client
from kind.importers.items import Found, Item, Relayed
from kind.mind.sources import ENDPOINT, STORY, source_id
from kind.mind.text import transcript
from kind.protocol.history import RelayedMessage, RelayedPage
from kind.protocol.memory import MAX_BATCH

_MODELS = ("kin", STORY)
_NEAR = timedelta(minutes=2)  # older logs give only the minute
# Past these, SillyTavern has most likely trimmed the history from which an id was derived.
_HISTORY_CHARS, _HISTORY_LINES = 200_000, MAX_BATCH


class _Line(NamedTuple):
    """What is kept of a line for matching. A log may be too large to keep its text."""

    place: str
    words: str
    named: str  # SillyTavern can be set to send each line with its speaker's name in front
    at: datetime
    speaker: str | None
    model: str | None
    source_id: str | None  # the one that the endpoint derived, if it saw the same history


@dataclass(eq=False)
class _Turn:
    """An owner's message that the endpoint stored, and each version of its reply."""

    asked: RelayedMessage
    replies: set[str] = field(default_factory=set)
    matched: bool = False


@dataclass(eq=False)
class _Exchange:
    """An owner's line in the log, and the replies to it. The greeting answers no line."""

    asked: _Line | None
    replies: list[_Line] = field(default_factory=list)
    turn: _Turn | None = None

    @property
    def lines(self) -> list[_Line]:
        return [self.asked, *self.replies] if self.asked else self.replies

    @property
    def model(self) -> str | None:
        return self.replies[0].model if self.replies else None

    @property
    def is_story(self) -> bool | None:
        """None if nothing shows that it went through Kin."""
        if self.turn:
            return self.turn.asked.story
        return self.model == STORY if self.model in _MODELS else None

    def take(self, turn: _Turn | None) -> None:
        if turn and not turn.matched and not self.turn:
            self.turn, turn.matched = turn, True


def mark_relayed(log: Iterable[Item], again: Iterable[Item], kin: Client) -> Iterator[Item]:
    """Reads one log twice, and yields `Relayed` in place of what Kin has or has forgotten.

    The rest is fiction where it lies within a story, and the character that Kin played is Kin.
    """
    exchanges = _exchanges(each for each in log if isinstance(each, Found))
    turns = _stored_turns(kin)
    _match(exchanges, turns)
    known = set(_known_places(exchanges, turns, kin))
    fiction = set(_story_places(exchanges))
    played = {e.replies[0].speaker for e in exchanges if e.replies and _went_through(e, known)}
    for each in again:
        if not isinstance(each, Found):
            yield each
        elif each.place in known:
            yield Relayed()
        elif each.place in fiction:
            yield each._replace(message=each.message.replace(story=True, speaker=None))
        elif each.message.role == "kin" and each.message.speaker in played:
            yield each._replace(message=each.message.replace(speaker=None))
        else:
            yield each


def _went_through(exchange: _Exchange, known: set[str]) -> bool:
    return exchange.model in _MODELS or exchange.replies[0].place in known


def _exchanges(log: Iterable[Found]) -> list[_Exchange]:
    exchanges, history, size = [_Exchange(None)], list[transcript.Line](), 0
    for found in log:
        message, asked = found.message, exchanges[-1].asked
        text, by_owner = message.text.replace("\r", "").strip(), message.role == "owner"
        derived = None
        if (size := size + len(text)) <= _HISTORY_CHARS and len(history) < _HISTORY_LINES:
            if by_owner:
                derived = transcript.UserTurn(text, history, ()).history_id
            elif asked and asked.source_id:
                derived = f"{transcript.reply_digest(asked.source_id, text)}:0"
            history.append(transcript.Line("user" if by_owner else "assistant", text))
        assert message.at  # every line of a log has a time
        line = _Line(
            found.place,
            transcript.words_id(text),
            transcript.words_id(f"{message.speaker}: {text}"),
            message.at,
            message.speaker,
            found.model,
            derived and source_id(f"{ENDPOINT}:{derived}"),
        )
        if by_owner:
            exchanges.append(_Exchange(line))
        else:
            exchanges[-1].replies.append(line)
    return exchanges


def _stored_turns(kin: Client) -> list[_Turn]:
    turns, seq = list[_Turn](), 0
    while page := RelayedPage.model_validate(kin.call("history.relayed", after_seq=seq)).messages:
        for each in page:
            if each.by_owner:
                turns.append(_Turn(each))
            elif turns:
                turns[-1].replies.add(each.words)
        seq = page[-1].seq
    return turns


def _match(exchanges: list[_Exchange], turns: list[_Turn]) -> None:
    """Gives each turn to one exchange at most, the surest first, since "ok" is said often."""
    asked = [(each, each.asked) for each in exchanges if each.asked]
    by_id = {turn.asked.source_id: turn for turn in turns}
    by_words, by_reply = defaultdict(list), defaultdict(list)
    for turn in sorted(turns, key=lambda each: each.asked.at):
        by_words[turn.asked.words].append(turn)
        for reply in turn.replies:
            by_reply[turn.asked.words, reply].append(turn)

    for exchange, line in asked:
        exchange.take(by_id.get(line.source_id or ""))
    near = [
        (gap, exchange, turn)
        for exchange, line in asked
        for turn in _around(by_words[line.words], line) + _around(by_words[line.named], line)
        if (gap := abs(turn.asked.at - line.at)) <= _NEAR
    ]
    for _, exchange, turn in sorted(near, key=lambda each: each[0]):
        exchange.take(turn)
    for exchange, line in reversed(asked):
        if exchange.replies and exchange.model in (None, *_MODELS):
            for words in (line.words, line.named):
                same = by_reply[words, exchange.replies[0].words]
                while same and not exchange.turn:
                    exchange.take(same.pop())


def _around(turns: list[_Turn], line: _Line) -> list[_Turn]:
    middle = bisect(turns, line.at, key=lambda each: each.asked.at)
    return turns[max(0, middle - 10) : middle + 10]


def _known_places(exchanges: list[_Exchange], turns: list[_Turn], kin: Client) -> Iterator[str]:
    ids = [line.source_id for each in exchanges for line in each.lines if line.source_id]
    answer = kin.call("history.forgotten", source_ids=ids)
    forgotten, has_forgotten = set(answer["source_ids"]), answer["any"]
    replies = {words for turn in turns for words in turn.replies}
    for exchange in exchanges:
        asked, turn = exchange.asked, exchange.turn
        if asked is None:
            continue
        kins = [line for line in exchange.replies if line.model in _MODELS]
        if turn:
            yield asked.place
            for line in exchange.replies:
                # Kin's reply may since have been trimmed or edited in the log, or forgotten here.
                changed = line in kins and (turn.replies or has_forgotten)
                if changed or line.words in turn.replies or line.source_id in forgotten:
                    yield line.place
        elif asked.source_id in forgotten:
            yield from (line.place for line in exchange.lines)
        elif stored := [line.place for line in kins if line.words in replies]:
            yield from stored  # the owner's line has been edited in the log
        elif kins and has_forgotten:
            yield from (line.place for line in exchange.lines)


def _story_places(exchanges: list[_Exchange]) -> Iterator[str]:
    """What did not go through Kin goes by the last exchange that did, or else the first."""
    story = next((each.is_story for each in exchanges if each.is_story is not None), False)
    for exchange in exchanges:
        story = story if exchange.is_story is None else exchange.is_story
        if story:
            yield from (line.place for line in exchange.lines)
