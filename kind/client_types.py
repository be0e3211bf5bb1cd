"""What the typed methods of `kind.client` return. Plain tuples, so that importing costs nothing."""

from datetime import datetime
from typing import Literal, NamedTuple, TypedDict


class ChatMessage(TypedDict):
    role: Literal["user", "assistant"]
    content: str


class Prompt(NamedTuple):
    system: str
    messages: list[ChatMessage]


class Turn(NamedTuple):
    id: str
    source_id: str
    system: str
    messages: list[ChatMessage]  # the last exchanges, ending with the owner's new message
    opening: str  # Kin's own words, if any, to be sent ahead of the model's
    reply: str | None  # what is saved already, if this turn was ended before


class Memory(NamedTuple):
    source_id: str
    role: str
    speaker: str | None  # with the role "kin", a third party in an imported chat
    text: str
    at: datetime
    corrected_by: str | None  # the source that puts a fact in it right


class Persona(NamedTuple):
    name: str
    owner_name: str
    character: str
    voice: str


class Claim(NamedTuple):
    claim_id: str
    kind: str
    bubbles: list[str]  # empty if it has yet to be drafted


class Bubble(NamedTuple):
    id: str
    text: str


class Verdict(NamedTuple):
    verdict: Literal["go", "redraft", "stop"]
    bubbles: list[Bubble]
    too_close_to: str | None
    reason: str
