"""Corrects a fact at once, and keeps the graph from holding on to a wrong name."""

import re
from collections.abc import Sequence

from actors.runtime.world import World
from actors.services.knowledge import edits, facts, instructions
from actors.services.mind.writer import MindWriter
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Source


def correct(wrong: Fact, text: str, evidence: Sequence[Source], judge: str, world: World) -> Fact:
    """Puts `text` in a fact's place. `evidence` ends with the owner's correction.

    The cues are not carried over: they come from the old message, which the new fact may not cite.
    """
    kept = wrong.non_null("kind", "subject", "importance", "lasting")
    right = facts.new_fact(text, evidence[-1], world, **kept)
    if right.kind == "instruction":
        right = instructions.with_named_ban(right)
    right = facts.save_fact(right, "corrects", wrong, evidence, MindWriter(world, judge), world)
    if facts.was_weighed(wrong, world):
        right = facts.reweigh(right, wrong.importance, world)
    drop_misnamed(wrong, right, judge, world)
    return right


def drop_misnamed(wrong: Fact, right: Fact, judge: str, world: World) -> None:
    """Ends a person who is known only by a mistake, or merges them into the right one."""
    knowledge, cited = world.store.knowledge, {*wrong.evidence_ids, *right.evidence_ids}
    nodes = knowledge.nodes.by_ids(knowledge.members.nodes_of(list(cited)))
    people = [node for node in nodes if node.kind is NodeKind.PERSON and node.ended_by is None]
    renamed = [each for each in people if _names(right, each) and not _names(wrong, each)]
    for person in people:
        only_here = {member.source_id for member in knowledge.members.of(person.id)} <= cited
        if only_here and _names(wrong, person) and not _names(right, person):
            if len(renamed) == 1:
                edits.merge(person.id, renamed[0].id, judge, world)
            else:
                edits.retract(person.id, judge, world)


def _names(fact: Fact, person: Node) -> bool:
    """Whether the fact has the name, other than to say that it is the wrong one."""
    pattern = rf"(?<!not )(?<!不[是叫])(?<![a-z]){re.escape(person.name)}(?![a-z])"
    return re.search(pattern, fact.text, re.IGNORECASE) is not None
