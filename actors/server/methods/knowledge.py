"""Serves the methods for facts, events, volumes and the graph."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from math import ceil
from typing import get_args

from actors.consolidator import batching
from actors.runtime.world import World
from actors.server.methods.graph import valid_nodes
from actors.server.methods.registry import WRITE_TIMEOUT_S, reads, writes
from actors.services import stored_reasons
from actors.services.knowledge import edits
from kind.errors import NotFound
from kind.mind.history import HOST
from kind.mind.knowledge import batches, events
from kind.mind.knowledge.facts import TRUE_ONCE, Fact, FactState
from kind.mind.knowledge.graph import EVENTS, Edge, Edit, Node, NodeKind
from kind.mind.text.words import fold
from kind.protocol import knowledge as p
from kind.protocol.memory import Said
from kind.protocol.method import Nothing

_MESSAGES = 200


@reads(p.FACTS)
def list_facts(request: p.FactsRequest, world: World) -> p.FactList:
    ledger = world.store.knowledge.facts

    def wanted(fact: Fact) -> bool:
        if request.as_of:
            return fact.held(request.as_of, world.settings.timezone)
        return request.history or fact.sound

    states = TRUE_ONCE if request.as_of else get_args(FactState) if request.history else ["current"]
    ids = (key for key, text, _ in ledger.texts(states) if _matches(text, request.query))
    found = filter(wanted, filter(None, map(ledger.find, ids)))
    return p.FactList(facts=list(islice(found, request.limit)))


@reads(p.EVENTS)
def list_events(request: p.EventsRequest, world: World) -> p.StoryList:
    kinds = [NodeKind.VOLUME] if request.volumes else EVENTS
    summaries = world.store.knowledge.nodes.with_summaries(kinds)
    ids = (key for key, text in summaries if _matches(text, request.query))
    found = islice(valid_nodes(ids, world), request.limit)
    return p.StoryList(events=[_story(node, world) for node in found])


@reads(p.EVENT)
def read_event(request: p.NodeRequest, world: World) -> p.StoryInFull:
    knowledge = world.store.knowledge
    story = _story(knowledge.nodes.get(request.id), world)
    messages = [Said.of(source) for source in knowledge.messages_of(story.id)[-_MESSAGES:]]
    return p.StoryInFull(**dict(story), messages=messages)


@reads(p.GRAPH)
def read_graph(request: p.GraphRequest, world: World) -> p.Neighbourhood:
    knowledge = world.store.knowledge

    def edges_of(node_ids: Sequence[str]) -> list[Edge]:
        edges = [edge for edge in knowledge.edges.touching(node_ids) if edge.sound]
        return [edge for edge in edges if request.associations or edge.kind == "evidenced"]

    names = dict(knowledge.nodes.names(list(NodeKind)))
    ring = [key for key, name in names.items() if _matches(name, request.around)]
    ring = [request.around] if request.around in names else ring
    if request.around and not ring:
        raise NotFound(
            f"no person, event or volume matches {request.around!r}",
            zh=f"找不到和「{request.around}」有关的人或事",
        )
    found: dict[str, Node] = {}
    for _ in range(request.depth + 1):
        # One past the limit, to learn whether there were more.
        room = request.limit + 1 - len(found)
        nodes = {node.id: node for node in islice(valid_nodes(ring, world), room)}
        found |= nodes
        ends = (end for edge in edges_of(list(nodes)) for end in (edge.from_id, edge.to_id))
        ring = [end for end in dict.fromkeys(ends) if end not in found]
    kept = dict(islice(found.items(), request.limit))
    edges = [edge for edge in edges_of(list(kept)) if {edge.from_id, edge.to_id} <= set(kept)]
    return p.Neighbourhood(nodes=list(kept.values()), edges=edges, truncated=kept != found)


@writes(p.GRAPH_EDIT)
def edit_graph(request: p.EditRequest, world: World) -> Edit:
    store, edit = world.store, partial(_edit, request, world)
    if not request.command_id:
        return edit()
    return store.commands.once(request.command_id, request.model_dump_json(), Edit, edit)


@reads(p.GRAPH_EDITS)
def list_edits(request: p.EditsRequest, world: World) -> p.EditList:
    def worded(edit: Edit) -> p.WordedEdit:
        refused = [stored_reasons.refused(each, world.settings.language) for each in edit.refused]
        return p.WordedEdit(**dict(edit), refused_text=refused)

    latest = world.store.knowledge.edits.latest(request.limit)
    return p.EditList(edits=[worded(each) for each in reversed(latest)])


@reads(p.ESTIMATE)
def estimate(_: Nothing, world: World) -> p.Estimate:
    backlog = world.store.knowledge.backlog
    settings, endpoint = world.settings, world.endpoint(batching.ROLE)
    progress = backlog.progress.get()
    done = getattr(progress, batching.cursor(world, historical=True))
    size = backlog.history_size(done)
    if endpoint is None:
        return p.Estimate(
            messages=size[0], agreed=0, tokens=0, usd=None, days=0, model=None, provider=None
        )
    cost = batches.cost(*size, endpoint)
    unasked = backlog.history_size(progress.agreed) if progress.agreed > done else size
    a_day = settings.consolidation.history_share * settings.appraisal.daily_tokens
    return p.Estimate(
        messages=size[0],
        agreed=size[0] - unasked[0],
        tokens=cost.tokens,
        usd=cost.usd,
        days=ceil(cost.tokens / a_day),
        model=endpoint.name,
        provider=endpoint.provider,
    )


@writes(p.BEGIN, atomic=False)
def begin(request: Nothing, world: World) -> p.Estimate:
    estimated = estimate(request, world)
    with world.store.write(WRITE_TIMEOUT_S):
        batching.begin(world)
    return estimated.replace(agreed=estimated.messages)


def _edit(request: p.EditRequest, world: World) -> Edit:
    part_id = request.id or ""
    if request.action == "merge":
        return edits.merge(part_id, request.into or "", HOST, world)
    if request.action == "split":
        return edits.split(part_id, request.source_ids, request.name or "", HOST, world)
    if request.action == "retract":
        return edits.retract(part_id, HOST, world)
    return edits.undo(request.edit_id or 0, HOST, world)


def _matches(text: str, query: str | None) -> bool:
    return not query or all(word in fold(text) for word in fold(query).split())


def _story(node: Node, world: World) -> p.Story:
    knowledge = world.store.knowledge
    messages, summary = knowledge.messages_of(node.id), knowledge.summaries.of(node.id)
    bindings = [edge for edge in knowledge.edges.touching([node.id]) if edge.relation == "part_of"]
    volumes = valid_nodes([edge.to_id for edge in bindings if edge.from_id == node.id], world)
    parts = valid_nodes([edge.from_id for edge in bindings if edge.to_id == node.id], world)
    return p.Story(
        **dict(node),
        summary=summary.text if summary and not summary.needs_review else None,
        summary_version=summary.version if summary else 0,
        summary_stale=summary is not None and summary.basis != events.basis(messages),
        raised_by=messages[0].role if messages else None,
        source_ids=[source.id for source in messages],
        volume_ids=[each.id for each in volumes],
        event_ids=[each.id for each in parts],
    )
