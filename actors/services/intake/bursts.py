"""Queues replies and appraisals, so that messages sent in quick succession share one."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from pydantic import ValidationError

from actors.runtime.payloads import Appraise, Reply
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.outbox.messages import notify_once
from config.channels import PLATFORMS
from config.language import Phrase
from config.models import ModelRole
from kind.jobs import Job, JobState
from kind.mind.contact import replies
from kind.mind.sources import Source

_NO_MODEL = Phrase(
    "还没有设置模型，所以 Kin 不能聊天，但会记住你的话。设置方法：带上 DEEPSEEK_API_KEY 重启 Kin，"
    "或在 kin.toml 里写 [model]。",
    "No model is set, so Kin cannot converse, though it remembers what you write. To set one, "
    "restart Kin with DEEPSEEK_API_KEY, or write [model] in kin.toml.",
)
MAX_BURST = 30


def ask_for_reply(source: Source, urgent: bool, world: World) -> None:
    """In the transaction that saves the message."""
    if world.endpoint(ModelRole.REPLY) is None:
        notify_no_model(source, world)
        return
    settings, now = snapshot.effective_settings(world).conversation, world.now()
    due_at = now
    if settings.merge_bursts and not urgent:
        burst = [job for job, _ in waiting_replies(source, world) if job.error is None]
        began = min((job.created_at for job in burst), default=now)
        due_at = replies.burst_ends(began, settings, now)
        for job in burst:
            world.store.jobs.update(job.replace(due_at=due_at))
    world.enqueue(Reply(source_ids=(source.id,)), due_at)


def may_share(payload: Reply, failures: int) -> bool:
    """What has failed for its own content would take the others down with it."""
    return failures == 0 and not payload.alone


def waiting_replies(like: Source, world: World) -> Iterator[tuple[Job, list[Source]]]:
    """The replies owed on the same channel, with their messages."""
    for job in world.store.jobs.alive(Reply):
        with suppress(ValidationError):  # it will fail in its own turn
            payload = Reply.model_validate_json(job.payload)
            if job.state is not JobState.RUNNING and may_share(payload, job.attempts):
                asked = world.store.sources.current(payload.source_ids)
                if asked and asked[-1].channel == like.channel:
                    yield job, asked


def notify_no_model(source: Source, world: World) -> None:
    if source.channel in PLATFORMS:  # `kin chat` says it for itself
        notify_once(world, f"no_model:{source.channel}", "", _NO_MODEL, source)


def ask_for_appraisal(world: World, source: Source) -> None:
    payload, now = Appraise(source_ids=(source.id,)), world.now()
    if source.at > now or world.endpoint(ModelRole.APPRAISE) is None:
        world.enqueue(
            payload, due_at=max(source.at, now)
        )  # rules cost nothing, so they need not wait
        return
    settings = world.settings.appraisal
    gap = timedelta(seconds=settings.burst_gap_seconds)
    limit = timedelta(seconds=settings.burst_limit_seconds)
    job = world.store.jobs.waiting(Appraise)
    # A job that has failed takes on no more: what broke it would take them down too.
    if job and job.attempts == 0 and job.due_at <= now + gap:
        earlier = _burst_of(job)
        if 0 < len(earlier) < MAX_BURST:
            due_at = min(now + gap, max(job.created_at + limit, job.due_at))
            burst = Appraise(source_ids=(*earlier, source.id)).model_dump_json()
            world.store.jobs.update(job.replace(payload=burst, due_at=due_at))
            return
    world.enqueue(payload, due_at=now + min(gap, limit))


def _burst_of(job: Job) -> tuple[str, ...]:
    try:
        return Appraise.model_validate_json(job.payload).source_ids
    except ValidationError:  # it will fail in its own turn, and must not fail this message
        return ()
