"""Methods for segments and the continuity manifest."""

from typing import Annotated

from pydantic import Field

from kind.mind.continuity import Advice, Compaction, Handover, Manifest, Segment
from kind.protocol.method import Method, Nothing, Request
from kind.records import Name, Record


class FillRequest(Request):
    used_tokens: Annotated[int, Field(ge=0, le=10**9)]
    window_tokens: Annotated[int, Field(ge=1, le=10**9)]


class Fill(Record):
    segment_id: str = Field(description="When it changes, open a new conversation.")
    compact: bool = Field(description="Whether the host should compact its window now.")


class Handed(Manifest):
    manifest_id: str = Field(description="For `continuity.acknowledge`.")
    segment_id: str
    pending: bool = Field(description="Whether a summary is still to be written.")


class AcknowledgeRequest(Request):
    manifest_id: Name


class AdviseRequest(Request, Advice):
    segment_id: Name = Field(description="The segment that has gone wrong.")


class Advised(Record):
    segment_id: str = Field(description="The segment that is now current.")


class ListRequest(Request):
    limit: Annotated[int, Field(ge=1, le=100)] = 10


class CompactionView(Compaction):
    taken_in: list[Handover]


class SegmentView(Segment):
    compactions: list[CompactionView]
    taken_in: list[Handover] = Field(description="Manifests from before its first compaction.")


class Listed(Record):
    used_tokens: int
    window_tokens: int
    segments: list[SegmentView] = Field(description="Oldest first. The last is the current one.")


REPORT = Method(
    "continuity.report",
    FillRequest,
    Fill,
    "A host says how full its window is, and learns whether to compact it.",
)
MANIFEST = Method(
    "continuity.manifest",
    Nothing,
    Handed,
    "What restores a compacted conversation: summaries, the last exchanges, open tasks, what "
    "awaits an outcome and what was lately sent, each with its sources.",
    tool="read_continuity_manifest",
)
ACKNOWLEDGE = Method(
    "continuity.acknowledge",
    AcknowledgeRequest,
    Handover,
    "Records that the conversation has taken in a manifest. Reading one records no use.",
    tool="acknowledge_continuity_manifest",
)
ADVISE = Method(
    "segment.advise",
    AdviseRequest,
    Advised,
    "Starts a new segment, when turns after a compaction show a mistake, an omission or decline.",
    tool="advise_new_segment",
)
LIST = Method(
    "segment.list",
    ListRequest,
    Listed,
    "The latest segments with their compactions, and how full Kin's own window is.",
    tool="list_segments",
)
