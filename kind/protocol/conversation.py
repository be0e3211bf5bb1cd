"""Methods for talking with Kin, and for what it sends."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from kind.jobs import JobState
from kind.mind.contact.gate import Pause
from kind.mind.media import Attachment, Quote
from kind.mind.outbox import Bubble, BubbleState, Message, MessageKind
from kind.mind.sources import Role
from kind.protocol.media import Carrying
from kind.protocol.memory import Added, Query
from kind.protocol.method import Limit, Method, Nothing, Request
from kind.records import Name, Record, Time


class ChatRequest(Carrying):
    id: Name
    text: Query = ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.require_content(self.text)
        return self


CHAT_SEND = Method(
    "chat.send",
    ChatRequest,
    Added,
    "Saves a message of the owner's and asks for a reply, which goes to the local channel. "
    "A chat command, such as `/undo`, is carried out instead, and `source_id` names its event.",
)


class InboxRequest(Request):
    wait_s: Annotated[float, Field(ge=0, le=60)] = 0


class Arrived(Record):
    id: str
    message_id: str
    kind: MessageKind
    text: str
    sent_at: Time | None


class Inbox(Record):
    bubbles: list[Arrived]


CHAT_INBOX = Method(
    "chat.inbox",
    InboxRequest,
    Inbox,
    "The local channel's bubbles that have not been shown, waiting up to `wait_s` for one.",
)


class ShownRequest(Request):
    ids: Annotated[list[Name], Field(max_length=1000)]


CHAT_SHOWN = Method("chat.shown", ShownRequest, Nothing, "Takes bubbles out of the local inbox.")


class HistoryRequest(Request):
    at: Time | None = Field(None, description="With `turn`, a line's place. Default: the end.")
    turn: Annotated[int, Field(ge=0, lt=2**53)] = 0
    day: Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))] | None = Field(
        None, description="The start of this day, in place of `at`."
    )
    limit: Annotated[int, Field(ge=1, le=200)] = Field(50, description="Lines on each side.")
    thread: Name | Literal[""] | None = Field(
        None, description="One imported chat, or if empty the live talk. Default: all, by time."
    )


class WorkFile(Record):
    id: str
    name: str
    size: int


class ChatLine(Record):
    id: str
    at: Time
    turn: int = Field(description="Orders the lines of one instant.")
    role: Role
    speaker: str | None = None
    text: str
    attachments: tuple[Attachment, ...] = ()
    quote: Quote | None = None
    work: WorkFile | None = Field(None, description="The work that this bubble hands over.")
    channel: str | None = None
    thread: str | None = None
    historical: bool = False
    source_id: str | None = Field(None, description="Null for a notice, and until it is accepted.")
    bubble_id: str | None = Field(None, description="Null unless Kin sent it itself.")
    message_id: str | None = Field(None, description="The bubbles of one message share it.")
    kind: MessageKind | None = None
    state: BubbleState | None = None
    read: bool = False
    unshown: bool = Field(False, description="Whether it waits in the local inbox.")


class OwedReply(Record):
    job_id: int = Field(description="For `jobs.retry`.")
    state: JobState
    since: Time
    cause: str | None = Field(None, description="Null until a try has failed.")
    remedy: str | None = None
    next_try_at: Time | None = Field(None, description="Null unless it will retry by itself.")


class History(Record):
    lines: list[ChatLine]
    earlier: bool
    later: bool
    writing: bool
    owed: OwedReply | None = Field(description="The reply for which the owner is waiting.")
    greeting: str = Field("", description="The persona's, while nothing has been said.")
    portrait: str | None = Field(None, description="Changes with Kin's picture, if it has one.")


CHAT_HISTORY = Method(
    "chat.history",
    HistoryRequest,
    History,
    "The conversation around a place, on every channel, oldest first, with each bubble's receipt.",
)


class OutboxRequest(Request):
    limit: Limit = 200


class BubbleView(Bubble):
    note_text: str | None = Field(description="`note`, in plain words of the home's language.")


class MessageView(Message):
    bubbles: list[BubbleView]


class OutboxList(Record):
    messages: list[MessageView]


OUTBOX_LIST = Method(
    "outbox.list", OutboxRequest, OutboxList, "Kin's latest messages and receipts, oldest first."
)


class PauseRequest(Request):
    until: Time | None = None


CONTACT_PAUSE = Method(
    "contact.pause", PauseRequest, Pause, "Stops Kin from writing first. Replies go on."
)
CONTACT_RESUME = Method("contact.resume", Nothing, Pause, "Ends a pause.")
