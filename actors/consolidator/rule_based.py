"""Consolidation by rules: sittings, their quoted summaries, and a volume for each month."""

from collections.abc import Sequence
from datetime import timedelta

from actors.consolidator import summaries
from actors.runtime.world import World
from actors.services.knowledge.editor import Editor
from kind.judge.rules import RulesJudge
from kind.mind.knowledge import events
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Source

# Small enough that an owner's message never waits long for the write lock.
_PER_TRANSACTION = 3


def consolidate(sources: Sequence[Source], world: World) -> list[Source]:
    """Consolidates the first few sittings, and returns the remaining messages."""
    settings = world.settings.consolidation
    gap = timedelta(minutes=settings.sitting_gap_minutes)
    runs = events.sittings(sources, gap) if settings.events else []
    editor, binder = (Editor(world, action, RulesJudge.name) for action in ("consolidate", "bind"))
    for run in runs[:_PER_TRANSACTION]:
        sitting = editor.grow(_sitting(run, gap, editor, world), run)
        summaries.quote(sitting, binder, world)
    return [source for run in runs[_PER_TRANSACTION:] for source in run]


def _sitting(run: Sequence[Source], gap: timedelta, editor: Editor, world: World) -> Node:
    def is_same_chat(node: Node) -> bool:
        first = world.store.sources.named(node.evidence_ids[:1])
        return all(each.thread == run[0].thread for each in first)

    nearby = world.store.knowledge.nodes.sittings_during(run[0].at - gap, run[-1].at + gap)
    known = max(filter(is_same_chat, nearby), key=lambda node: node.last_at, default=None)
    if known and len(known.evidence_ids) < events.LONGEST_SITTING:
        return known
    sitting = editor.blank(NodeKind.SITTING, "", run)
    return sitting.replace(name=events.dated_name(sitting, world.settings))
