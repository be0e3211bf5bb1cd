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
from actors.responder import notices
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
MODEL_ACTORS = {spec.role: spec.name for spec in _WORKERS if spec.role}


def _tell_of_paused_models(world: World) -> None:
    notices.of_background_faults(MODEL_ACTORS.values(), world)


TICK_HOOKS = [*(hook for spec in _WORKERS for hook in spec.on_tick), _tell_of_paused_models]
ACTORS = (*_WORKERS, ticker.declare(TICK_HOOKS, MODEL_ACTORS))


def resume_models(world: World) -> int:
    """Unpauses every model in the caller's transaction, and returns the number of jobs requeued."""
    world.store.singletons.model_pauses.set(ModelPauses())
    world.model_quirks.clear()  # whatever was mended may have changed them
    world.model_faults.clear()
    world.enqueue(Tick())
    return sum(world.store.jobs.requeue(name, JobState.PARKED) for name in MODEL_ACTORS.values())


def retry_models(world: World) -> int:
    """As `resume_models`, and also ends backoffs, since the owner may have mended their cause."""
    jobs, now = world.store.jobs, world.now()
    failed = (job for name in MODEL_ACTORS.values() for job in jobs.failed(name, [JobState.QUEUED]))
    backing_off = [job for job in failed if job.due_at > now]
    for job in backing_off:
        jobs.update(job.replace(due_at=now))
    return len(backing_off) + resume_models(world)
