"""Which messages one reply answers, when it is written, and whether it may be silence."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from config.settings import Conversation
from kind.jobs import Job
from kind.mind.affect.signals import Signal, SignalKind
from kind.mind.sources import Source
from kind.mind.text.words import count_tokens

MAX_TOGETHER = 30

_IDLE_TOKENS = 90
_ASKING = re.compile(
    r"[?？]|[吗嗎呢么麼]\W*$|[帮幫请請]|提醒|什[么麼]|怎[么麼]|```|https?://"
    r"|\b(?:please|help|remind|(?:can|could|will) you)\b|^(?:what|why|how|when|where|who)\b",
    re.IGNORECASE,
)


def burst_ends(began: datetime, settings: Conversation, now: datetime) -> datetime:
    """Returns when to answer a burst to which a message has just been added."""
    gap = timedelta(seconds=settings.burst_gap_seconds)
    return min(now + gap, burst_limit(began, settings))


def burst_limit(began: datetime, settings: Conversation) -> datetime:
    return began + timedelta(seconds=settings.burst_limit_seconds)


def overdue(job: Job, asked: Sequence[Source], settings: Conversation, now: datetime) -> bool:
    """Whether an outage of the model, a channel or the daemon has delayed the reply."""
    late = now - asked[0].at > timedelta(minutes=settings.overdue_minutes)
    return late or job.error is not None


def may_stay_silent(
    asked: Sequence[Source], signals: Sequence[Signal], settings: Conversation
) -> bool:
    """Whether the judge may choose silence. Anything plainly not idle chat is ruled out."""
    grave = any(each.kind in (SignalKind.DANGER, SignalKind.SERIOUS) for each in signals)
    idle = all(
        count_tokens(each.text) <= _IDLE_TOKENS and not _ASKING.search(each.text) for each in asked
    )
    shows = any(not each.is_speech for source in asked for each in source.attachments)
    return settings.silence and idle and not (grave or shows)
