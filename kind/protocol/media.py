"""What a message may carry, and the method that reads it back."""

from base64 import b64decode
from typing import Annotated

from pydantic import AfterValidator, Field

from config.mistakes import Mistake
from kind.mind.media import MAX_ATTACHMENTS, Attachment
from kind.mind.sources import Source
from kind.protocol.method import Method, Request
from kind.records import Name, Record

PAGE_BYTES = 4 * 1024 * 1024
_EXCERPT_CHARS = 2_000


def _base64(value: str) -> str:
    try:
        b64decode(value, validate=True)
    except ValueError:
        raise Mistake("is not base64", zh="不是 base64 编码") from None
    return value


class NewAttachment(Request):
    name: Annotated[str, Field(max_length=256)] = ""
    media_type: Annotated[str, Field(max_length=256)] = Field(
        "", description="`image/*` is a picture, and `audio/*` a voice note. Default: by `name`."
    )
    data: Annotated[str, AfterValidator(_base64)] = Field(description="In base64.")


class Carrying(Request):
    attachments: Annotated[list[NewAttachment], Field(max_length=MAX_ATTACHMENTS)] = Field(
        [], description="With any, `text` may be left out."
    )
    reply_to: Name | None = Field(None, description="The source id of the message that it quotes.")

    def require_content(self, text: str) -> None:
        if not (text.strip() or self.attachments):
            raise Mistake("text: is blank", zh="消息不能是空的")


def excerpts(source: Source) -> tuple[Attachment, ...]:
    """Returns a message's attachments, each with the start of its text."""
    return tuple(each.replace(text=each.text[:_EXCERPT_CHARS]) for each in source.attachments)


class AttachmentRequest(Request):
    source_id: Name
    index: Annotated[int, Field(ge=0, lt=MAX_ATTACHMENTS)] = 0
    offset: Annotated[int, Field(ge=0, lt=2**53)] = 0


class AttachmentPage(Record):
    attachment: Attachment
    data: str = Field(description="Up to 4 MiB from `offset`, in base64.")
    next_offset: int | None = Field(description="Null after the last byte.")


ATTACHMENT_READ = Method(
    "attachment.read",
    AttachmentRequest,
    AttachmentPage,
    "The bytes of a message's attachment as they came, with all of its text.",
)
