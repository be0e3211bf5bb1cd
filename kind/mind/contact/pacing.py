"""When a bubble may go: at the pace of someone typing, and never as an alarm in the night."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from config.settings import Settings
from kind.mind.contact import gate
from kind.mind.outbox import Bubble
from kind.mind.text.words import count_tokens

# The least time between two sends on a platform. Telegram asks for it, and WeChat punishes bursts.
SEND_GAP = timedelta(seconds=1)

_TYPING_S, _TOKEN_S, _LONGEST_S = 0.8, 0.12, 4
_LONGEST_PAUSE = timedelta(hours=1)
_STILL_AWAKE = timedelta(hours=1)


def typed_by(bubble: Bubble, bubbles: Sequence[Bubble]) -> datetime | None:
    """When it would have been typed. The first does not wait: thinking took long enough."""
    earlier = [each.sent_at for each in bubbles if each.sent_at and each.id != bubble.id]
    typing = timedelta(seconds=min(_TYPING_S + _TOKEN_S * count_tokens(bubble.text), _LONGEST_S))
    return max(earlier) + typing if earlier else None


def pause_ends(pauses: Sequence[datetime | None], now: datetime) -> datetime | None:
    """One that ends far ahead is left from before the clock was set back, and holds nothing up."""
    return max((end for end in pauses if end and end <= now + _LONGEST_PAUSE), default=None)


def asleep_until(heard_at: datetime | None, now: datetime, settings: Settings) -> datetime | None:
    """An answer goes in quiet hours only while the owner is likely to be waiting for it."""
    if heard_at and now - heard_at <= _STILL_AWAKE:
        return None
    return gate.quiet_until(now, settings)


def reminder_waits_until(
    due_at: datetime, heard_at: datetime | None, now: datetime, settings: Settings
) -> datetime | None:
    """A late reminder goes in quiet hours only if it was asked for in or just before these."""
    if gate.quiet_until(due_at, settings) == gate.quiet_until(now, settings):
        return None
    return asleep_until(max(due_at, heard_at or due_at), now, settings)
