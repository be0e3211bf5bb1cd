"""Counts the uses of memories, and runs the hot and cold trial.

No query is stored for the replay. The owner's own messages are the queries, so one that is
forgotten is gone from the trial too.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from actors.runtime.payloads import ReplayQueries
from actors.runtime.world import World
from kind.errors import Busy
from kind.mind import tiers
from kind.mind.contact.gate import day_start
from kind.mind.sources import Source
from kind.mind.tiers import Trial, Use

_DAY = timedelta(days=1)


def without_cold(world: World, matches: Sequence[Source]) -> list[Source]:
    """Returns the matches that a context may include: all of them, unless tiering is active."""
    if tiers.obstacles(world.store.tiers.trial.get(), world.settings.memory.tiers):
        return list(matches)
    uses = world.store.tiers.uses_of([source.id for source in matches])
    # A use at this very moment counts too.
    return tiers.filter_by_tier(matches, uses, world.now() + timedelta.resolution)


def record_read(world: World, source_id: str) -> None:
    """Counts a read as a use, once per owner turn and day. Skipped if the write lock is busy."""
    store, now = world.store, world.now()
    dedup_key = f"{day_start(now, world.settings)} {store.tiers.prompted_by(now)}"
    if store.tiers.has(source_id, dedup_key):
        return  # even an empty commit would make the dashboard reread it, in a loop
    with suppress(Busy), store.write(timeout_s=0.1):
        if store.sources.find(source_id):
            store.tiers.add(Use(source_id=source_id, kind="read", at=now), dedup_key)


def schedule(world: World) -> None:
    """Advances the trial at the end of a day, which counts only if the owner wrote in it."""
    stored, now = world.store.tiers.trial, world.now()
    trial, today = stored.get(), day_start(now, world.settings)
    if trial.undone:
        return
    if world.settings.memory.tiers == "off":
        if trial != Trial():
            stored.set(Trial())
    elif trial.day is None:
        stored.set(Trial(started_at=now, day=today))
    elif trial.day < today:
        heard = last_owner_message(world, min(trial.day + _DAY, today) - timedelta.resolution)
        observed = heard is not None and heard.at >= trial.day
        days = trial.observed_days + observed
        stored.set(trial.replace(day=today, observed_days=days))
        if observed and tiers.replay_is_due(days, world.settings.memory.tiers):
            world.enqueue(ReplayQueries())


def last_owner_message(world: World, at: datetime) -> Source | None:
    return world.store.sources.find(world.store.tiers.prompted_by(at) or "")
