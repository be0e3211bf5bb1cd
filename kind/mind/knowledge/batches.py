"""When messages are consolidated, how many at a time, and what that costs."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from config.models import Endpoint
from kind.mind import budget
from kind.records import Record, Time

MODEL_BATCH = 40
RULES_BATCH = 100
MESSAGE_CHARS = 4_000  # a model is shown no more of one message
BATCH_CHARS = 8_000

_LULL = timedelta(minutes=10)
_LONGEST_WAIT = timedelta(minutes=45)

# Allowances in tokens. A batch is one call to read it and about two to summarise its events.
_ENVELOPE = 35  # a message's id, speaker and time
_READ_PER_BATCH = 6_000  # prompts, and what is known already
_WRITTEN_PER_BATCH = 2_000  # answers and reasoning


class Progress(Record):
    """How far consolidation has come, each as the seq of a source."""

    live: int = 0
    history_by_rules: int = 0
    history_by_model: int = 0
    # The owner agreed to pay for history up to here, and a later import is asked about again.
    agreed: int = 0
    agreed_at: Time | None = None
    statements: int = 0  # read by the rules
    cued: int = 0  # the revision of the last fact whose cues a model was asked for


class Waiting(NamedTuple):
    seq: int
    id: str
    chars: int
    thread: str | None = None


class Cost(NamedTuple):
    tokens: int
    usd: float | None


def is_due(oldest: datetime, newest: datetime, now: datetime) -> bool:
    """Whether to consolidate now: the conversation has paused, or has gone on for long."""
    return now - newest >= _LULL or now - oldest >= _LONGEST_WAIT


def for_model(waiting: Sequence[Waiting]) -> Sequence[Waiting]:
    sizes = accumulate(min(each.chars, MESSAGE_CHARS) for each in waiting[:MODEL_BATCH])
    return waiting[: sum(size <= BATCH_CHARS for size in sizes)]


def ids_by_thread(waiting: Sequence[Waiting]) -> list[tuple[str, ...]]:
    """Splits a batch, so that no line is read as the answer to one in another chat."""
    threads = dict.fromkeys(each.thread for each in waiting)
    return [tuple(each.id for each in waiting if each.thread == thread) for thread in threads]


def cost(messages: int, chars: int, utf8_bytes: int, threads: int, endpoint: Endpoint) -> Cost:
    batches = ceil(max(messages / MODEL_BATCH, chars / BATCH_CHARS)) + max(threads - 1, 0)
    # Three bytes are a Chinese character or most of an English word. Summaries read them again.
    read = 2 * (ceil(utf8_bytes / 3) + messages * _ENVELOPE) + batches * _READ_PER_BATCH
    written = batches * _WRITTEN_PER_BATCH
    # At peak hours, with no cache hit.
    usd = round(budget.usd(endpoint.price, read, written), 4) if endpoint.price else None
    return Cost(read + written, usd)
