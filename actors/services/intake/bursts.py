"""Lets messages that come in quick succession share one reply and one appraisal."""

from collections.abc import Iterator
from datetime import datetime, timedelta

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


def appraisal_due_at(source: Source, world: World) -> datetime:
    """Returns when to appraise a message that begins a burst."""
    settings, now = world.settings.appraisal, world.now()
    if not _waits_for_more(source, world):
        return max(source.at, now)
    return now + timedelta(seconds=min(settings.burst_gap_seconds, settings.burst_limit_seconds))


def join_appraisal(source: Source, world: World) -> bool:
    """Adds a message to the waiting appraisal, if there is one that it may join."""
    settings, now = world.settings.appraisal, world.now()
    gap = timedelta(seconds=settings.burst_gap_seconds)
    job = world.store.jobs.waiting(Appraise) if _waits_for_more(source, world) else None
    # Do not join a job that has failed, or this message could fail with it.
    if job is None or job.attempts or job.due_at > now + gap:
        return False
    payload = payload_of(job)
    if not (isinstance(payload, Appraise) and 0 < len(payload.source_ids) < MAX_BURST):
        return False
    latest = job.created_at + timedelta(seconds=settings.burst_limit_seconds)
    due_at = min(now + gap, max(latest, job.due_at))
    burst = Appraise(source_ids=(*payload.source_ids, source.id))
    world.store.jobs.update(job.replace(payload=burst.model_dump_json(), due_at=due_at))
    return True


def _waits_for_more(source: Source, world: World) -> bool:
    """Whether to wait for a burst. Rules cost nothing, so only a model's appraisal waits."""
    return source.at <= world.now() and world.endpoint(ModelRole.APPRAISE) is not None
