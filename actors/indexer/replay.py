"""Replays past queries, to test whether leaving out cold memories would have lost any."""

from collections import defaultdict

from actors.runtime.payloads import ReplayQueries
from actors.runtime.world import World
from actors.services.memory.recall import recall
from actors.services.memory.tiers import last_owner_message
from kind.jobs import Job
from kind.mind import tiers
from kind.mind.sources import Role, Source
from kind.mind.tiers import Replay

_USES_REPLAYED = 50  # the indexer runs the replay, and new messages wait behind it


def replay(payload: ReplayQueries, job: Job, world: World) -> None:
    """Reruns the query behind each use, and counts used memories that tiering would have hidden."""
    store, started_at = world.store, world.store.tiers.trial.get().started_at
    needed: dict[Source, set[str]] = defaultdict(set)
    for use in store.tiers.uses_since(started_at or world.now(), _USES_REPLAYED):
        evidence = store.sources.find(use.evidence_id or "")
        is_query = evidence and evidence.role is Role.OWNER
        query = evidence if is_query else last_owner_message(world, use.at)
        if query:
            needed[query].add(use.source_id)
    queries = losses = 0
    for query, used in needed.items():
        found = recall(world, query.text, 2 * tiers.CANDIDATES)  # some postdate the query
        matches = [each for each, _ in found if each.seq < query.seq][: tiers.CANDIDATES]
        if offered := used & {source.id for source in matches}:
            uses = store.tiers.uses_of([source.id for source in matches])
            kept = tiers.filter_by_tier(matches, uses, query.at)
            queries += 1
            losses += len(offered - {source.id for source in kept})
    with world.finishing(job):
        trial = store.tiers.trial.get()
        if started_at and trial.started_at == started_at:  # unless the trial was reset
            outcome = Replay(at=world.now(), queries=queries, losses=losses)
            store.tiers.trial.set(trial.replace(replay=outcome))
