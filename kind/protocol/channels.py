"""Methods for the chat platforms."""

from typing import Literal

from pydantic import Field

from config.channels import PlatformName
from kind.protocol.method import Method, Nothing, Request
from kind.records import Record, Time


class ChannelView(Record):
    name: PlatformName
    connected: bool
    fault: str | None
    fault_text: str | None = Field(description="The same, in the home's language.")
    paired: bool
    invitation: Literal["open", "lapsed"] | None
    heard_at: Time | None
    # WeChat's window, with the sends that are kept for reminders.
    shuts_at: Time | None = None
    sends_left: int | None = None


class ChannelList(Record):
    channels: list[ChannelView]


CHANNEL_LIST = Method(
    "channel.list", Nothing, ChannelList, "Each chat platform that is set up, and how it is doing."
)


class ChannelRequest(Request):
    name: PlatformName


class PairingCode(Record):
    code: str
    expires_at: Time


CHANNEL_PAIR = Method(
    "channel.pair",
    ChannelRequest,
    PairingCode,
    "Connects afresh, and gives a code. Whoever sends it to the bot in time becomes the owner.",
)
CHANNEL_UNPAIR = Method(
    "channel.unpair", ChannelRequest, Nothing, "Forgets who the owner is on a platform."
)
