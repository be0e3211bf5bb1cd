"""Methods that set a chat platform up. None reads a credential back, or redirects a saved one."""

from typing import Annotated

from pydantic import Field

from config.channels import PlatformName
from kind.protocol.channels import ChannelRequest, ChannelView
from kind.protocol.method import Method, Nothing
from kind.records import Record

Typed = Annotated[str, Field(max_length=4096)]


class CredentialField(Record):
    key: str
    label: str
    secret: bool


class Offer(Record):
    """A platform, with its words in the home's language."""

    name: PlatformName
    label: str
    guide: str = Field(description="How the owner gets the credentials.")
    warning: str | None = Field(description="What the owner should know before connecting.")
    by_qr: bool = Field(description="The credentials come from `phone.login`.")
    fields: list[CredentialField] = Field(description="Those that the environment does not hold.")
    has_credentials: bool
    once_connected: str | None = Field(description="A step to take while the bot is listening.")
    state: ChannelView | None = Field(description="Null unless it is set up.")
    code: str | None = Field(description="The pairing code, while it stands.")


class Offers(Record):
    platforms: list[Offer]


LIST = Method("phone.list", Nothing, Offers, "Every chat platform, and what setting it up takes.")


class AddRequest(ChannelRequest):
    credentials: Annotated[dict[Typed, Typed], Field(max_length=20)]


class Added(Record):
    link: str | None = Field(description="Opens the bot's chat.")


ADD = Method(
    "phone.add",
    AddRequest,
    Added,
    "Saves credentials once the platform accepts them, and does as `phone.pair`.",
)


class Scan(Record):
    state: str = Field(description="waiting, scanned, needs_number or confirmed.")
    link: str
    qr: list[str] = Field(description="The link's QR code: a row each, with 1 for a dark module.")


class ScanRequest(ChannelRequest):
    number: Typed | None = Field(None, description="What the phone shows, after needs_number.")


LOGIN = Method("phone.login", ChannelRequest, Scan, "Begins a login by QR code.")
SCAN = Method(
    "phone.scan",
    ScanRequest,
    Scan,
    "Waits up to a minute for news of that login. Once it is confirmed, does as `phone.add`.",
)
PAIR = Method(
    "phone.pair",
    ChannelRequest,
    Nothing,
    "Makes a code, which `phone.list` shows. Once it is used, Kin writes first by that platform.",
)
REMOVE = Method(
    "phone.remove", ChannelRequest, Nothing, "Removes a platform, its credentials and its pairing."
)
