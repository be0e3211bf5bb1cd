"""Runs one job, and retries, postpones, parks or quarantines it if it fails."""

import logging
import time
from datetime import timedelta

from pydantic import ValidationError

from actors.runtime.hooks import HookMetCorruption
from actors.runtime.spec import ActorSpec
from actors.runtime.world import World
from kind import jobs
from kind.errors import Interrupted, KinError, NoRoom
from kind.jobs import Job, JobState
from kind.judge.errors import ModelError, ModelPaused, ModelUnavailable
from kind.records import describe

log = logging.getLogger(__name__)

_ALL_RUNNING = 1000


def run_next(spec: ActorSpec, world: World) -> bool:
    """Runs the actor's next due job. Returns False if there is none."""
    store = world.store
    if store.jobs.next_due(spec.name, world.now()) is None:
        return False
    with store.write():
        job_id = store.jobs.next_due(spec.name, world.now())
        if job_id is None:
            return False
        if job := store.jobs.find(job_id):
            job = jobs.claimed(job)
            store.jobs.invalidated.discard(job.id)
            store.jobs.update(job)
        else:
            store.jobs.quarantine(job_id, world.now())
    result = "quarantined"
    if job and job.state is JobState.RUNNING:
        started = time.monotonic()
        result = _run(spec, job, world)
        world.metrics.job_seconds.labels(spec.name).observe(time.monotonic() - started)
        if world.now() < job.due_at:
            _keep_due(job, world)
    world.metrics.jobs.labels(spec.name, result).inc()
    return True


def requeue_running(spec: ActorSpec, why: str, world: World) -> None:
    """Requeues a job whose result could not be written."""
    with world.store.write():
        for job in world.store.jobs.listed(JobState.RUNNING, _ALL_RUNNING):
            if job.actor == spec.name:
                world.store.jobs.update(postpone(job, why, 0, world))


def postpone(job: Job, why: str, at_least_s: float, world: World) -> Job:
    at_least = timedelta(seconds=at_least_s)
    return jobs.postponed(job, why, at_least, world.random.random(), world.now())


def _keep_due(claimed: Job, world: World) -> None:
    """The clock went back while a job ran. If it was requeued as it was, it is still due."""
    with world.store.write():
        job, now = world.store.jobs.find(claimed.id), world.now()
        if job and job.due_at == claimed.due_at:
            world.store.jobs.update(job.replace(created_at=min(job.created_at, now), due_at=now))


def _run(spec: ActorSpec, job: Job, world: World) -> str:
    try:
        payload_type = {each.kind: each for each in spec.handlers}[job.kind]
        with world.store.db.translate_errors():
            spec.handlers[payload_type](payload_type.model_validate_json(job.payload), job, world)
    except (Interrupted, HookMetCorruption):
        result, after = "interrupted", jobs.released(job, JobState.QUEUED)
    except ModelPaused as error:
        result, after = "parked", jobs.released(job, JobState.PARKED).replace(error=str(error))
    except ModelUnavailable as error:
        result, after = "postponed", postpone(job, str(error), error.retry_after_s, world)
    except NoRoom as error:
        result, after = "postponed", postpone(job, str(error), 0, world)
    except Exception as error:
        after = jobs.failed(job, _cause(error), world.random.random(), world.now())
        result = "quarantined" if after.state is JobState.QUARANTINED else "failed"
        expected = isinstance(error, KinError | ModelError | ValidationError)
        log.warning(
            "%s job %d %s: %s", job.kind, job.id, result, after.error, exc_info=not expected
        )
    else:
        return "done"
    with world.store.write():
        # The payload and the error of an invalidated job may quote forgotten text.
        if job.id in world.store.jobs.invalidated:
            result, after = "interrupted", jobs.released(job, JobState.QUEUED)
        if current := world.store.jobs.find(job.id):
            world.store.jobs.update(after.replace(payload=current.payload))
    return result


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return f"a record is damaged: {describe(error)}"
    return str(error) if isinstance(error, KinError | ModelError) else repr(error)[:300]
