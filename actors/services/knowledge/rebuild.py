"""Rebuilds the facts and graph parts that depended on a forgotten or corrected source."""

from actors.runtime.payloads import Consolidate, Summarise
from actors.runtime.world import World
from actors.services.knowledge import facts
from actors.services.knowledge.editor import Editor
from config.language import Phrase
from kind.mind.history import DAEMON, Cause
from kind.mind.knowledge.batches import MODEL_BATCH
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import Edge, Node, NodeKind
from kind.records import BLANK

_REPAIRED = Phrase("它依据的消息被忘记或更正了", "A message behind it was forgotten or corrected")


def rebuild(world: World) -> None:
    """Repairs all knowledge under review, in the transaction that forgot or corrected a source."""
    knowledge, editor = world.store.knowledge, Editor(world, "mend", DAEMON)
    cause = Cause("mend", _REPAIRED.say(world.settings.language), world.now())
    _repair_facts(cause, world)
    for edge in knowledge.edges.under_review():
        if edge.ended_by is None:
            _repair_edge(edge, editor, cause, world)
    stale = {summary.node_id for summary in knowledge.summaries.under_review()}
    for node in knowledge.nodes.by_ids(stale | {n.id for n in knowledge.nodes.under_review()}):
        if node.ended_by is None and node.kind is NodeKind.PERSON:
            _repair_person(node, editor, cause, world)
        elif node.ended_by is None:
            world.enqueue(Summarise(node_id=node.id))


def _repair_facts(cause: Cause, world: World) -> None:
    """Requeues blanked facts for extraction. A disputed one waits for its correction to be read."""
    ledger, lines = world.store.knowledge.facts, set()
    for fact in ledger.under_review():
        if fact.text == BLANK:
            ledger.save(fact.replace(state="withdrawn", since=None, needs_review=False), cause)
            lines.add(fact.line)
            if fact.state != "corrected":
                left = fact.evidence_ids[-MODEL_BATCH:]
                world.enqueue(Consolidate(source_ids=left, facts_only=True))
        else:
            _read_corrections(fact, world)
        facts.set_keys(fact.evidence_ids, world)
    for fact in ledger.orphaned():
        # The owner said it was wrong, and forgetting the correction does not make it right.
        if fact.state == "corrected":
            ledger.save(fact.replace(state="withdrawn"), cause)
        lines.add(fact.line)
    for line in lines:
        facts.arrange(line, world)


def _read_corrections(fact: Fact, world: World) -> None:
    """Enqueues corrections of imported messages, which are historical and so in no batch."""
    for source in world.store.knowledge.as_corrected(fact.evidence_ids):
        if source.historical and source.id not in fact.evidence_ids:
            world.enqueue(Consolidate(source_ids=(source.id,), facts_only=True))


def _repair_edge(edge: Edge, editor: Editor, cause: Cause, world: World) -> None:
    edges = world.store.knowledge.edges
    evidence = world.store.sources.named(edge.evidence_ids)
    still_bound = edge.relation == "part_of" and any(source.replaced_by for source in evidence)
    if edge.label == BLANK or still_bound:
        edges.save(edge.replace(label="", needs_review=False), cause)
    else:  # disputed; clear the flag so that an undo restores it for good
        editor.end(edges, edge.replace(needs_review=False))


def _repair_person(node: Node, editor: Editor, cause: Cause, world: World) -> None:
    """Renames a person from a remaining message, or ends the node if there is none."""
    knowledge = world.store.knowledge
    for member in knowledge.members.of(node.id):
        source = world.store.sources.find(member.source_id)
        if source and not source.replaced_by and member.name_end:
            name = source.text[member.name_start : member.name_end]
            knowledge.nodes.save(node.replace(name=name, note="", needs_review=False), cause)
            return
    editor.end(knowledge.nodes, node)
