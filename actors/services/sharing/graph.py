"""Adds findings, and the messages that shared them, to the graph."""

from collections.abc import Sequence

from actors.runtime.world import World
from actors.services.knowledge.editor import Editor
from kind.mind.explorations import Finding
from kind.mind.history import DAEMON
from kind.mind.knowledge.graph import NodeKind
from kind.mind.shares import Share
from kind.mind.sources import Source

_NAME_CHARS = 80
_NODE = "nod_"


def add_findings(found: Sequence[Finding], world: World) -> None:
    editor = Editor(world, "consolidate", DAEMON)
    for finding in found:
        source = world.store.sources.find(finding.source_id)
        if source and not world.store.knowledge.nodes.find(_node_id(finding.id)):
            node = editor.blank(NodeKind.FINDING, finding.text[:_NAME_CHARS], [source])
            editor.grow(node.replace(id=_node_id(finding.id)), [source])


def add_share(share: Share, said: Source, world: World) -> None:
    nodes, editor = world.store.knowledge.nodes, Editor(world, "consolidate", DAEMON)
    finding = nodes.find(_node_id(share.finding_id))
    if finding and finding.sound and not nodes.find(_node_id(share.id)):
        node = editor.blank(NodeKind.SHARE, said.text[:_NAME_CHARS], [said])
        node = editor.grow(node.replace(id=_node_id(share.id)), [said])
        editor.link(node, "told", finding, [said], label=share.mode)


def finding_of(node_id: str, world: World) -> Finding | None:
    return world.store.explorations.findings.find(node_id.removeprefix(_NODE))


def _node_id(entry_id: str) -> str:
    return _NODE + entry_id
