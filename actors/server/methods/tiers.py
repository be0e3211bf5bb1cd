"""Serves the uses of memories, and the hot and cold trial."""

from datetime import timedelta

from actors.daemon import Daemon
from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.memory.tiers import schedule
from kind.errors import Invalid
from kind.mind import sources, tiers
from kind.mind.tiers import Trial, Use
from kind.protocol import tiers as p
from kind.protocol.method import Nothing


@serves(p.MEMORY_USED)
def report_use(request: p.UseReport, daemon: Daemon) -> p.UseCounted:
    store, now = daemon.world.store, daemon.world.now()
    if request.evidence_id in request.source_ids:
        raise Invalid("a memory cannot be the evidence of its own use")
    cited = [request.evidence_id, *request.source_ids]
    with store.write(WRITE_TIMEOUT_S):
        evidence, *used = sources.verify(cited, store.sources.by_ids(cited), now)
        uses = (
            Use(source_id=source.id, kind="reported", at=evidence.at, evidence_id=evidence.id)
            for source in used
        )
        return p.UseCounted(counted=sum(store.tiers.add(use, evidence.id) for use in uses))


@serves(p.TIERS)
def show(request: p.TiersRequest, daemon: Daemon) -> p.Tiers:
    return _view(daemon.world, request.source_id)


@serves(p.TIERS_UNDO)
def undo(request: Nothing, daemon: Daemon) -> p.Tiers:
    return _begin(daemon.world, Trial(undone=True))


@serves(p.TIERS_RESTART)
def restart(request: Nothing, daemon: Daemon) -> p.Tiers:
    return _begin(daemon.world, Trial())


def _begin(world: World, trial: Trial) -> p.Tiers:
    with world.store.write(WRITE_TIMEOUT_S):
        world.store.tiers.trial.set(trial)
        schedule(world)
    return _view(world)


def _view(world: World, source_id: str | None = None) -> p.Tiers:
    store, now, memory = world.store, world.now(), None
    with store.read():
        if source_id:
            uses = store.tiers.uses_of([source_id]).get(source_id, [])
            tier = tiers.tier(store.sources.get(source_id), uses, now + timedelta.resolution)
            memory = p.MemoryTier(source_id=source_id, tier=tier, uses=uses)
        trial, counts = store.tiers.trial.get(), store.tiers.census(now)
    obstacles = tiers.obstacles(trial, world.settings.memory.tiers)
    return p.Tiers(
        active=not obstacles,
        obstacles=obstacles,
        observed_days=trial.observed_days,
        replay=trial.replay,
        counts=counts,
        memory=memory,
    )
