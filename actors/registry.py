"""The ten actors. Each declares itself in its own module."""

from actors import (
    auditor,
    consolidator,
    embedder,
    evaluator,
    explorer,
    indexer,
    lock_reviewer,
    responder,
    sender,
    ticker,
)
from actors.runtime.payloads import Tick
from actors.runtime.world import World
from kind.jobs import JobState
from store.tables.singletons import ModelPauses

# In the order in which they start, and in which their tick hooks run.
_WORKERS = (
    indexer.ACTOR,
    embedder.ACTOR,
    consolidator.ACTOR,
    lock_reviewer.ACTOR,
    sender.ACTOR,
    auditor.ACTOR,
    explorer.ACTOR,
    responder.ACTOR,
    evaluator.ACTOR,
)
TICK_HOOKS = [hook for spec in _WORKERS for hook in spec.on_tick]
MODEL_ACTORS = {spec.role: spec.name for spec in _WORKERS if spec.role}
ACTORS = (*_WORKERS, ticker.declare(TICK_HOOKS, MODEL_ACTORS))


def resume_models(world: World) -> int:
    """Unpauses every model in the caller's transaction, and returns the number of jobs requeued."""
    world.store.singletons.model_pauses.set(ModelPauses())
    world.model_quirks.clear()  # whatever was mended may have changed them
    world.model_faults.clear()
    world.enqueue(Tick())
    return sum(world.store.jobs.requeue(name, JobState.PARKED) for name in MODEL_ACTORS.values())
