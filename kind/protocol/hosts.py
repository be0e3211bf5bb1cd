"""Methods for the host channel. None is a tool: no model may confirm a delivery."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from config.mistakes import Mistake
from kind.mind.contact.gate import BlockReason
from kind.mind.desires import Desire
from kind.mind.outbox import Bubble, MessageKind, MessageState
from kind.mind.shares import Mention
from kind.protocol.context import Context
from kind.protocol.memory import Said
from kind.protocol.method import Method, Request
from kind.records import Line, MessageText, Name, Record, Time


class ClaimRequest(Request):
    wait_s: Annotated[float, Field(ge=0, le=60)] = 0
    lease_s: Annotated[float, Field(gt=0, le=3600)] = Field(
        300, description="In real time. Each recheck and each receipt starts it afresh."
    )


class Intent(Record):
    claim_id: str
    lapses_at: Time
    kind: MessageKind
    desire: Desire | None = Field(description="What Kin wants to say. A reminder has none.")
    evidence: list[Said]
    context: Context
    bubbles: list[str] = Field(description="Its words, if it is written already. Else draft them.")


class Claimed(Record):
    claim: Intent | None


CONTACT_CLAIM = Method(
    "contact.claim",
    ClaimRequest,
    Claimed,
    "Waits up to `wait_s` for an approved intent or a due reminder, and holds it under a lease.",
)


class RecheckRequest(Request):
    claim_id: Name
    action: Literal["send", "wait", "withdraw"] = "send"
    bubbles: Annotated[tuple[MessageText, ...], Field(max_length=12)] = Field(
        (), description="The draft. Leave it out when you ask again before a later bubble."
    )
    findings: Annotated[tuple[Mention, ...], Field(max_length=20)] = Field(
        (), description="The findings that the draft tells or returns to, in whatever words."
    )
    reason: Line | None = Field(None, description="For the record. It is never sent.")
    wait_minutes: Annotated[int, Field(ge=0, le=7 * 24 * 60)] | None = None


class Verdict(Record):
    verdict: Literal["go", "redraft", "stop"]
    hold: BlockReason | None = Field(
        None, description="What the gate said, if it is what stopped it."
    )
    reason: str = ""
    too_close_to: str | None = Field(None, description="What the draft would say again.")
    message_id: str | None = None
    bubbles: list[Bubble] = Field([], description="Those that may go now, in order.")


CONTACT_RECHECK = Method(
    "contact.recheck",
    RecheckRequest,
    Verdict,
    "Submits a claim's bubbles, a wait or a withdrawal, and says what may go. Ask again before "
    "each bubble, once those that have left are settled.",
)


class SettleRequest(Request):
    bubble_id: Name
    state: Literal["accepted", "rejected", "unconfirmed", "read"]
    platform_id: Name | None = None

    @model_validator(mode="after")
    def _is_proven(self) -> Self:
        if self.state == "accepted" and not (self.platform_id or "").strip():
            raise Mistake(
                "accepted needs platform_id; without one, it is unconfirmed",
                zh="accepted 需要 platform_id；没有的话应当是 unconfirmed",
            )
        return self


class Settled(Record):
    bubble: Bubble
    message_state: MessageState
    duplicate: bool


CONTACT_SETTLE = Method(
    "contact.settle",
    SettleRequest,
    Settled,
    "Reports what became of a bubble that a host sent. A late receipt is still recorded.",
)
