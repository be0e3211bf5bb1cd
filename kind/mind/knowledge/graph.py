"""Events, volumes and people are the nodes of one graph. A node's members are its messages."""

from enum import StrEnum
from typing import Literal

from kind.records import Entry, Record, Time

EdgeKind = Literal["evidenced", "association"]  # an association is Kin's own, and proves nothing
Relation = Literal[
    "raised", "took_part", "told", "knows", "led_to", "changed", "related", "part_of"
]
EditAction = Literal["consolidate", "bind", "mend", "merge", "split", "retract"]


class NodeKind(StrEnum):
    """A new kind needs only its name here: edges, edits and erasure treat all kinds alike."""

    EVENT = "event"
    SITTING = "sitting"  # an event by the clock alone
    VOLUME = "volume"
    PERSON = "person"
    FINDING = "finding"
    SHARE = "share"
    WORK = "work"


EVENTS = (NodeKind.EVENT, NodeKind.SITTING)


class Edit(Record):
    """One step that can be undone. It holds nothing that anyone said."""

    id: int = 0
    action: EditAction
    judge: str
    at: Time
    undone: bool = False
    refused: tuple[str, ...] = ()


class Part(Entry):
    made_by: int
    ended_by: int | None = None

    @property
    def sound(self) -> bool:
        return self.ended_by is None and not self.needs_review


class Node(Part):
    kind: NodeKind
    name: str
    note: str = ""
    first_at: Time
    last_at: Time


class Edge(Part):
    kind: EdgeKind = "evidenced"
    relation: Relation
    from_id: str
    to_id: str
    label: str = ""

    @property
    def meaning(self) -> tuple[str, ...]:
        return self.kind, self.relation, self.from_id, self.to_id

    def moved(self, old_id: str, new_id: str) -> "Edge":
        ends = {"from_id": self.from_id, "to_id": self.to_id}
        return self.replace(**{name: new_id for name, end in ends.items() if end == old_id})


class Member(Record):
    id: int = 0
    node_id: str
    source_id: str
    corrects: bool = False
    # Where the message names the node, so that a name outlives the forgetting of another message.
    name_start: int | None = None
    name_end: int | None = None
    made_by: int
    ended_by: int | None = None


class Summary(Entry):
    node_id: str
    text: str
    version: int = 1
    basis: str  # a hash of the ids of the messages that it was written from
