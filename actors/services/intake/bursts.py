"""Lets messages that come in quick succession share one reply and one appraisal."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from actors.runtime.hooks import run_hook
from actors.runtime.payloads import Appraise, Reply, payload_of
from actors.runtime.world import World
from actors.services.mind import snapshot
from config.models import ModelRole
from kind.jobs import Job, JobState
from kind.mind.contact import replies
from kind.mind.sources import Source

MAX_BURST = 30


def delay_replies(source: Source, world: World) -> datetime | None:
    """Moves the channel's waiting replies to the end of the burst, and returns that time."""
    settings, now = snapshot.effective_settings(world).conversation, world.now()
    if not settings.merge_bursts:
        return None
    burst = [job for job, _ in waiting_replies(source, world) if job.error is None]
    due_at = replies.burst_ends(min((job.created_at for job in burst), default=now), settings, now)
    for job in burst:
        world.store.jobs.update(job.replace(due_at=due_at))
    return due_at


def may_share(payload: Reply, failures: int) -> bool:
    """Whether a reply may be merged. One that has failed could make the others fail too."""
    return failures == 0 and not payload.alone


def waiting_replies(like: Source, world: World) -> Iterator[tuple[Job, list[Source]]]:
    """Yields the mergeable reply jobs on the same channel, with their messages."""
    for job in world.store.jobs.alive(Reply):
        payload, running = payload_of(job), job.state is JobState.RUNNING
        if isinstance(payload, Reply) and not running and may_share(payload, job.attempts):
            asked = world.store.sources.current(payload.source_ids)
            if asked and asked[-1].channel == like.channel:
                yield job, asked


def request_appraisal(source: Source, answered: bool, world: World) -> None:
    """Makes sure that a message will be appraised, with its burst or its sitting.

    A message that a model's reply is to answer, and so to feel, can wait for the sitting's end.
    """
    if run_hook(world, join_appraisal, source, answered):
        return
    alone, now = Appraise(source_ids=(source.id,)), world.now()
    if _waits_for_more(source, world):
        world.enqueue(alone.replace(after_sitting=answered), now + min(_waits(answered, world)))
    else:
        world.enqueue(alone, max(source.at, now))


def hasten_appraisal(world: World) -> None:
    """Has the sitting so far appraised as a burst is, without waiting for its end."""
    for job in world.store.jobs.alive(Appraise):
        payload = payload_of(job)
        if isinstance(payload, Appraise) and payload.after_sitting and job.error is None:
            due_at = min(job.due_at, job.created_at + min(_waits(False, world)))
            _update(job, payload.replace(after_sitting=False), due_at, world)


def join_appraisal(source: Source, answered: bool, world: World) -> bool:
    """Adds a message to the waiting appraisal, if there is one that it may join."""
    if not _waits_for_more(source, world):
        return False
    if not answered:
        hasten_appraisal(world)
    job, now = world.store.jobs.waiting(Appraise), world.now()
    # Do not join a job that has failed, or this message could fail with it.
    payload = payload_of(job) if job and not job.attempts else None
    if not (job and isinstance(payload, Appraise) and 0 < len(payload.source_ids) < MAX_BURST):
        return False
    gap, limit = _waits(payload.after_sitting, world)
    if job.due_at > now + gap:
        return False
    due_at = min(now + gap, max(job.created_at + limit, job.due_at))
    _update(job, payload.replace(source_ids=(*payload.source_ids, source.id)), due_at, world)
    return True


def _update(job: Job, payload: Appraise, due_at: datetime, world: World) -> None:
    world.store.jobs.update(job.replace(payload=payload.model_dump_json(), due_at=due_at))


def _waits(after_sitting: bool, world: World) -> tuple[timedelta, timedelta]:
    """Returns how long an appraisal waits after the last message, and after the first."""
    s = world.settings.appraisal
    if after_sitting:
        return timedelta(minutes=s.sitting_gap_minutes), timedelta(minutes=s.sitting_limit_minutes)
    return timedelta(seconds=s.burst_gap_seconds), timedelta(seconds=s.burst_limit_seconds)


def _waits_for_more(source: Source, world: World) -> bool:
    """Whether to wait for a burst. Rules cost nothing, so only a model's appraisal waits."""
    return source.at <= world.now() and world.endpoint(ModelRole.APPRAISE) is not None
