"""The items that a format yields for each record: a message, or why there is none."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from config.language import Language
from kind.protocol.memory import NewMessage


class Identity(Enum):
    """What identifies a message, beside its key."""

    KEY = auto()  # nothing: the format's own ids can be trusted
    CLOCK = auto()  # its text, and its minute as written
    INSTANT = auto()  # its text, and its minute in UTC


class Spoken(NamedTuple):
    """A message as parsed from its file, before the owner and the date order are known."""

    place: str
    channel: str
    key: tuple[object, ...]
    text: str
    when: object
    role: Literal["owner", "kin"] | None = None
    speaker: str | None = None
    account: str | None = None  # the speaker's id, where names can change or coincide
    chat: str | None = None
    identity: Identity = Identity.KEY


class Given(NamedTuple):
    """A message already in Kin's format, with its own id."""

    place: str
    fields: dict[str, object]

    @property
    def when(self) -> object:
        return self.fields.get("at")


class Skipped(NamedTuple):
    """A record that should have been a message, and is faulty."""

    place: str
    cause: str
    zh: str = ""

    def say(self, language: Language) -> str:
        return self.zh if language == "zh" and self.zh else self.cause


class LeftOut(NamedTuple):
    """A valid record that is not part of the conversation. `wording` names each cause."""

    cause: str


class Found(NamedTuple):
    place: str
    message: NewMessage
    zoneless: bool


Raw = Spoken | Given | Skipped | LeftOut
Item = Found | Skipped | LeftOut


def name_of(value: object) -> str | None:
    return (value.strip() or None) if isinstance(value, str) else None


def flag(value: object) -> bool | None:
    """Parses a boolean as a converter or a spreadsheet may spell it, or returns None."""
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).strip().lower())
