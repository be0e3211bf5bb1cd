"""Rebuilds the facts and graph parts that depended on a forgotten or corrected source."""

from collections.abc import Sequence

from actors.runtime.payloads import Consolidate, Summarise
from actors.runtime.world import World
from actors.services.knowledge import facts, instructions
from actors.services.knowledge.editor import Editor
from config.language import Phrase
from kind.mind.history import DAEMON, Cause
from kind.mind.knowledge.batches import MODEL_BATCH
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import Edge, Node, NodeKind
from kind.mind.sources import Source
from kind.mind.text import transcript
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
            if fact.kind == "instruction":
                for source in world.store.sources.current(fact.evidence_ids):
                    if fact.state == "current" and source.at == fact.said_at:
                        instructions.relearn(source, world)
            elif fact.state != "corrected" and (left := _without_slips(fact, world)):
                world.enqueue(Consolidate(source_ids=left[-MODEL_BATCH:], facts_only=True))
        elif settled := _settled_quote(fact, world):
            ledger.save(settled, cause)
            lines.add(fact.line)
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


def _without_slips(fact: Fact, world: World) -> tuple[str, ...]:
    """Returns a fact's evidence but for what it corrected, which would be believed if reread."""
    sharing = world.store.knowledge.facts.citing(list(fact.evidence_ids))
    wrong = (each for each in sharing if each.state != "superseded" and each.replaced_by == fact.id)
    slips = {key for each in wrong for key in each.evidence_ids}
    return tuple(key for key in fact.evidence_ids if key not in slips)


def _settled_quote(fact: Fact, world: World) -> Fact | None:
    """A fact that quotes a corrected message stands if its words do, and needs no model to tell."""
    evidence = world.store.sources.named(fact.evidence_ids)
    if not any(each.replaced_by and fact.text in each.text for each in evidence):
        return None
    stands = any(fact.text in each.text and not each.replaced_by for each in evidence)
    return fact.replace(needs_review=False, state=fact.state if stands else "withdrawn")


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
    elif any(source.replaced_by for source in evidence) and _still_supported(edge, evidence, world):
        edges.save(edge.replace(needs_review=False), cause)
    else:  # disputed; clear the flag so that an undo restores it for good
        editor.end(edges, edge.replace(needs_review=False))


def _still_supported(edge: Edge, evidence: Sequence[Source], world: World) -> bool:
    """Whether another message bears the edge out, or the correction left its meaning alone."""
    knowledge = world.store.knowledge
    ends = knowledge.nodes.by_ids([edge.from_id, edge.to_id])
    words = [edge.label, *(node.name for node in ends if node.kind is NodeKind.PERSON)]
    return any(
        new.id == old.id or transcript.keeps_meaning(old.text, new.text, words)
        for old in evidence
        for new in knowledge.as_corrected([old.id])
    )


def _repair_person(node: Node, editor: Editor, cause: Cause, world: World) -> None:
    """Renames a person from a remaining message, or ends the node if there is none."""
    knowledge = world.store.knowledge
    members = knowledge.members.of(node.id)
    corrected = [
        s for s in world.store.sources.named(m.source_id for m in members) if s.replaced_by
    ]
    rewritten = knowledge.as_corrected(source.id for source in corrected)
    if node.name != BLANK and (naming := [each for each in rewritten if node.name in each.text]):
        editor.grow(knowledge.nodes.save(node.replace(needs_review=False), cause), naming)
        return
    for member in members:
        source = world.store.sources.find(member.source_id)
        if source and not source.replaced_by and member.name_end:
            name = source.text[member.name_start : member.name_end]
            knowledge.nodes.save(node.replace(name=name, note="", needs_review=False), cause)
            return
    editor.end(knowledge.nodes, node)
