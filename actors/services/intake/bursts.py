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
_CAPTION_WAIT = timedelta(seconds=20)  # a slow reading must not hold up other talk for long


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
    for job, payload, asked in _replies(like, world):
        is_held = payload.held and job.due_at > world.now()
        if job.state is not JobState.RUNNING and not is_held and may_share(payload, job.attempts):
            yield job, asked


def is_unanswered(source: Source, world: World) -> bool:
    return any(source.id in payload.source_ids for _, payload, _ in _replies(source, world))


def renew_reply(source: Source, world: World) -> bool:
    """Whether a reply to this message is still to come. One that is being written starts again."""
    owed = [
        job.id for job, payload, _ in _replies(source, world) if source.id in payload.source_ids
    ]
    world.store.jobs.invalidated.update(owed)
    return bool(owed)


def drop_held_reply(source: Source, world: World) -> None:
    for job, asked in _held_replies(source, world):
        if [each.id for each in asked] == [source.id]:
            world.store.jobs.drop(job)


def hold_for_reading(source: Source, world: World) -> datetime | None:
    """Returns until when a message's reply waits for attachments, its own or its neighbours'.

    An album comes as several messages, and on WeChat so do a photo and its caption.
    """
    now = world.now()
    if source.is_pending:
        for job, asked in list(waiting_replies(source, world)):
            if job.error is None and job.due_at > now:  # its burst goes on with this message
                held = Reply(source_ids=tuple(each.id for each in asked), held=True)
                due_at = max(job.due_at, now + _CAPTION_WAIT)
                world.store.jobs.update(job.replace(payload=held.model_dump_json(), due_at=due_at))
        return now + _reading_wait(world)
    until = reading_ends(source, world)
    return min(until, now + _CAPTION_WAIT) if until else None


def reading_ends(like: Source, world: World) -> datetime | None:
    """Returns when the channel's replies stop waiting for attachments, if any still wait."""
    waits = (
        job.due_at
        for job, asked in _held_replies(like, world)
        if job.error is None and job.due_at > world.now() and any(s.is_pending for s in asked)
    )
    return max(waits, default=None)


def renew_holds(world: World) -> None:
    """Gives the readings that a stop cut short their full time again."""
    for job in world.store.jobs.alive(Reply):
        payload = payload_of(job)
        if isinstance(payload, Reply) and payload.held and job.error is None:
            world.store.jobs.update(job.replace(due_at=world.now() + _reading_wait(world)))


def _reading_wait(world: World) -> timedelta:
    return timedelta(seconds=world.settings.media.reply_wait_seconds)


def release_replies(like: Source, world: World) -> None:
    """Lets go the held replies whose attachments have all been read."""
    for job, asked in _held_replies(like, world):
        if not any(each.is_pending for each in asked):
            payload = Reply(source_ids=tuple(each.id for each in asked)).model_dump_json()
            world.store.jobs.update(job.replace(payload=payload, due_at=world.now()))


def _held_replies(like: Source, world: World) -> list[tuple[Job, list[Source]]]:
    found = _replies(like, world)
    return [
        (job, asked)
        for job, each, asked in found
        if each.held and job.state is not JobState.RUNNING
    ]


def _replies(like: Source, world: World) -> Iterator[tuple[Job, Reply, list[Source]]]:
    for job in world.store.jobs.alive(Reply):
        if isinstance(payload := payload_of(job), Reply):
            asked = world.store.sources.current(payload.source_ids)
            if asked and asked[-1].channel == like.channel:
                yield job, payload, asked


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
