"""The channels that reach the owner: each one's traits in `CHANNELS`, and its settings."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator, model_validator

from config.language import Phrase
from config.mistakes import Mistake
from config.values import Section, Span, Url

PlatformName = Literal["feishu", "wechat", "qq", "telegram", "matrix"]
ChannelName = Literal["local", "host", "webhook", PlatformName]
PLATFORMS: tuple[PlatformName, ...] = get_args(PlatformName)

Deadline = Annotated[Span, Field(le=60)]
# With no query and no user, where a token could be put.
SOCKET_URL = r"wss?://[\w.:\[\]-]+(/[\w./-]*)?"
NOT_A_SOCKET_URL = Phrase(
    "地址请写成 ws://127.0.0.1:3001 这样，以 ws:// 或 wss:// 开头，不要带 token",
    "write an address such as ws://127.0.0.1:3001, with ws:// or wss:// and without the token",
)


@dataclass(frozen=True)
class ChannelTraits:
    """What the rest of Kin must know about a channel."""

    max_chars: int | None  # in one bubble, in UTF-16 units as the platforms count
    files: Literal["upload", "path", "none"]  # how it can hand over a file
    voice: bool = False  # it shows a bot's voice notes
    needs_setup: bool = True  # it has a table under [channels]
    dedupes_for: timedelta | None = None  # how long it drops a repeated message id


CHANNELS: dict[ChannelName, ChannelTraits] = {
    "local": ChannelTraits(max_chars=None, files="path", needs_setup=False),
    "host": ChannelTraits(max_chars=None, files="none", needs_setup=False),
    "webhook": ChannelTraits(max_chars=None, files="upload"),
    # Feishu takes 150 KB of twice-escaped JSON, and dedupes for an hour. Both have a margin.
    "feishu": ChannelTraits(
        max_chars=20_000, files="upload", voice=True, dedupes_for=timedelta(minutes=55)
    ),
    "qq": ChannelTraits(max_chars=3000, files="upload"),  # QQ publishes no limit
    "wechat": ChannelTraits(max_chars=4000, files="upload"),
    "telegram": ChannelTraits(max_chars=4096, files="upload", voice=True),
    # An event holds 64 KiB. Matrix sets no time for dropping repeats, and Synapse's is a day.
    "matrix": ChannelTraits(
        max_chars=10_000, files="upload", voice=True, dedupes_for=timedelta(minutes=25)
    ),
}


class Webhook(Section):
    url: Url
    deadline_seconds: Deadline = 15


class Platform(Section):
    """A chat app in which Kin has a bot. Its credentials are never settings."""

    base_url: Url
    deadline_seconds: Deadline = 15
    typing: bool = True


class Feishu(Platform):
    base_url: Url = "https://open.feishu.cn"


class Matrix(Platform):
    base_url: Url = "https://matrix-client.matrix.org"


class QQ(Platform):
    base_url: str = "ws://127.0.0.1:3001"

    @field_validator("base_url")
    @classmethod
    def _check_address(cls, value: str) -> str:
        if not re.fullmatch(SOCKET_URL, value):
            raise Mistake(NOT_A_SOCKET_URL.en, zh=NOT_A_SOCKET_URL.zh)
        return value.rstrip("/")


class Telegram(Platform):
    base_url: Url = "https://api.telegram.org"


class WeChat(Platform):
    base_url: Url = "https://ilinkai.weixin.qq.com"
    media_url: Url = "https://novac2c.cdn.weixin.qq.com/c2c"
    window_hours: Span = 24
    window_sends: PositiveInt = 10
    reminder_sends: NonNegativeInt = 2

    @model_validator(mode="after")
    def _check_room_for_replies(self) -> Self:
        if self.reminder_sends >= self.window_sends:
            raise Mistake(
                "reminder_sends must be below window_sends, or Kin could not reply",
                zh="reminder_sends 要小于 window_sends，否则 Kin 没法回复",
            )
        return self


class Channels(Section):
    webhook: Webhook | None = None
    feishu: Feishu | None = None
    qq: QQ | None = None
    wechat: WeChat | None = None
    telegram: Telegram | None = None
    matrix: Matrix | None = None

    def is_set_up(self, name: ChannelName) -> bool:
        return not CHANNELS[name].needs_setup or getattr(self, name) is not None

    def window(self, name: ChannelName) -> WeChat | None:
        """Returns the settings of a channel that limits sends after the owner's last message."""
        table = getattr(self, name, None)
        return table if isinstance(table, WeChat) else None

    def platforms(self) -> dict[PlatformName, Platform]:
        """Returns the platforms that are configured."""
        return {name: table for name in PLATFORMS if (table := getattr(self, name))}
