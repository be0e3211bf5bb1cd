"""Decides what becomes of each result, and keeps count of what has been told."""

from actors.evaluator import share_decision
from actors.runtime.runner import JobHandler
from actors.runtime.world import World
from actors.services.mind import findings
from actors.services.sharing import graph, offers
from kind.jobs import JobPayload
from kind.mind.explorations import Exploration
from kind.mind.text import finding_match

HANDLERS: dict[type[JobPayload], JobHandler] = {share_decision.DecideShare: share_decision.decide}


def schedule(world: World) -> None:
    for decision in world.store.shares.decisions.under_way():
        offers.advance(decision, world)


def result_ready(exploration: Exploration, world: World) -> None:
    """An exploration has ended with its findings. Called in the transaction that stores them."""
    kinships, known = world.store.shares.duplicates, findings.fingerprints(world)
    for place, new in enumerate(known):
        if new.finding.exploration_id == exploration.id and not kinships.find(new.finding.id):
            same = (old.finding.id for old in known[:place] if finding_match.says_no_more(new, old))
            kinships.add(new.finding.id, next(same, None))
    graph.add_findings(world.store.explorations.findings.of(exploration.id), world)
    world.enqueue(share_decision.DecideShare(exploration_id=exploration.id))


def decision_on(exploration_id: str, world: World) -> str | None:
    """share, defer or keep, once it is decided."""
    decision = world.store.shares.decisions.on(exploration_id)
    return decision.action if decision else None


def is_told(finding_id: str, world: World) -> bool:
    finding = world.store.explorations.findings.find(finding_id)
    return finding is not None and findings.share_status(finding, world).told
