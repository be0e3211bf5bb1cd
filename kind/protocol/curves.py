"""The method that returns the scores' history."""

from typing import Annotated

from pydantic import Field

from config.dimensions import Dimension
from kind.protocol.memory import Said
from kind.protocol.method import Method, Request
from kind.records import Record, Time


class HistoryRequest(Request):
    days: Annotated[int, Field(ge=1, le=31)] = 7
    dimensions: Annotated[list[Dimension], Field(max_length=6)] | None = Field(
        None, description="Without them, the three that moved most."
    )


class Series(Record):
    dimension: Dimension
    values: list[float | None] = Field(description="At each time; null before any event.")
    baselines: list[float | None] = Field(description="The baseline as it was at each time.")


class Move(Record):
    dimension: Dimension
    before: float
    after: float


class Event(Record):
    at: Time
    reason: str
    said: Said | None = Field(description="The start of its evidence, the owner's if there is any.")
    moves: list[Move]


class AffectHistory(Record):
    times: list[Time]
    series: list[Series]
    events: list[Event] = Field(description="The largest, oldest first.")


AFFECT_HISTORY = Method(
    "affect.history",
    HistoryRequest,
    AffectHistory,
    "The scores over the last days, as they read at the time, and the events that moved them.",
)
