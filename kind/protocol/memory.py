"""Methods that add to memory, and the models in which messages are returned."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from config.mistakes import Mistake
from kind.mind.media import Attachment, Quote
from kind.mind.sources import Role, Source
from kind.protocol.media import Carrying, excerpts
from kind.protocol.method import Method, Request
from kind.records import MessageText, Name, Record, Time, within_limit

MAX_BATCH = 1000

Query = Annotated[str, AfterValidator(within_limit)]


class NewMessage(Request):
    id: Name
    role: Literal["owner", "kin"]
    text: MessageText
    at: Time | None = None
    speaker: Name | None = None
    channel: Name | None = None
    thread: Name | None = Field(
        None,
        description="The chat that it belongs to, if not the live talk with Kin. A message in a "
        "thread is always `historical`.",
    )
    historical: bool = Field(False, description="Searchable and citable, but never appraised.")
    story: bool = Field(
        False, description="A past turn of role-play. It is kept as fiction, and is `historical`."
    )


class OneMessage(Carrying, NewMessage):
    text: Query = ""
    replaces: Name | None = Field(
        None, description="The `id` of a reply of Kin's that was discarded for this one."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.require_content(self.text)
        if self.replaces and self.role != "kin":
            raise Mistake("replaces is for Kin's messages only", zh="只能替换 Kin 的消息")
        return self


class Added(Record):
    source_id: str
    duplicate: bool


MESSAGE_ADD = Method(
    "message.add",
    OneMessage,
    Added,
    "Saves a message, and answers once it is durable. It asks for no reply.",
)


class NewMessages(Request):
    messages: Annotated[list[NewMessage], Field(max_length=MAX_BATCH)]


class AddedMany(Record):
    added: int
    duplicates: int
    conflicts: list[str] = Field(
        description="The ids, among the duplicates, that Kin has with other text. That text stays."
    )


MESSAGE_ADD_MANY = Method(
    "message.add_many",
    NewMessages,
    AddedMany,
    "Saves up to 1,000 messages. If one is invalid, none is saved.",
)


class Note(Request):
    command_id: Annotated[str, Field(min_length=1, max_length=200)]
    text: MessageText


NOTE_ADD = Method(
    "note.add",
    Note,
    Added,
    "Remembers a note of your own. It can be recalled and cited as Kin's own account, and never "
    "counts as the owner's words.",
    tool="remember",
)


class Said(Record):
    source_id: str
    message_id: str
    role: Role
    speaker: str | None
    text: str
    at: Time
    recorded_at: Time
    thread: str | None = None
    attachments: tuple[Attachment, ...] = ()
    quote: Quote | None = None

    @classmethod
    def of(cls, source: Source) -> "Said":
        """A message without words has what it carried, in brackets, as its text."""
        source = source.replace(attachments=excerpts(source))
        shared = source.model_dump(include=set(Said.model_fields))
        return Said(source_id=source.id, **shared | {"text": source.text or source.shown})


class Hit(Said):
    score: float
    matched: list[str] = Field([], description="The parts of `text` that match the query.")
    corrected_by: str | None = Field(None, description="The source that puts a fact in it right.")
