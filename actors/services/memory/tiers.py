"""Counts the uses of memories, and runs the hot and cold trial.

No query is stored for the replay. The owner's own messages are the queries, so one that is
forgotten is gone from the trial too.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import ClassVar

from actors.runtime.runner import JobHandler
from actors.runtime.world import World
from actors.services.memory.recall import recall
from kind.errors import Busy
from kind.jobs import Job, JobPayload, Priority
from kind.mind import tiers
from kind.mind.contact.gate import day_start
from kind.mind.sources import Role, Source
from kind.mind.tiers import Replay, Trial, Use

_DAY = timedelta(days=1)
_USES_REPLAYED = 50  # the indexer runs the replay, and new messages wait behind it


class ReplayQueries(JobPayload):
    actor = "indexer"
    kind = "replay_queries"
    key: ClassVar = kind
    priority: ClassVar = Priority.BACKLOG


def without_cold(world: World, matches: Sequence[Source]) -> list[Source]:
    """The matches that a context may volunteer: all of them, unless the tiers are active."""
    if tiers.obstacles(world.store.tiers.trial.get(), world.settings.memory.tiers):
        return list(matches)
    uses = world.store.tiers.uses_of([source.id for source in matches])
    # A use at this very moment counts too.
    return tiers.volunteered(matches, uses, world.now() + timedelta.resolution)


def record_read(world: World, source_id: str) -> None:
    """Reading an original is a use, once for each turn of the owner's and each day.

    A read does not wait for the write gate: it is better to miss the count.
    """
    store, now = world.store, world.now()
    occasion = f"{day_start(now, world.settings)} {store.tiers.prompted_by(now)}"
    if store.tiers.has(source_id, occasion):
        return  # even an empty commit would have the dashboard read it again, for ever
    with suppress(Busy), store.write(timeout_s=0.1):
        if store.sources.find(source_id):
            store.tiers.add(Use(source_id=source_id, kind="read", at=now), occasion)


def schedule(world: World) -> None:
    """Closes the day that was being observed. It counts only if the owner wrote in it."""
    mark, now = world.store.tiers.trial, world.now()
    trial, today = mark.get(), day_start(now, world.settings)
    if trial.undone:
        return
    if world.settings.memory.tiers == "off":
        if trial != Trial():
            mark.set(Trial())
    elif trial.day is None:
        mark.set(Trial(started_at=now, day=today))
    elif trial.day < today:
        heard = _prompt(world, min(trial.day + _DAY, today) - timedelta.resolution)
        observed = heard is not None and heard.at >= trial.day
        days = trial.observed_days + observed
        mark.set(trial.replace(day=today, observed_days=days))
        if observed and tiers.replay_is_due(days, world.settings.memory.tiers):
            world.enqueue(ReplayQueries())


def replay(payload: ReplayQueries, job: Job, world: World) -> None:
    """Asks again what led to each use. A loss is a used memory that cooling would have withheld."""
    store, started_at = world.store, world.store.tiers.trial.get().started_at
    needed: dict[Source, set[str]] = defaultdict(set)
    for use in store.tiers.uses_since(started_at or world.now(), _USES_REPLAYED):
        evidence = store.sources.find(use.evidence_id or "")
        query = evidence if evidence and evidence.role is Role.OWNER else _prompt(world, use.at)
        if query:
            needed[query].add(use.source_id)
    queries = losses = 0
    for query, used in needed.items():
        found = recall(world, query.text, 2 * tiers.CANDIDATES)  # some were said only later
        matches = [each for each, _ in found if each.seq < query.seq][: tiers.CANDIDATES]
        if offered := used & {source.id for source in matches}:
            uses = store.tiers.uses_of([source.id for source in matches])
            kept = tiers.volunteered(matches, uses, query.at)
            queries += 1
            losses += len(offered - {source.id for source in kept})
    with world.finishing(job):
        trial = store.tiers.trial.get()
        if started_at and trial.started_at == started_at:  # or it was undone meanwhile
            outcome = Replay(at=world.now(), queries=queries, losses=losses)
            store.tiers.trial.set(trial.replace(replay=outcome))


def _prompt(world: World, at: datetime) -> Source | None:
    return world.store.sources.find(world.store.tiers.prompted_by(at) or "")


HANDLERS: dict[type[JobPayload], JobHandler] = {ReplayQueries: replay}
