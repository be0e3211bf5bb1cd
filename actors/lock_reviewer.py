"""The lock reviewer decides whether the owner's task has ended, and releases the task lock.

The check each minute calls no model, and a verdict stands until something changes. A judge may
propose a release, and code verifies it. A task that Kin's own executor delivers needs no review.
"""

from actors.runtime.payloads import ReviewLock
from actors.runtime.spec import MODEL_LEASE_S, ActorSpec
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.tasks.tasks import end, settle_proposals
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Conflict, KinError
from kind.jobs import Job
from kind.judge import lock_review as judge
from kind.judge.errors import ModelError, ModelPaused, ModelUnavailable
from kind.mind import tasks
from kind.mind.history import Cause
from kind.mind.sources import Role
from kind.mind.tasks import Task, TaskState

_HEARD = 50  # of the owner's latest messages, which may call for a review

_IDLE = Phrase("{hours:g} 小时没有动静", "No activity for {hours:g} hours")
_KEPT = Phrase("先不放开：{cause}", "The lock stays: {cause}")


def schedule(world: World) -> None:
    ledger, settings, now = world.store.tasks, world.settings, world.now()
    for task in ledger.holding_lock():
        judged = world.endpoint(ModelRole.REVIEW) is not None
        hours = settings.work.abandoned_hours if judged else settings.work.idle_hours
        if tasks.is_idle(task, hours, now):
            reason = _IDLE.say(settings.language, hours=hours)
            ledger.save(task.replace(locked=False), Cause("release", reason, now))
        elif judged and _is_due(task, world):
            world.enqueue_once(ReviewLock(task_id=task.id))


def review_lock(payload: ReviewLock, job: Job, world: World) -> None:
    ledger, client = world.store.tasks, world.model(ModelRole.REVIEW)
    with world.store.read():
        task = ledger.find(payload.task_id)
        case = _case(task, world) if task and _is_due(task, world) else None
        heard = world.store.sources.last_heard()
    if client is None or case is None:
        world.finish(job)
        return
    verdict: judge.Verdict | ModelError
    try:
        verdict = judge.review(client, case, world.settings, world.now())
    except (ModelUnavailable, ModelPaused):
        raise  # nothing was spent, so the job waits
    except ModelError as error:
        verdict = error  # it may have been billed, so do not retry before the next review
    with world.finishing(job):
        if (task := ledger.find(payload.task_id)) and _holds_lock(task):
            outdated = task != case.task or world.store.sources.last_heard() != heard
            _act_on(verdict, task, case, outdated, client.endpoint.author, world)


def _holds_lock(task: Task) -> bool:
    return task.state is TaskState.OPEN and task.locked and not task.needs_review


def _is_due(task: Task, world: World) -> bool:
    store, work, now = world.store, world.settings.work, world.now()
    if not _holds_lock(task) or now < task.review_at:
        return False
    history = store.history.of_entry(store.tasks.name, task.id, len(tasks.REVIEW_BACKOFF))
    heard = store.sources.arrived_after(0, _HEARD, Role.OWNER)
    return (
        tasks.is_worth_reviewing(task, history, heard, work, now)
        and not snapshot.is_resting(world)
        and not tasks.is_running(store.tasks.steps.of_version(task), work, now)
    )


def _case(task: Task, world: World) -> judge.Case:
    store, steps = world.store, world.store.tasks.steps.of_version(task)
    recent = store.sources.conversation(world.now(), judge.CHAT_SHOWN)
    return judge.Case(
        task=task,
        request=world.store.sources.current(task.evidence_ids),
        steps=steps,
        reports=store.sources.by_ids(step.source_id for step in judge.steps_for_prompt(steps)),
        chat=store.appraisals.unfiltered([each for each in recent if each.at >= task.asked_at]),
    )


def _act_on(
    verdict: judge.Verdict | ModelError,
    task: Task,
    case: judge.Case,
    outdated: bool,
    name: str,
    world: World,
) -> None:
    """Releases the lock or records why not. A verdict that missed something does not stand."""
    settings, now, action = world.settings, world.now(), tasks.UNDECIDED
    if isinstance(verdict, ModelError):
        reason = _KEPT.say(settings.language, cause=verdict)
    elif verdict.verdict == "keep":
        reason, action = verdict.reason, tasks.UNDECIDED if outdated else tasks.KEPT
    else:
        try:
            _release(verdict, task, case, name, world)
        except KinError as refusal:
            reason = _KEPT.say(settings.language, cause=refusal.say(settings.language))
        else:
            return
    kept = task.replace(review_at=tasks.next_review(settings.work, now))
    world.store.tasks.save(kept, Cause(action, reason, now, judge=name))


def _release(verdict: judge.Verdict, task: Task, case: judge.Case, name: str, world: World) -> None:
    tasks.verify_version(task, verdict.version)
    if task.revision != case.task.revision:
        raise Conflict("conflict: the task moved on during the review", zh="检查期间任务又有了变化")
    state, receipts = TaskState.DISMISSED, []
    if verdict.verdict == "complete":
        tasks.verify_receipts(verdict.receipt_ids, case.steps)
        state, receipts = TaskState.COMPLETED, world.store.sources.current(verdict.receipt_ids)
    end(task, state, Cause(verdict.verdict, verdict.reason, world.now(), receipts, name), world)


ACTOR = ActorSpec(
    "lock_reviewer",
    handlers={ReviewLock: review_lock},
    on_tick=[settle_proposals, schedule],
    role=ModelRole.REVIEW,
    lease_s=MODEL_LEASE_S,
)
