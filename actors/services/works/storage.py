"""Stores a work: its file under the home, its ledger entry and its graph node."""

import shutil
from collections.abc import Sequence

from actors.runtime.world import World
from actors.services.knowledge import editor
from actors.services.outbox import attachments
from kind import disk
from kind.mind import works
from kind.mind.history import Cause
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Source
from kind.mind.works import Work
from kind.work_files import File, Fingerprint

_LOOK_BACK = 50


def new(work_id: str, title: str, file: File, fingerprint: Fingerprint, world: World) -> Work:
    return Work(
        id=work_id,
        name=file.name,
        title=title,
        content_id=fingerprint.content_id,
        bytes_id=file.sha256,
        size=len(file.data),
        line_id=work_id,
        made_at=world.now(),
    )


def save(
    work: Work,
    file: File,
    fingerprint: Fingerprint,
    cause: Cause,
    world: World,
    revises: Work | None = None,
) -> Work:
    """Saves a work in the caller's transaction, so `sweep` never sees a file without its entry."""
    made = world.store.works.made
    near = (*made.with_content(work.content_id), *reversed(made.latest(_LOOK_BACK)))
    earlier = revises or next((w for w in near if works.follows(work, w)), None)
    line = made.of_line(earlier.line_id) if earlier else []
    graph = editor.Editor(world, "bind", cause.judge)
    node = graph.grow(graph.blank(NodeKind.WORK, work.name, cause.evidence), cause.evidence)
    if line and (before := _node(line[-1], world)):
        graph.link(before, "led_to", node, cause.evidence)
    work = made.save(works.placed(work, line).replace(node_id=node.id), cause)
    made.add_parts(work.id, fingerprint.part_ids)
    path = attachments.path_of(work, world)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_bytes(file.data)
    disk.sync(path, path.parent, world.home.works)
    return work


def attach(work: Work, sources: Sequence[Source], judge: str, world: World) -> None:
    """Adds sources, such as delivery receipts, to a work's node."""
    if node := _node(work, world):
        editor.Editor(world, "bind", judge).grow(node, sources)


def sweep(world: World) -> None:
    """Removes the files of works that have been forgotten."""
    folders = {path.name: path for path in world.home.works.glob("wor_*")}
    if folders:
        for key in folders.keys() - world.store.works.made.remembered(list(folders)):
            shutil.rmtree(folders[key], ignore_errors=True)  # the next minute tries again


def _node(work: Work, world: World) -> Node | None:
    node = world.store.knowledge.nodes.find(work.node_id or "")
    return node if node and node.sound else None
