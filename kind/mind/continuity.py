"""The rules for the conversation's window: what stays in it, and what restores the rest.

    segment ─► compaction ─► compaction ─► (later turns go wrong) ─► segment ─► ...

Each of these marks, by a source's seq, where the window starts. None removes a memory.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, dropwhile, takewhile
from typing import Literal

from pydantic import Field

from config.settings import Continuity
from kind.errors import Invalid
from kind.mind.sources import Role, Source, last_exchanges
from kind.mind.text.words import count_tokens
from kind.records import Cited, Entry, Record, Time

SUMMARY_TOKENS = 500
MESSAGE_CHARS = 2_000  # the most of one message that counts toward a window
_ENVELOPE_TOKENS = 35  # a message's id, speaker and time
_EXCHANGES = 4
# Below the lowest threshold for a full window, so that compacting always makes room.
_KEPT_SHARE = 0.3
_QUESTION = re.compile(r"[?？]|[吗嗎呢]\W*$")

Fault = Literal["mistake", "omission", "decline"]


class Segment(Entry):
    at: Time
    through_seq: int = 0
    fault: Fault | None = None  # what ended the segment before it


class Compaction(Entry):
    """Its summary covers its own stretch alone, so it is written once and never drifts."""

    segment_id: str
    at: Time
    through_seq: int
    seen_seq: int  # the last message at the time; those after it are the later turns
    for_host: bool
    summary: str


class Handover(Record):
    id: str
    segment_id: str
    compaction_id: str | None
    to_host: bool
    at: Time
    taken_in_at: Time | None = None


class Advice(Cited):
    """That the conversation should start afresh."""

    fault: Fault


class Item(Record):
    id: str
    kind: str
    name: str | None = Field(None, description="Who said it, where the kind is `named`.")
    text: str
    at: Time | None = None
    status: str | None = None
    source_ids: tuple[str, ...]


class Manifest(Record):
    """To add a section, give it a field here and a reader in `services/memory/manifest.py`."""

    summaries: list[Item] = Field(description="Of the latest compacted stretches, oldest first.")
    exchanges: list[Item] = Field(description="The last four, word for word.")
    tasks: list[Item] = Field(description="Those that are open.")
    awaiting: list[Item] = Field(description="Due concerns, requests and Kin's last question.")
    sent: list[Item] = Field(description="Bubbles and receipts that are not yet consolidated.")
    findings: list[Item] = Field([], description="The latest, each told or untold.")
    works: list[Item] = Field([], description="The latest, with their making and delivery.")


def total_tokens(messages: Sequence[Source]) -> int:
    return sum(count_tokens(each.shown[:MESSAGE_CHARS]) + _ENVELOPE_TOKENS for each in messages)


def most_messages(tokens: int) -> int:
    return tokens // _ENVELOPE_TOKENS + 1


def newest(messages: Sequence[Source], tokens: float) -> list[Source]:
    """Returns the latest messages that fit in `tokens`, and always the very last."""
    totals = accumulate(total_tokens([each]) for each in reversed(messages))
    fitting = sum(1 for _ in takewhile(lambda total: total <= tokens, totals))
    return list(messages[-max(fitting, 1) :])


def kept(messages: Sequence[Source], settings: Continuity) -> list[Source]:
    """Returns the messages that stay verbatim when the rest is compacted."""
    return newest(last_exchanges(messages, _EXCHANGES), settings.window_tokens * _KEPT_SHARE)


def to_compact(messages: Sequence[Source], settings: Continuity) -> list[Source]:
    return list(messages[: len(messages) - len(kept(messages, settings))])


def is_question(text: str) -> bool:
    return _QUESTION.search(text) is not None


def last_question(conversation: Sequence[Source]) -> Source | None:
    """Returns the question that Kin asked in its last turn, if any."""
    before = dropwhile(lambda each: each.role is Role.OWNER, reversed(conversation))
    turn = takewhile(lambda each: each.role is Role.KIN, before)
    return next((each for each in turn if is_question(each.text) and not each.other_name), None)


def verify_advice(evidence: Sequence[Source], last: Compaction | None) -> None:
    """Requires one cited turn after the last compaction. Others may show what it omitted."""
    if last is None:
        raise Invalid(
            "compact first: this segment has not been compacted",
            zh="这段对话还没有前情提要，请先收拢它",
        )
    turns = (each for each in evidence if each.role in (Role.OWNER, Role.KIN))
    if not any(turn.seq > last.seen_seq and not turn.historical for turn in turns):
        raise Invalid(
            "a new segment needs a cited turn from after the last compaction",
            zh="新的一段对话要从上次前情提要之后的消息开始",
        )
