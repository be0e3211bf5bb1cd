"""What is wrong with each role's model, and what waits because of it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from actors.runtime.payloads import Appraise, Reply, payload_of
from actors.runtime.world import World
from actors.services.mind import snapshot
from config.language import Phrase
from config.models import ModelRole
from kind.jobs import Job, JobState
from kind.judge import faults
from kind.judge.faults import Fault
from kind.mind.contact import contact_reasons
from kind.mind.contact.contact_reasons import Reason
from kind.protocol.conversation import OwedReply
from kind.protocol.daemon import ModelFault

_LIMITATIONS = (Fault.NO_TOOLS, Fault.SMALL_WINDOW)
_PATIENCE = timedelta(minutes=1)
# The model's fault is forgotten at a restart and once it answers, and a job may fail without one.
_UNKNOWN = faults.Advice(
    Phrase("上一次尝试失败了", "the last try failed"),
    Phrase("`kin jobs` 里有出错的原因。", "`kin jobs` shows the error."),
)


def fault_of(role: ModelRole, actor: str, world: World) -> ModelFault | None:
    """Describes the role's fault. `actor` is the one that does its work."""
    fault, endpoint = world.model_faults.get(role), world.endpoint(role)
    if fault is None or endpoint is None:
        return None
    cause, remedy = faults.explain(fault, endpoint, world.settings.language)
    failing = fault not in _LIMITATIONS
    tries = (_next_try(job, world) for job in world.store.jobs.failed(actor) if failing)
    next_try_at = min(filter(None, tries), default=None)
    return ModelFault(
        code=fault, cause=cause, remedy=remedy, failing=failing, next_try_at=next_try_at
    )


def owed_reply(world: World) -> OwedReply | None:
    """Returns the reply that is being written, or else the one that has waited longest."""
    owed = world.store.jobs.alive(Reply) or list(_given_up(world))
    if not owed:
        return None
    job = next((each for each in owed if each.state is JobState.RUNNING), owed[0])
    reply = OwedReply(job_id=job.id, state=job.state, since=job.created_at)
    if job.error is None:
        return reply
    fault = fault_of(ModelRole.REPLY, Reply.actor, world)
    if fault and fault.failing:
        cause, remedy = fault.cause, fault.remedy
    else:
        cause, remedy = (each.say(world.settings.language) for each in _UNKNOWN)
    return reply.replace(cause=cause, remedy=remedy, next_try_at=_next_try(job, world))


def why_stuck(world: World) -> Reason | None:
    """Explains why what the owner said has not been answered or appraised, if a fault is why."""
    language, reply = world.settings.language, owed_reply(world)
    if reply and reply.cause and reply.remedy:
        return contact_reasons.failing(
            "reply_fails", reply.cause, reply.remedy, reply.next_try_at, language
        )
    if reply and reply.state is JobState.RUNNING and world.now() - reply.since >= _PATIENCE:
        return contact_reasons.slow(world.now() - reply.since, language)
    fault = fault_of(ModelRole.APPRAISE, Appraise.actor, world)
    if fault and fault.failing:
        return contact_reasons.failing(
            "appraisal_fails", fault.cause, fault.remedy, fault.next_try_at, language
        )
    return None


def _next_try(job: Job, world: World) -> datetime | None:
    waits_for_owner = job.state in (JobState.PARKED, JobState.QUARANTINED)
    return None if waits_for_owner else max(job.due_at, world.now())


def _given_up(world: World) -> Iterator[Job]:
    """Yields a quarantined reply to the owner's last message. Older ones are left to `kin jobs`."""
    for job in world.store.jobs.failed(Reply.actor, [JobState.QUARANTINED]):
        if isinstance(payload := payload_of(job), Reply):
            heard_seq = snapshot.contact_state(world).heard_seq
            if any(each.seq == heard_seq for each in world.store.sources.named(payload.source_ids)):
                yield job
