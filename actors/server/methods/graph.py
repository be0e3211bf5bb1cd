"""Serves the methods for walking the graph."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from actors.runtime.world import World
from actors.server.methods.registry import reads
from actors.services.mind import findings
from actors.services.sharing.graph import finding_of
from kind.mind.knowledge.events import quoted
from kind.mind.knowledge.graph import EVENTS, Node, NodeKind
from kind.mind.sources import Role
from kind.mind.text.words import clip, fold
from kind.protocol import knowledge as p
from kind.protocol.memory import Said

_DEPTH = 2
_FEW = 3
_MATCHES = 20
_MESSAGES = 4
_OPENING_CHARS = 60
_STARTS = (NodeKind.PERSON, NodeKind.VOLUME, *EVENTS, NodeKind.FINDING)


@reads(p.NEAR)
def near(request: p.NearRequest, world: World) -> p.Near:
    limit = request.limit
    seeds = list(valid_nodes([request.id], world)) if request.id else _latest(world)
    # One past the limit, to learn whether there were more.
    found = list(islice(_walk(seeds, limit + 1, world), limit + 1))
    edges = world.store.knowledge.edges.between(node.id for node in found[:limit])
    return p.Near(
        nodes=[_node_view(node, world) for node in found[:limit]],
        edges=[p.Tie(**edge.model_dump(include=set(p.Tie.model_fields))) for edge in edges],
        truncated=len(found) > limit,
    )


@reads(p.FIND)
def find(request: p.FindRequest, world: World) -> p.Found:
    nodes = world.store.knowledge.nodes
    if words := fold(request.query or "").split():
        names = nodes.names(list(NodeKind))
        ids = (key for key, name in names if all(word in fold(name) for word in words))
        found = list(islice(valid_nodes(ids, world), _MATCHES))
    else:
        found = [node for kind in _STARTS for node in nodes.recent(kind, _FEW)]
        found += nodes.recent(NodeKind.WORK, 1)  # a second would often be its earlier version
    return p.Found(nodes=[_node_view(node, world) for node in found])


@reads(p.GROUNDS)
def grounds(request: p.GroundsRequest, world: World) -> p.Grounds:
    knowledge = world.store.knowledge
    edge = knowledge.edges.find(request.id)
    part = edge or knowledge.nodes.find(request.id)
    if part is None or not part.sound:
        return p.Grounds(summary=None, messages=[])
    members = knowledge.members.last_of(part.id, _MESSAGES)
    cited = [each.source_id for each in members] or part.evidence_ids[-_MESSAGES:]
    sources, summary = knowledge.as_corrected(cited), knowledge.summaries.of(part.id)
    lines = summary.text.split("\n") if summary and not summary.needs_review else []
    # A summary by rules is made of quotations, which the messages would repeat.
    repeated = quoted(sources, world.settings).split("\n")
    return p.Grounds(
        summary="\n".join(line for line in lines if line not in repeated) or None,
        messages=[Said.of(source) for source in sources],
    )


def _latest(world: World) -> list[Node]:
    """Returns the latest event and findings. An untold finding has no edge to be reached by."""
    nodes = world.store.knowledge.nodes
    events = [node for kind in EVENTS for node in nodes.recent(kind, 1)]
    events.sort(key=lambda node: node.last_at)
    return [*events[-1:], *nodes.recent(NodeKind.FINDING, _FEW)]


def _walk(seeds: Sequence[Node], breadth: int, world: World) -> Iterator[Node]:
    """Yields nodes breadth-first from the seeds, lazily."""
    yield from seeds
    seen, ring = {node.id for node in seeds}, [node.id for node in seeds]
    for _ in range(_DEPTH):
        inner, ring = ring, []
        for key in inner:
            ends = world.store.knowledge.edges.neighbours(key, breadth)
            for node in valid_nodes((end for end in ends if end not in seen), world):
                seen.add(node.id)
                ring.append(node.id)
                yield node


def valid_nodes(node_ids: Iterable[str], world: World) -> Iterator[Node]:
    found = map(world.store.knowledge.nodes.find, node_ids)
    return (node for node in found if node and node.sound)


def _node_view(node: Node, world: World) -> p.Spot:
    finding = finding_of(node.id, world) if node.kind is NodeKind.FINDING else None
    told = findings.share_status(finding, world).told if finding else None
    opening = _opening(node, world) if node.kind is NodeKind.SITTING else None
    return p.Spot(**node.model_dump(include=set(p.Spot.model_fields)), told=told, opening=opening)


def _opening(sitting: Node, world: World) -> str | None:
    """Returns a sitting's first words, preferring the owner's among the first few messages."""
    first = world.store.knowledge.as_corrected(sitting.evidence_ids[:_MESSAGES])
    said = min(first, key=lambda each: (each.role is not Role.OWNER, each.at), default=None)
    return clip(" ".join(said.text.split()), _OPENING_CHARS) if said else None
