"""When a bubble may be sent: at typing pace, and not so that it wakes the owner at night."""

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
    """Returns when a bubble's typing delay ends. The first has none: thinking took its time."""
    earlier = [each.sent_at for each in bubbles if each.sent_at and each.id != bubble.id]
    typing = timedelta(seconds=min(_TYPING_S + _TOKEN_S * count_tokens(bubble.text), _LONGEST_S))
    return max(earlier) + typing if earlier else None


def pause_ends(pauses: Sequence[datetime | None], now: datetime) -> datetime | None:
    """Returns the last pause's end. One far ahead predates a clock set back, and is ignored."""
    return max((end for end in pauses if end and end <= now + _LONGEST_PAUSE), default=None)


def asleep_until(heard_at: datetime | None, now: datetime, settings: Settings) -> datetime | None:
    """Returns when quiet hours end, unless the owner wrote lately and is probably waiting."""
    if _is_recent(heard_at, now):
        return None
    return gate.quiet_until(now, settings)


def reminder_waits_until(
    due_at: datetime, heard_at: datetime | None, now: datetime, settings: Settings
) -> datetime | None:
    """Delays a late reminder past quiet hours, unless it was due in or just before them."""
    if gate.quiet_until(due_at, settings) == gate.quiet_until(now, settings):
        return None
    return None if _is_recent(due_at, now) else asleep_until(heard_at, now, settings)


def _is_recent(at: datetime | None, now: datetime) -> bool:
    """A time far ahead comes of a wrong clock, and shows nothing about who is awake."""
    return at is not None and abs(now - at) <= _STILL_AWAKE
