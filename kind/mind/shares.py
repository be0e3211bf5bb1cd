"""Decisions on sharing a result, and the record of which findings have been told.

    result ─► decision ─► a desire for one finding ─► share ─► a desire for the next ─► ...

A share of Kin's own message stores no receipt. Its bubbles have one, which is read each time.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from config.mistakes import Mistake
from kind.mind.desires import WaitCondition
from kind.mind.explorations import Finding
from kind.mind.outbox import MAY_HAVE_ARRIVED, Bubble, BubbleState
from kind.mind.text import finding_match
from kind.records import Entry, Line, Name, Record, Time

WORTH_TELLING_FOR = timedelta(days=3)
BETWEEN_FINDINGS = timedelta(hours=2)

Action = Literal["share", "defer", "keep"]
Mode = Literal["new", "news", "reflection", "reminiscence"]


class Choice(Record):
    """What a judge would do with a result."""

    action: Action
    reason: Line
    condition: WaitCondition | None = None
    wait_minutes: Annotated[int, Field(ge=1, le=30 * 24 * 60)] | None = None

    @model_validator(mode="after")
    def _says_until_when(self) -> Self:
        if self.action == "defer" and self.condition is None:
            raise Mistake("defer needs a condition", zh="推迟需要一个条件")
        return self


class ShareDecision(Entry):
    """The one decision on a result, and how far it has been carried out."""

    exploration_id: str
    action: Action
    condition: WaitCondition | None = None
    at: Time
    desire_id: str | None = None  # the latest, until none is to follow it
    offered: int = 0  # how many of the findings have had their turn


class Mention(Record):
    """A drafter's word that a message speaks of a finding."""

    finding_id: Name
    mode: Mode = "new"


class Share(Entry):
    finding_id: str
    version: int
    mode: Mode | Literal["repeat"]  # a repeat is a told finding that was said again, unmarked
    at: Time
    message_id: str | None = None  # in the outbox
    source_id: str | None = None  # or else the words that a host reported
    channel: str | None = None
    platform_id: str | None = None


class DuplicateGroup(Record):
    id: str
    family_id: str


class Telling(Share):
    receipt: BubbleState | Literal["reported"]

    @property
    def counts(self) -> bool:
        return self.receipt == "reported" or self.receipt in MAY_HAVE_ARRIVED


class Standing(Record):
    """A finding, and what the owner has heard of it."""

    finding: Finding
    question: str
    decision: Action | None
    verified: bool
    told: bool
    shares: tuple[Telling, ...] = Field(description="Also of other findings that say the same.")


def carrier(finding: Finding, bubbles: Sequence[Bubble]) -> Bubble:
    """Returns the bubble that best matches a finding: an opener that arrived tells nothing."""
    return max(bubbles, key=lambda bubble: finding_match.overlap(bubble.text, finding.text))


def next_to_tell(standings: Sequence[Standing], cited: Sequence[str]) -> Standing | None:
    """Returns an untold finding of a result: the one that a desire cites, or else the first."""
    untold = [s for s in standings if not s.told]
    return min(untold, key=lambda each: each.finding.source_id not in cited, default=None)
