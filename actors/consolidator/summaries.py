"""Rewrites an event's summary when its messages change. The old one is kept until then."""

from collections.abc import Sequence

from actors.consolidator import batching
from actors.runtime.payloads import Summarise
from actors.runtime.world import World
from actors.services.knowledge.editor import Editor
from config.language import Phrase
from kind.jobs import Job
from kind.judge.errors import Filtered
from kind.judge.rules import RulesJudge
from kind.mind.history import Cause
from kind.mind.knowledge import events
from kind.mind.knowledge.echoes import without_echoes
from kind.mind.knowledge.graph import Node, NodeKind, Summary
from kind.mind.sources import Source

# Of a long event, the model reads the beginning and the latest part.
_FIRST, _LATEST = 10, 40

_CHANGED = Phrase("它的消息有了变化", "Its messages have changed")


def summarise(payload: Summarise, job: Job, world: World) -> None:
    knowledge = world.store.knowledge
    with world.store.read():
        node, last = knowledge.nodes.find(payload.node_id), knowledge.summaries.of(payload.node_id)
        messages = knowledge.messages_of(payload.node_id)
        members = knowledge.members.of(payload.node_id)
    if node is None or node.ended_by or _is_fresh(node, last, messages):
        world.finish(job)
        return
    own = {member.source_id for member in members}
    agreed = batching.may_be_sent([source for source in messages if source.id in own], world)
    ask = agreed and messages and not events.is_by_rules(node)
    if not (model := batching.consolidation_model(world) if ask else None):
        with world.finishing(job):
            if node := knowledge.nodes.find(payload.node_id):
                quote(node, Editor(world, "bind", RulesJudge.name), world)
        return

    shown = [*messages[:_FIRST], *messages[_FIRST:][-_LATEST:]]
    ids = {source.id for source in messages}
    # Extend the last summary only if all its evidence still belongs to this node.
    so_far = last.text if last and not last.needs_review and ids >= set(last.evidence_ids) else ""
    correcting = ids - {member.source_id for member in members if not member.corrects}
    name = "" if node.needs_review else node.name
    try:
        retold = model.summarise(
            name, so_far, without_echoes(shown, world.config.persona), correcting
        )
    except Filtered as error:
        with world.finishing(job):
            Editor(world, "consolidate", model.name).refuse([f"summary of {node.id}: {error}"])
            if node := knowledge.nodes.find(node.id):
                _update_node(node, knowledge.messages_of(node.id), None, model.name, world)
        return
    with world.finishing(job):
        if knowledge.nodes.find(node.id) != node or knowledge.messages_of(node.id) != messages:
            world.enqueue(payload)
            return
        _update_node(node, messages, retold.name, model.name, world)
        save(node, retold.summary, messages, shown, model.name, world)


def quote(node: Node, binder: Editor, world: World) -> None:
    """Summarises by rules and links a sitting to its month, in the caller's transaction."""
    messages = world.store.knowledge.messages_of(node.id)
    _update_node(node, messages, None, RulesJudge.name, world)
    lines = events.key_lines(without_echoes(messages, world.config.persona))
    if lines and node.kind is not NodeKind.VOLUME:
        save(node, events.quoted(lines, world.settings), messages, lines, RulesJudge.name, world)
    if messages and node.kind is NodeKind.SITTING and world.settings.consolidation.volumes:
        binder.bind_by_month(node, messages[0])


def _is_fresh(node: Node, last: Summary | None, messages: Sequence[Source]) -> bool:
    if node.needs_review or last is None or last.needs_review:
        return False
    return last.basis == events.basis(messages)


def _update_node(
    node: Node, messages: Sequence[Source], name: str | None, judge: str, world: World
) -> None:
    """Updates a node's time span from its messages, and renames it if it is under review."""
    nodes = world.store.knowledge.nodes
    if not messages:
        Editor(world, "mend", judge).end(nodes, node)
        return
    # A correction takes the place of the original, so it does not extend the time span.
    own = {member.source_id for member in world.store.knowledge.members.of(node.id)}
    times = [source.at for source in messages if source.id in own] or [node.first_at, node.last_at]
    updated = node.replace(first_at=min(times), last_at=max(times), needs_review=False)
    if node.needs_review:
        updated = updated.replace(name=name or events.dated_name(updated, world.settings), note="")
    if updated != node:
        cited = set(node.evidence_ids)
        nodes.save(updated, _cause("mend", messages, cited, judge, world))


def save(
    node: Node,
    text: str,
    messages: Sequence[Source],
    read: Sequence[Source],
    judge: str,
    world: World,
) -> None:
    ledger = world.store.knowledge.summaries
    last = ledger.of(node.id)
    summary = Summary(
        id=last.id if last else ledger.new_id(),
        node_id=node.id,
        text=text,
        version=last.version + 1 if last else 1,
        basis=events.basis(messages),
    )
    cited = set(last.evidence_ids if last else ())
    ledger.save(summary, _cause("summarise", read, cited, judge, world))


def _cause(action: str, read: Sequence[Source], cited: set[str], judge: str, world: World) -> Cause:
    """Builds a cause that cites only new sources, to keep the history small."""
    evidence = [source for source in read if source.id not in cited]
    return Cause(action, _CHANGED.say(world.settings.language), world.now(), evidence, judge)
