"""Methods for facts, events, volumes and the graph."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from config.mistakes import Mistake
from kind.mind.knowledge.claims import Short
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import Edge, EdgeKind, Edit, Node, NodeKind, Relation
from kind.mind.knowledge.periods import Period
from kind.mind.sources import Role
from kind.protocol.memory import Query, Said
from kind.protocol.method import Limit, Method, Nothing, Request
from kind.records import Name, Record, Time


class FactsRequest(Request):
    query: Query | None = Field(None, description="Only facts that hold these words.")
    as_of: Period | None = Field(None, description="What held in 2023, 2023-05 or on 2023-05-24.")
    history: bool = Field(False, description="Also what has ended, was wrong or is disputed.")
    limit: Limit = 100


class FactList(Record):
    facts: list[Fact]


FACTS = Method(
    "facts.list",
    FactsRequest,
    FactList,
    "Lists what Kin has learned from the owner's own words, the latest first.",
    tool="read_facts",
)


class EventsRequest(Request):
    query: Query | None = Field(None, description="Only those whose name or summary holds this.")
    volumes: bool = Field(False, description="List volumes, and not events.")
    limit: Limit = 20


class Story(Node):
    """A node, with what has been written about it."""

    summary: str | None
    summary_version: int
    summary_stale: bool = Field(description="Its messages have changed since it was written.")
    raised_by: Role | None
    source_ids: list[str]
    volume_ids: list[str]
    event_ids: list[str]


class StoryList(Record):
    events: list[Story]


EVENTS = Method(
    "events.list",
    EventsRequest,
    StoryList,
    "Lists events or volumes with their summaries, the latest first.",
    tool="read_events",
)


class NodeRequest(Request):
    id: Name


class StoryInFull(Story):
    messages: list[Said]


EVENT = Method(
    "events.read",
    NodeRequest,
    StoryInFull,
    "Gives an event, volume or person, with the latest 200 of its original messages.",
    tool="read_event",
)


class GraphRequest(Request):
    around: Name | None = Field(None, description="A node's id or name. Default: the latest.")
    depth: Annotated[int, Field(ge=0, le=3)] = 1
    associations: bool = Field(True, description="Follow Kin's own links, which prove nothing.")
    limit: Limit = 50


class Neighbourhood(Record):
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool


GRAPH = Method(
    "graph.read",
    GraphRequest,
    Neighbourhood,
    "Gives the people and events near a node, and their links. A name may match several people.",
    tool="read_graph",
)


class Spot(Record):
    """A node, without the ids of its evidence, which for a close friend run to thousands."""

    id: str
    kind: NodeKind
    name: str
    note: str
    first_at: Time
    last_at: Time
    told: bool | None = Field(description="Of a finding, whether the owner has heard it.")
    opening: str | None = Field(description="Of a sitting, the words that it began with.")


class Tie(Record):
    """An edge, likewise."""

    id: str
    kind: EdgeKind
    relation: Relation
    from_id: str
    to_id: str
    label: str


class NearRequest(Request):
    id: Name | None = Field(None, description="Default: the latest event, and the latest findings.")
    limit: Annotated[int, Field(ge=1, le=200)] = 16


class Near(Record):
    nodes: list[Spot] = Field(description="The nearest first. Empty if the node is gone.")
    edges: list[Tie]
    truncated: bool


NEAR = Method("graph.near", NearRequest, Near, "Gives what lies within two links of one node.")


class FindRequest(Request):
    query: Query | None = Field(None, description="Default: the latest few of each kind.")


class Found(Record):
    nodes: list[Spot]


FIND = Method("graph.find", FindRequest, Found, "Finds the latest 20 nodes with words in the name.")


class GroundsRequest(Request):
    id: Name = Field(description="A node or an edge.")


class Grounds(Record):
    summary: str | None
    messages: list[Said]


GROUNDS = Method(
    "graph.grounds",
    GroundsRequest,
    Grounds,
    "Gives the last few messages that a node or an edge rests on, and none if it is gone.",
)

_NEEDS = {
    "merge": ("id", "into"),
    "split": ("id", "source_ids", "name"),
    "retract": ("id",),
    "undo": ("edit_id",),
}


class EditRequest(Request):
    command_id: Name | None = Field(None, description="A repeat returns the first result.")
    action: Literal["merge", "split", "retract", "undo"]
    id: Name | None = Field(None, description="A node or, to retract, an edge.")
    into: Name | None = Field(None, description="The node that remains after a merge.")
    source_ids: Annotated[tuple[Name, ...], Field(max_length=1000)] = Field(
        (), description="The messages that a split moves to a new node."
    )
    name: Short | None = Field(None, description="The new node's name.")
    edit_id: Annotated[int, Field(ge=1, lt=2**63)] | None = None

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if missing := [name for name in _NEEDS[self.action] if not getattr(self, name)]:
            raise Mistake(
                f"{self.action} needs {', '.join(missing)}",
                zh=f"{self.action} 还需要 {'、'.join(missing)}",
            )
        return self


GRAPH_EDIT = Method(
    "graph.edit",
    EditRequest,
    Edit,
    "Merges, splits or retracts, or undoes any edit. Merge only what the owner says is the same.",
    tool="edit_graph",
)


class EditsRequest(Request):
    limit: Limit = 20


class WordedEdit(Edit):
    refused_text: list[str] = Field(description="`refused`, in words of the home's language.")


class EditList(Record):
    edits: list[WordedEdit]


GRAPH_EDITS = Method(
    "graph.edits",
    EditsRequest,
    EditList,
    "Lists the latest edits, with whatever consolidation refused and why.",
)


class Estimate(Record):
    messages: int = Field(description="Imported messages that have yet to be consolidated.")
    agreed: int = Field(description="Those of them that the owner has already asked for.")
    tokens: int
    usd: float | None = Field(description="Null where the model's price is not known.")
    days: int = Field(description="How many days of the token budget it takes.")
    model: str | None = Field(description="Null where rules serve, which cost nothing.")
    provider: str | None


ESTIMATE = Method(
    "consolidation.estimate",
    Nothing,
    Estimate,
    "Says roughly what it would cost to consolidate the imported messages. It spends nothing.",
)

BEGIN = Method(
    "consolidation.begin",
    Nothing,
    Estimate,
    "Begins to consolidate all that is waiting, with the messages imported so far.",
)
