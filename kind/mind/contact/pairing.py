"""Pairing with a platform: who the owner is there, and how much may be sent to them."""

import re
from datetime import datetime, timedelta
from math import ceil
from unicodedata import normalize

from config.channels import PlatformName, WeChat
from kind.records import Record, Time

CODE_DIGITS = 8
CODE_TTL = timedelta(minutes=10)
MAX_WRONG_TRIES = 5
# WeChat refuses a burst as it does a shut window, and is said to relent after about this long.
REFUSAL_LASTS = timedelta(hours=1)

_CODE = re.compile(rf"(?:/start)?(\d{{{CODE_DIGITS}}})[.。]?")


class ChannelPairing(Record):
    id: PlatformName
    account: str = ""  # the bot; another bot has other users, and another cursor
    owner: str | None = None
    paired_at: Time | None = None
    cursor: str = ""
    reply_token: str = ""  # what WeChat wants back with each send
    heard_at: Time | None = None
    sends: int = 0  # since then
    refused_until: Time | None = None  # WeChat shut the window early
    limited_until: Time | None = None  # a rate limit

    def heard(self, at: datetime, reply_token: str) -> "ChannelPairing":
        """Opens a new send window, counted from when the owner wrote their message."""
        if self.heard_at and at < self.heard_at:
            return self
        reply_token = reply_token or self.reply_token
        return self.replace(heard_at=at, sends=0, refused_until=None, reply_token=reply_token)


class Invitation(Record):
    """Whoever sends the bot this code in time becomes the owner."""

    code: str
    expires_at: Time
    wrong_tries: int = 0

    def stands(self, now: datetime) -> bool:
        return now < self.expires_at and self.wrong_tries < MAX_WRONG_TRIES


def code_in(text: str) -> str | None:
    """Returns the code if the message is one, however a phone spaced or widened its digits."""
    match = _CODE.fullmatch(re.sub(r"[\s-]", "", normalize("NFKC", text[:100])))
    return match[1] if match else None


def shuts_at(pairing: ChannelPairing, window: WeChat) -> datetime | None:
    """Returns when the send window ends, or None if none was opened or its sends are spent."""
    if pairing.heard_at is None or pairing.sends >= window.window_sends:
        return None
    return pairing.heard_at + timedelta(hours=window.window_hours)


def sends_left(pairing: ChannelPairing, window: WeChat, now: datetime, *, reminder: bool) -> int:
    ends = shuts_at(pairing, window)
    if ends is None or now >= ends or now < (pairing.refused_until or now):
        return 0
    return max(window.window_sends - pairing.sends - (0 if reminder else window.reminder_sends), 0)


def max_sends_per_message(left: int) -> int:
    """Returns the most sends one message may use: half of those left, so others can follow."""
    return ceil(left / 2)
