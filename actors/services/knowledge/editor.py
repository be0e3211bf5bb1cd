"""The only writer of the graph. An edit can only create parts and end them."""

from collections.abc import Sequence
from typing import TypeVar

from actors.runtime.payloads import Summarise
from actors.runtime.world import World
from kind.mind.history import Cause
from kind.mind.knowledge import events
from kind.mind.knowledge.graph import (
    EVENTS,
    Edge,
    EdgeKind,
    Edit,
    EditAction,
    Member,
    Node,
    NodeKind,
    Part,
    Relation,
)
from kind.mind.sources import Source
from store.tables.knowledge.graph import Parts

P = TypeVar("P", bound=Part)


class Editor:
    """Writes one edit in the caller's transaction. The edit is recorded on first use."""

    def __init__(
        self, world: World, action: EditAction, judge: str, historical: bool = False
    ) -> None:
        self._world, self._knowledge = world, world.store.knowledge
        self._edit = Edit(action=action, judge=judge, at=world.now())
        self._historical = historical

    @property
    def edit(self) -> Edit:
        if not self._edit.id:
            self._edit = self._knowledge.edits.add(self._edit)
        return self._edit

    def cause(self, action: str, evidence: Sequence[Source] = ()) -> Cause:
        reason = f"{self.edit.action} (edit {self.edit.id})"
        return Cause(action, reason, self._world.now(), evidence, self.edit.judge)

    def refuse(self, refusals: Sequence[str]) -> None:
        if refusals:
            self._edit = self.edit.replace(refused=tuple(refusals))
            self._knowledge.edits.update(self._edit)

    def blank(self, kind: NodeKind, name: str, evidence: Sequence[Source]) -> Node:
        """Returns a new, unsaved node for `grow` to save."""
        at, node_id = evidence[0].at, self._knowledge.nodes.new_id()
        return Node(id=node_id, kind=kind, name=name, first_at=at, last_at=at, made_by=self.edit.id)

    def grow(self, node: Node, fragment: Sequence[Source], corrects: bool = False) -> Node:
        members = self._knowledge.members
        known = {member.source_id for member in members.of(node.id)} if node.revision else ()
        if not (added := [source for source in fragment if source.id not in known]):
            return node
        times = [node.first_at, node.last_at, *(source.at for source in added)]
        action = "correct" if corrects else "append" if node.revision else "create"
        node = node.replace(first_at=min(times), last_at=max(times))
        node = self._knowledge.nodes.save(node, self.cause(action, added))
        for source in added:
            member = Member(
                node_id=node.id, source_id=source.id, corrects=corrects, made_by=self.edit.id
            )
            is_person = node.kind is NodeKind.PERSON
            members.add(self._with_name_span(member, node) if is_person else member)
        return node

    def link(
        self,
        start: Node,
        relation: Relation,
        end: Node,
        evidence: Sequence[Source],
        kind: EdgeKind = "evidenced",
        label: str = "",
    ) -> None:
        edge = Edge(id="", kind=kind, relation=relation, from_id=start.id, to_id=end.id, made_by=0)
        self.add_edge(edge.replace(label=label), evidence)

    def add_edge(self, edge: Edge, evidence: Sequence[Source]) -> None:
        edges = self._knowledge.edges
        for existing in edges.leaving(edge.from_id):
            if existing.meaning == edge.meaning and existing.ended_by is None:
                if unseen := [
                    source for source in evidence if source.id not in existing.evidence_ids
                ]:
                    edges.save(existing, self.cause("repeat", unseen))
                return
        edge = edge.replace(id=edges.new_id(), made_by=self.edit.id, evidence_ids=())
        edges.save(edge, self.cause("create", evidence))

    def bind_by_month(self, sitting: Node, first: Source) -> None:
        """Links a sitting to its month's volume, once. A retracted or undone link is not remade."""
        if self._knowledge.edges.leaving(sitting.id):
            return
        settings = self._world.settings
        month = events.month_id(first.at, settings)
        volume = self._knowledge.nodes.find(month)
        if volume is None or volume.ended_by == volume.made_by:  # never made, or undone
            volume = self.blank(NodeKind.VOLUME, "", [first])
            volume = volume.replace(id=month, name=events.dated_name(volume, settings))
        if volume.ended_by is None:
            self.link(sitting, "part_of", self.grow(volume, [first]), [first])

    def end(self, ledger: Parts[P], part: P) -> None:
        ledger.save(part.replace(ended_by=self.edit.id), self.cause("end"))

    def summarise(self, node: Node) -> None:
        if node.kind in EVENTS:
            self._world.enqueue(Summarise(node_id=node.id, historical=self._historical))

    def _with_name_span(self, member: Member, node: Node) -> Member:
        start = self._world.store.sources.get(member.source_id).text.find(node.name)
        end = start + len(node.name)
        return member if start < 0 else member.replace(name_start=start, name_end=end)
