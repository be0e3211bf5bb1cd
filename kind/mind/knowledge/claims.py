"""What a model may claim about a batch of messages. Code checks each claim before it is kept."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from kind.mind.knowledge.graph import EdgeKind, Relation
from kind.mind.knowledge.periods import Period
from kind.records import Citations, Line, Name, Record

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]


class Claim(Record):
    model_config = ConfigDict(extra="ignore")

    evidence_ids: Citations


class FactClaim(Claim):
    quote: Line
    text: Short
    lasting: bool = True
    when_words: Remark | None = None
    when: Period | None = None
    relation: Literal["new", "same", "supersedes", "corrects"] = "new"
    fact: Name | None = None  # a shown id, or the key of an earlier claim
    key: Name | None = None


class NodeClaim(Claim):
    """`id` is a shown node that grows, or else a key for a new one."""

    id: Name
    name: Short | None = None


class PersonClaim(NodeClaim):
    note: Remark = ""


class EventClaim(NodeClaim):
    corrects: bool = False


class VolumeClaim(NodeClaim):
    events: Annotated[tuple[Name, ...], Field(min_length=1, max_length=20)]


class EdgeClaim(Claim):
    from_id: Name
    relation: Relation
    to_id: Name
    label: Remark = ""
    kind: EdgeKind = "evidenced"


class Claims(Record):
    facts: tuple[FactClaim, ...] = ()
    people: tuple[PersonClaim, ...] = ()
    events: tuple[EventClaim, ...] = ()
    edges: tuple[EdgeClaim, ...] = ()
    volumes: tuple[VolumeClaim, ...] = ()


class Retelling(Record):
    model_config = ConfigDict(extra="ignore")

    summary: Line
    name: Short | None = None
