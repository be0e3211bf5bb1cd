"""Methods that search memory."""

from typing import Annotated

from pydantic import Field

from kind.mind.proposal import Understanding
from kind.protocol.memory import Hit, Query, Said
from kind.protocol.method import Limit, Method, Request
from kind.records import Name, Record, Time


class RecallRequest(Request):
    query: Query
    limit: Limit = 10
    as_of: Time | None = Field(None, description="Answer as if asked at this time.")
    deep: bool = Field(False, description="Also follow what the hits bring up.")


class Recalled(Record):
    hits: list[Hit]


RECALL = Method(
    "recall",
    RecallRequest,
    Recalled,
    "Original messages for a query, best first. The query may name a date or a speaker.",
    tool="recall_memory",
)


class ReadRequest(Request):
    source_id: Name
    around: Annotated[int, Field(ge=0, le=100)] = Field(3, description="Messages on each side.")


class Original(Record):
    before: list[Said]
    source: Said
    after: list[Said]
    replaced_by: str | None = Field(description="The source that corrects this one.")
    replaces: str | None = Field(description="The source that this one corrects.")
    corrected_by: str | None = Field(description="The source that puts a fact in it right.")


SOURCE_READ = Method(
    "source.read",
    ReadRequest,
    Original,
    "An original message, whole, with the conversation around it.",
    tool="read_source",
)


class UnderstandingsRequest(Request):
    query: Query | None = Field(None, description="Only those that hold these words.")
    limit: Limit = 20


class UnderstandingList(Record):
    understandings: list[Understanding]


UNDERSTANDINGS = Method(
    "understandings.list",
    UnderstandingsRequest,
    UnderstandingList,
    "Lists what Kin took things to mean, the latest first.",
)
