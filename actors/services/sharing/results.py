"""Prepares a finished exploration's findings for sharing."""

from actors.runtime import payloads
from actors.runtime.world import World
from actors.services.mind import findings
from actors.services.sharing import graph
from kind.mind.explorations import Exploration
from kind.mind.text import finding_match


def result_ready(exploration: Exploration, world: World) -> None:
    """Groups duplicate findings, adds them to the graph and enqueues the share decision.

    The owner asked for a task's findings, so there is nothing to decide about those.
    """
    duplicates, known = world.store.shares.duplicates, findings.fingerprints(world)
    for place, new in enumerate(known):
        if new.finding.exploration_id == exploration.id and not duplicates.find(new.finding.id):
            same = (old.finding.id for old in known[:place] if finding_match.says_no_more(new, old))
            duplicates.add(new.finding.id, next(same, None))
    graph.add_findings(world.store.explorations.findings.of(exploration.id), world)
    if exploration.task_id is None:
        world.enqueue(payloads.DecideShare(exploration_id=exploration.id))
