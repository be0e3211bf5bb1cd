"""Serves the uses of memories, and the hot and cold trial."""

from datetime import timedelta

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.memory.tiers import schedule
from kind.errors import Invalid
from kind.mind import sources, tiers
from kind.mind.tiers import Trial, Use
from kind.protocol import tiers as p
from kind.protocol.method import Nothing


@writes(p.MEMORY_USED)
def report_use(request: p.UseReport, world: World) -> p.UseCounted:
    store, now = world.store, world.now()
    if request.evidence_id in request.source_ids:
        raise Invalid(
            "a memory cannot be the evidence of its own use",
            zh="一条记忆不能用来证明它自己被用到过",
        )
    cited = [request.evidence_id, *request.source_ids]
    evidence, *used = sources.verify_current(cited, store.sources.by_ids(cited), now)
    uses = (
        Use(source_id=source.id, kind="reported", at=evidence.at, evidence_id=evidence.id)
        for source in used
    )
    return p.UseCounted(counted=sum(store.tiers.add(use, evidence.id) for use in uses))


@reads(p.TIERS)
def show(request: p.TiersRequest, world: World) -> p.Tiers:
    return _view(world, request.source_id)


@writes(p.TIERS_UNDO)
def undo(request: Nothing, world: World) -> p.Tiers:
    return _begin(world, Trial(undone=True))


@writes(p.TIERS_RESTART)
def restart(request: Nothing, world: World) -> p.Tiers:
    return _begin(world, Trial())


def _begin(world: World, trial: Trial) -> p.Tiers:
    world.store.tiers.trial.set(trial)
    schedule(world)
    return _view(world)


def _view(world: World, source_id: str | None = None) -> p.Tiers:
    store, now, memory = world.store, world.now(), None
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
