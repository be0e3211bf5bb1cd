"""What a message carries besides its words: pictures, voice notes, files and a quotation."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from kind.records import Record

MAX_ATTACHMENTS = 10
MAX_BYTES = 20 * 1024 * 1024
MAX_TEXT_CHARS = 60_000  # of a file's text

# What an owner calls each when looking for it.
SEARCH_WORDS = {
    "picture": "照片 图片 photo",
    "voice": "语音 voice",
    "video": "视频",
    "file": "文件 document",
}

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]  # it names a file in the home


class Medium(StrEnum):
    PICTURE = "picture"
    VOICE = "voice"
    VIDEO = "video"
    FILE = "file"


class MediaState(StrEnum):
    PENDING = "pending"
    READ = "read"
    NO_READER = "no_reader"  # no model that sees, or nothing to transcribe with
    UNSUPPORTED = "unsupported"
    EMPTY = "empty"  # no speech, or no text
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    NO_ROOM = "no_room"
    NOT_FETCHED = "not_fetched"
    FAILED = "failed"


class Attachment(Record):
    medium: Medium
    name: str
    media_type: str
    size: int = 0
    sha256: Sha256 | None = Field(None, description="Null if its bytes were not kept.")
    state: MediaState = MediaState.PENDING
    text: str = Field(
        "",
        description="A picture's description or a file's text, which are never the owner's words; "
        "or a voice note's transcript, which is in its message's text too.",
    )

    @property
    def is_speech(self) -> bool:
        """Whether its text counts as the words of whoever sent it."""
        return self.medium is Medium.VOICE and self.state is MediaState.READ

    @property
    def label(self) -> str:
        return f"{self.medium} {self.name}".strip()


class Quote(Record):
    """The passage that a message answers."""

    source_id: str | None = Field(None, description="Null if Kin does not have that message.")
    role: str | None = None
    speaker: str | None = Field(None, description="A third party in an imported chat.")
    text: str


def spoken(attachments: Iterable[Attachment]) -> list[str]:
    return [each.text for each in attachments if each.is_speech]


def medium_of(media_type: str) -> Medium:
    kinds = {"image": Medium.PICTURE, "audio": Medium.VOICE, "video": Medium.VIDEO}
    is_drawing = media_type == "image/svg+xml"  # it is text, and may hold scripts
    return Medium.FILE if is_drawing else kinds.get(media_type.partition("/")[0], Medium.FILE)
