"""Methods that give a host a ready prompt. None is a tool: no model may speak for the owner."""

from typing import Literal

from pydantic import Field

from kind.protocol.context import Workspace
from kind.protocol.memory import Added, Query
from kind.protocol.method import Method, Request
from kind.records import MessageText, Name, Record


class ChatMessage(Record):
    role: Literal["user", "assistant"]
    content: str


class ChatPrompt(Record):
    system: str = Field(description="The ground rules, the persona, the task and the briefing.")
    messages: list[ChatMessage] = Field(description="They alternate, from `user` to `user`.")


class BeginRequest(Request):
    id: Name
    text: MessageText
    channel: Name | None = None
    workspace: Workspace | None = Field(
        None, description="A folder whose memory file is given too."
    )
    reminders: bool = Field(
        True, description="Whether Kin's rules set, move and cancel the reminders that it asks for."
    )


class Begun(ChatPrompt):
    source_id: str
    opening: str = Field(
        description="Kin's safety words or its answer about a reminder, if any. Send it first."
    )
    reply: str | None = Field(description="The reply that is saved already, if this is a repeat.")


TURN_BEGIN = Method(
    "turn.begin",
    BeginRequest,
    Begun,
    "Saves a message of the owner's, and gives the prompt for answering it. A repeat saves "
    "nothing, and the same id with other text is a conflict.",
)


class EndRequest(Request):
    id: Name = Field(description="The one given to `turn.begin`.")
    text: MessageText = Field(description="All that was sent, with the `opening`.")


TURN_END = Method(
    "turn.end",
    EndRequest,
    Added,
    "Saves the reply. A repeat saves nothing, and other text replaces it. Nothing is saved if the "
    "message or its reply was forgotten.",
)


class FirstRequest(Request):
    claim_id: Name
    too_close_to: Query | None = Field(None, description="From a `redraft` verdict.")


CONTACT_PROMPT = Method(
    "contact.prompt",
    FirstRequest,
    ChatPrompt,
    "Gives the prompt for drafting a claim that has no bubbles yet.",
)
