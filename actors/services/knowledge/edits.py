"""Merge, split, retract and undo, each inside the caller's transaction."""

from collections.abc import Collection, Sequence
from typing import Any

from actors.runtime.payloads import Summarise
from actors.runtime.world import World
from actors.services.knowledge.editor import Editor
from actors.services.knowledge.rebuild import rebuild
from kind.errors import Conflict, Invalid, NotFound
from kind.mind.history import Cause
from kind.mind.knowledge.graph import EVENTS, Edge, Edit, Member, Node, Part
from store.tables.knowledge.graph import Parts


def merge(node_id: str, into_id: str, judge: str, world: World) -> Edit:
    knowledge, editor = world.store.knowledge, Editor(world, "merge", judge)
    node, into = _live_node(node_id, world), _live_node(into_id, world)
    if node.id == into.id:
        raise Invalid("a node cannot be merged into itself", zh="不能和它自己合并")
    if node.kind is not into.kind and not (node.kind in EVENTS and into.kind in EVENTS):
        raise Invalid(
            f"a {node.kind} cannot be merged into a {into.kind}", zh="这两个不是同一类，不能合并"
        )
    _add_members(into, knowledge.members.of(node.id), editor, world)
    _move(knowledge.edges.touching([node.id]), node, into, editor, world)
    editor.end(knowledge.nodes, node)
    return editor.edit


def split(node_id: str, source_ids: Collection[str], name: str, judge: str, world: World) -> Edit:
    """Moves messages to a new node, with the edges that depend only on them."""
    knowledge, editor = world.store.knowledge, Editor(world, "split", judge)
    node = _live_node(node_id, world)
    members = knowledge.members.of(node.id)
    leaving = [member for member in members if member.source_id in source_ids]
    if unknown := set(source_ids) - {member.source_id for member in leaving}:
        raise Invalid(
            f"{min(unknown)} is not one of the messages of {node.id}",
            zh=f"消息 {min(unknown)} 不属于 {node.id}",
        )
    if len(leaving) == len(members):
        raise Invalid(
            "a split must leave at least one message behind",
            zh="拆分后，原来的那个至少要留下一条消息",
        )
    blank = editor.blank(node.kind, name, world.store.sources.named(source_ids))
    new = _add_members(blank, leaving, editor, world)
    for member in leaving:
        knowledge.members.end(member, editor.edit.id)
    edges = knowledge.edges.touching([node.id])
    _move([e for e in edges if set(e.evidence_ids) <= set(source_ids)], node, new, editor, world)
    editor.summarise(node)
    return editor.edit


def retract(part_id: str, judge: str, world: World) -> Edit:
    knowledge, editor = world.store.knowledge, Editor(world, "retract", judge)
    ledger: Parts[Any] = knowledge.edges if knowledge.edges.find(part_id) else knowledge.nodes
    part = ledger.find(part_id)
    if part is None:
        raise NotFound(
            f"no node or edge has the id {part_id}", zh=f"找不到这个人、事或关联：{part_id}"
        )
    _check_not_ended(part)
    editor.end(ledger, part)
    return editor.edit


def undo(edit_id: int, judge: str, world: World) -> Edit:
    """Restores what an edit ended, and ends what it created."""
    knowledge = world.store.knowledge
    edit = knowledge.edits.get(edit_id)
    if edit.undone:
        return edit
    members, nodes = knowledge.members.of_edit(edit.id), knowledge.nodes.of_edit(edit.id)
    edges = knowledge.edges.of_edit(edit.id)
    _check_no_dependents(edit, [*members, *nodes, *edges], world)

    def ending(part: Member | Part) -> int | None:
        return edit.id if part.made_by == edit.id else None

    cause = Cause("undo", f"undo (edit {edit.id})", world.now(), judge=judge)
    for member in members:
        knowledge.members.end(member, ending(member))
    for node in nodes:
        knowledge.nodes.save(node.replace(ended_by=ending(node)), cause)
    for edge in edges:
        knowledge.edges.save(edge.replace(ended_by=ending(edge)), cause)
    for node in knowledge.nodes.by_ids({member.node_id for member in members}):
        if node.kind in EVENTS:
            world.enqueue(Summarise(node_id=node.id))
    knowledge.edits.update(edit := edit.replace(undone=True))
    rebuild(world)  # restored parts may cite a message forgotten since
    return edit


def _check_no_dependents(edit: Edit, parts: Sequence[Member | Part], world: World) -> None:
    made = [part for part in parts if part.made_by == edit.id]
    # An undone edit ends its own parts, so those block nothing.
    later = {part.ended_by for part in made if part.ended_by}
    for node in made:
        if isinstance(node, Node):
            later |= {member.made_by for member in world.store.knowledge.members.of(node.id)}
    if later := later - {edit.id}:
        raise Conflict(
            f"conflict: edit {max(later)} rests on edit {edit.id}; undo it first",
            zh=f"第 {max(later)} 次改动建立在第 {edit.id} 次之上，请先撤回它",
        )


def _add_members(node: Node, members: Sequence[Member], editor: Editor, world: World) -> Node:
    for corrects in (False, True):
        ids = [member.source_id for member in members if member.corrects is corrects]
        node = editor.grow(node, world.store.sources.named(ids), corrects)
    editor.summarise(node)
    return node


def _move(edges: Sequence[Edge], old: Node, new: Node, editor: Editor, world: World) -> None:
    for edge in edges:
        editor.end(world.store.knowledge.edges, edge)
        moved = edge.moved(old.id, new.id)
        if moved.from_id != moved.to_id:
            editor.add_edge(moved, world.store.sources.named(edge.evidence_ids))


def _live_node(node_id: str, world: World) -> Node:
    node = world.store.knowledge.nodes.get(node_id)
    _check_not_ended(node)
    return node


def _check_not_ended(part: Part) -> None:
    if part.ended_by is not None:
        raise Conflict(
            f"conflict: {part.id} was ended by edit {part.ended_by}",
            zh=f"{part.id} 已经在第 {part.ended_by} 次改动中被合并或收回了",
        )
