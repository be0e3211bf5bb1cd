"""Methods for findings and shares."""

from typing import Annotated

from pydantic import Field

from kind.mind.shares import Mode, Standing
from kind.protocol.method import Method, Request
from kind.records import MessageText, Name, Record


class ListRequest(Request):
    exploration_id: Name | None = Field(None, description="Only the findings of this result.")
    query: Annotated[str, Field(max_length=2_000)] = Field("", description="Else the latest.")
    limit: Annotated[int, Field(ge=1, le=500)] = 20


class Standings(Record):
    findings: list[Standing]


SHARE_LIST = Method(
    "share.list",
    ListRequest,
    Standings,
    "Kin's findings, told and untold, with the channel and receipt of each telling.",
    tool="read_shares",
)


class CheckRequest(Request):
    text: MessageText


SHARE_CHECK = Method(
    "share.check",
    CheckRequest,
    Standings,
    "The findings that a draft's words would tell, and whether each is told. It records nothing.",
    tool="check_share",
)


class RecordRequest(Request):
    finding_id: Name
    source_id: Name = Field(description="Kin's message that told it, as `message.add` gave it.")
    mode: Mode = Field("new", description="How a finding that was told before is returned to.")
    platform_id: Name | None = Field(None, description="The platform's id for that message.")


SHARE_RECORD = Method(
    "share.record",
    RecordRequest,
    Standing,
    "Records that a message which a host has sent for Kin told a finding, in whatever words.",
)
