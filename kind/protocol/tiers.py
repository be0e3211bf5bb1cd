"""Methods for the uses of memories, and the hot and cold trial."""

from typing import Annotated

from pydantic import Field

from kind.mind.tiers import Obstacle, Replay, Tier, Use
from kind.protocol.method import Method, Nothing, Request
from kind.records import Name, Record


class UseReport(Request):
    source_ids: Annotated[tuple[Name, ...], Field(min_length=1, max_length=100)]
    evidence_id: Name = Field(
        description="The source id of the reply that used them, or of the message it answered."
    )


class UseCounted(Record):
    counted: int = Field(description="Those that were not yet counted for this message.")


MEMORY_USED = Method(
    "memory.used",
    UseReport,
    UseCounted,
    "Reports the memories that a reply really drew on, which keeps them hot. "
    "Leave out those that were only found.",
    tool="report_memory_use",
)


class TiersRequest(Request):
    source_id: Name | None = Field(None, description="Also gives this memory's tier and uses.")


class MemoryTier(Record):
    source_id: str
    tier: Tier
    uses: list[Use]


class Tiers(Record):
    active: bool
    obstacles: list[Obstacle] = Field(description="What keeps the tiers from acting.")
    observed_days: int
    replay: Replay | None
    counts: dict[Tier, int]
    memory: MemoryTier | None = None


TIERS = Method(
    "tiers",
    TiersRequest,
    Tiers,
    "How many memories are hot, warm and cold, and where their trial stands.",
    tool="read_memory_tiers",
)

TIERS_UNDO = Method(
    "tiers.undo", Nothing, Tiers, "Ends all cooling at once, until the trial is restarted."
)

TIERS_RESTART = Method(
    "tiers.restart", Nothing, Tiers, "Begins the trial again from its first day."
)
