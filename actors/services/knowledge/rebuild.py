"""Rebuilds what rested on a source that was forgotten or corrected."""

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

_MENDED = Phrase("它依据的消息被忘记或更正了", "A message behind it was forgotten or corrected")


def rebuild(world: World) -> None:
    """Mends what rested on a source that was just forgotten or corrected, in that transaction."""
    knowledge, editor = world.store.knowledge, Editor(world, "mend", DAEMON)
    cause = Cause("mend", _MENDED.say(world.settings.language), world.now())
    _mend_facts(cause, world)
    for edge in knowledge.edges.under_review():
        if edge.ended_by is None:
            _mend_edge(edge, editor, cause, world)
    stale = {summary.node_id for summary in knowledge.summaries.under_review()}
    for node in knowledge.nodes.by_ids(stale | {n.id for n in knowledge.nodes.under_review()}):
        if node.ended_by is None and node.kind is NodeKind.PERSON:
            _mend_person(node, editor, cause, world)
        elif node.ended_by is None:
            world.enqueue(Summarise(node_id=node.id))


def _mend_facts(cause: Cause, world: World) -> None:
    """A disputed fact waits for the model to read the correction. A blank one is read anew."""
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
        # The owner said that it was wrong, and to forget the right version does not make it so.
        if fact.state == "corrected":
            ledger.save(fact.replace(state="withdrawn"), cause)
        lines.add(fact.line)
    for line in lines:
        facts.arrange(line, world)


def _read_corrections(fact: Fact, world: World) -> None:
    """The correction of an imported message is itself historical, and no batch would bring it."""
    for source in world.store.knowledge.as_corrected(fact.evidence_ids):
        if source.historical and source.id not in fact.evidence_ids:
            world.enqueue(Consolidate(source_ids=(source.id,), facts_only=True))


def _mend_edge(edge: Edge, editor: Editor, cause: Cause, world: World) -> None:
    edges = world.store.knowledge.edges
    evidence = world.store.sources.named(edge.evidence_ids)
    still_bound = edge.relation == "part_of" and any(source.replaced_by for source in evidence)
    if edge.label == BLANK or still_bound:
        edges.save(edge.replace(label="", needs_review=False), cause)
    else:  # it is disputed; the mark is cleared so that an undo brings it back for good
        editor.end(edges, edge.replace(needs_review=False))


def _mend_person(node: Node, editor: Editor, cause: Cause, world: World) -> None:
    """A person is named again from a message that still stands."""
    knowledge = world.store.knowledge
    for member in knowledge.members.of(node.id):
        source = world.store.sources.find(member.source_id)
        if source and not source.replaced_by and member.name_end:
            name = source.text[member.name_start : member.name_end]
            knowledge.nodes.save(node.replace(name=name, note="", needs_review=False), cause)
            return
    editor.end(knowledge.nodes, node)
