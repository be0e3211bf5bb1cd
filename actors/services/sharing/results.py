"""Prepares a finished exploration's findings for sharing."""

from actors.runtime import payloads
from actors.runtime.world import World
from actors.services.mind import findings
from actors.services.sharing import graph
from kind.mind.explorations import Exploration
from kind.mind.text import finding_match


def result_ready(exploration: Exploration, world: World) -> None:
    """Groups duplicate findings, adds them to the graph and enqueues the share decision."""
    duplicates, known = world.store.shares.duplicates, findings.fingerprints(world)
    for place, new in enumerate(known):
        if new.finding.exploration_id == exploration.id and not duplicates.find(new.finding.id):
            same = (old.finding.id for old in known[:place] if finding_match.says_no_more(new, old))
            duplicates.add(new.finding.id, next(same, None))
    graph.add_findings(world.store.explorations.findings.of(exploration.id), world)
    world.enqueue(payloads.DecideShare(exploration_id=exploration.id))


def decision_on(exploration_id: str, world: World) -> str | None:
    """share, defer or keep, once it is decided."""
    decision = world.store.shares.decisions.on(exploration_id)
    return decision.action if decision else None


def is_told(finding_id: str, world: World) -> bool:
    finding = world.store.explorations.findings.find(finding_id)
    return finding is not None and findings.share_status(finding, world).told
