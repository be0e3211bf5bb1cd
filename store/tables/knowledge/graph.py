"""The graph: nodes, edges and summaries are ledgers, while members and edits hold no text."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, TypeVar

from peewee import Case, fn

from kind.mind.knowledge.graph import Edge, Edit, Member, Node, NodeKind, Part, Summary
from store.db.prepared import among
from store.db.rows import ROWID, Rows
from store.tables.knowledge.facts import Reviewed

P = TypeVar("P", bound=Part)

_NEARBY = 3


def _made_or_ended_by(columns: Any, edit_id: object) -> object:
    return (columns.made_by == edit_id) | (columns.ended_by == edit_id)


class Parts(Reviewed[P]):
    def of_edit(self, edit_id: int) -> list[P]:
        return self._select(lambda edit: self._where(_made_or_ended_by(self.c, edit)), edit_id)

    def _sound(self) -> tuple[object, ...]:
        return self.c.ended_by.is_null(), self.c.needs_review == 0


class Nodes(Parts[Node]):
    name = "node"
    record = Node
    prose = ("name", "note")

    def names(self, kinds: Sequence[NodeKind]) -> list[tuple[str, str]]:
        """Returns the id and name of each node that has not ended, the latest first."""

        def build(kinds: object) -> object:
            query = self.table.select(self.c.id, self.c.name)
            query = query.where(among(self.c.kind, kinds), self.c.ended_by.is_null())
            return query.order_by(self.c.last_at.desc())

        return self.db.run(build, kinds).fetchall()

    def with_summaries(self, kinds: Sequence[NodeKind]) -> Iterator[tuple[str, str]]:
        """Like `names`, but lazy, and with each node's sound summary appended to its name."""
        select = (
            "SELECT node.id, name || ' ' || coalesce(text, '') FROM node "
            "LEFT JOIN summary ON node_id = node.id AND NOT summary.needs_review "
            "WHERE kind IN (SELECT value FROM json_each(?)) AND ended_by IS NULL "
            "ORDER BY last_at DESC"
        )
        return self.db.execute(select, json.dumps(list(kinds)))

    def recent(self, kind: NodeKind, limit: int) -> list[Node]:
        """Returns the sound nodes of a kind, the latest first."""

        def build(kind: object, limit: object) -> object:
            query = self._where(self.c.kind == kind, *self._sound())
            return query.order_by(self.c.last_at.desc(), ROWID.desc()).limit(limit)

        return self._select(build, kind, limit)

    def sittings_during(self, start: datetime, end: datetime) -> list[Node]:
        """Returns the sittings that overlap a span."""

        def build(start: object) -> object:
            query = self._where(self.c.kind == NodeKind.SITTING, self.c.last_at >= start)
            query = query.where(self.c.ended_by.is_null())
            return query.order_by(self.c.last_at, ROWID.desc()).limit(_NEARBY)

        return [node for node in self._select(build, start) if node.first_at <= end]


class Edges(Parts[Edge]):
    name = "edge"
    record = Edge
    prose = ("label",)

    def touching(self, node_ids: Iterable[str]) -> list[Edge]:
        """Returns the edges at these nodes that have not ended."""

        def build(ids: object) -> object:
            touches = among(self.c.from_id, ids) | among(self.c.to_id, ids)
            return self._where(touches, self.c.ended_by.is_null()).order_by(ROWID)

        return self._select(build, list(node_ids))

    def neighbours(self, node_id: str, limit: int) -> list[str]:
        """Returns the far ends of a node's sound edges, the last linked first."""

        def build(node_id: object, limit: object) -> object:
            far = Case(None, [(self.c.from_id == node_id, self.c.to_id)], self.c.from_id)
            touches = (self.c.from_id == node_id) | (self.c.to_id == node_id)
            query = self.table.select(far).where(touches, *self._sound())
            return query.group_by(far).order_by(fn.MAX(ROWID).desc()).limit(limit)

        return [key for (key,) in self.db.run(build, node_id, limit)]

    def between(self, node_ids: Iterable[str]) -> list[Edge]:
        """Returns the sound edges with both ends among these nodes."""

        def build(ids: object) -> object:
            ends = among(self.c.from_id, ids), among(self.c.to_id, ids)
            return self._where(*ends, *self._sound()).order_by(ROWID)

        return self._select(build, list(node_ids))

    def leaving(self, node_id: str) -> list[Edge]:
        """Returns the edges from a node, including those that have ended."""
        return self._select(lambda node_id: self._where(self.c.from_id == node_id), node_id)


class Summaries(Reviewed[Summary]):
    name = "summary"
    record = Summary
    prose = ("text",)

    def of(self, node_id: str) -> Summary | None:
        return self._first(lambda node_id: self._where(self.c.node_id == node_id), node_id)


class Members(Rows[Member]):
    name = "member"
    record = Member

    def add(self, member: Member) -> None:
        self._insert(self._row(member, "id"))

    def end(self, member: Member, edit_id: int | None) -> None:
        self._update({"id": member.id, "ended_by": edit_id})

    def of(self, node_id: str) -> list[Member]:
        return self._select(lambda key: self._where(*self._current(key)), node_id)

    def last_of(self, node_id: str, limit: int) -> list[Member]:
        return self._select(lambda key, n: self._tail(n, *self._current(key)), node_id, limit)

    def nodes_of(self, source_ids: list[str]) -> set[str]:
        def build(ids: object) -> object:
            return self._where(among(self.c.source_id, ids), self.c.ended_by.is_null())

        return {member.node_id for member in self._select(build, source_ids)}

    def of_edit(self, edit_id: int) -> list[Member]:
        return self._select(lambda edit: self._where(_made_or_ended_by(self.c, edit)), edit_id)

    def _current(self, node_id: object) -> tuple[object, ...]:
        return self.c.node_id == node_id, self.c.ended_by.is_null()


class Edits(Rows[Edit]):
    name = "edit"
    record = Edit
    nested = ("refused",)

    def add(self, edit: Edit) -> Edit:
        return edit.replace(id=self._insert(self._row(edit, "id")))

    def update(self, edit: Edit) -> None:
        self._update(self._row(edit))
