"""The items that a format yields for each record: a message, or why there is none."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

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
    thread: tuple[object, ...]  # what tells its chat from others, in a later export too
    role: Literal["owner", "kin"] | None = None
    speaker: str | None = None
    account: str | None = None  # the speaker's id, where names can change or coincide
    chat: str | None = None
    identity: Identity = Identity.KEY
    cleaned: bool = False  # markup was taken out of its text, which Kin 0.1.0 stored raw
    model: str | None = None  # the one that wrote it, where an app's log says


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
    cleaned: bool = False
    model: str | None = None


class Relayed(NamedTuple):
    """A message that went through the chat endpoint, so that Kin has it or has forgotten it."""


Raw = Spoken | Given | Skipped | LeftOut
Item = Found | Relayed | Skipped | LeftOut


def opening(records: Iterable[Raw]) -> tuple[tuple[str, ...], str]:
    """Returns the first two speakers and the first words, for a chat that has no id."""
    speakers: set[str] = set()
    first = ""
    for each in records:
        if isinstance(each, Spoken):
            speakers.add(str(each.speaker))
            first = first or words_of(each.text)
        if len(speakers) == 2:
            break
    return tuple(sorted(speakers)), first


def words_of(text: str) -> str:
    """Returns the part of a text that survives a spreadsheet, which in GBK loses emoji."""
    return re.sub(r"\W", "", normalize("NFC", text))


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def name_of(value: object) -> str | None:
    return (value.strip() or None) if isinstance(value, str) else None


def flag(value: object) -> bool | None:
    """Parses a boolean as a converter or a spreadsheet may spell it, or returns None."""
    return {"true": True, "1": True, "false": False, "0": False}.get(str(value).strip().lower())
