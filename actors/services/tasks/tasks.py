"""Opens, revises, reports on and closes tasks. Repeating a call changes nothing."""

from collections.abc import Sequence
from hashlib import sha256

from actors.runtime.payloads import Reply, Tick
from actors.runtime.world import World
from actors.services.bond import task_events
from actors.services.outbox.messages import enqueue_message
from actors.services.tasks import evidence
from config.language import Phrase
from kind.errors import Conflict
from kind.mind import tasks
from kind.mind.history import DAEMON, HOST, Cause
from kind.mind.outbox import MessageKind, MessageState
from kind.mind.sources import Role, Source
from kind.mind.tasks import Status, Step, StepKind, Task, TaskState

_PROPOSALS_A_MINUTE = 100
_DELIVERED = (MessageState.ACCEPTED, MessageState.PARTIAL)
_MAY_ARRIVE = (MessageState.PENDING, MessageState.UNCONFIRMED)

_ASSIGNED = Phrase("交代了一件事", "Work was assigned")
_REVISED = Phrase("要求变了", "The request has changed")
_ANSWERED = Phrase("答应的话已经送到", "The reply that took it on has landed")
_UNANSWERED = Phrase("答应的话没有送到", "The reply that took it on never landed")
_NOT_BEGUN = Phrase(
    "刚才消息不通，「{title}」我还没做。还要的话再跟我说一声",
    "My answer was held up, so I have not begun this: {title}. Ask again if you still want it.",
)
_OUTCOMES = {
    TaskState.COMPLETED: Phrase("任务 {id} 完成了", "Task {id} was completed"),
    TaskState.FAILED: Phrase("任务 {id} 失败了", "Task {id} failed"),
}


def open_task(
    task_id: str, title: str, kind: str | None, cited: Sequence[str], role: Role, world: World
) -> Task:
    """Opens a task. If nothing is cited, its title is saved as a source with this `role`."""
    ledger, now = world.store.tasks, world.now()
    if known := ledger.find(task_id):
        return known
    request = evidence.cited_or_own(cited, f"task:open:{task_id}", role, title, world)
    cause = Cause("open", _ASSIGNED.say(world.settings.language), now, request, HOST)
    task = ledger.save(tasks.new(task_id, title, kind, world.settings.work, now), cause)
    return task_events.on_task_activity(task, world)


def close(task: Task, outcome: TaskState, version: int | None, world: World) -> Task:
    """Completes or fails a task, even one that was dismissed."""
    if task.state in _OUTCOMES:
        return task
    tasks.verify_version(task, version or task.version)
    said = _OUTCOMES[outcome].say(world.settings.language, id=task.id)
    receipt = evidence.record(f"task:close:{task.id}", Role.RECEIPT, said, world)
    return end(task, outcome, Cause("close", said, world.now(), [receipt], HOST), world)


def end(task: Task, state: TaskState, cause: Cause, world: World) -> Task:
    """Saves a task's final state. Every way of ending a task goes through here."""
    world.enqueue(Tick())  # to reconsider what the task lock blocked
    world.store.tasks.end_proposal(task.id)
    task = world.store.tasks.save(tasks.closed(task, state, cause.now), cause)
    return task_events.on_task_ended(task, world)


def revise(task: Task, name: str, title: str, request: Sequence[Source], world: World) -> Task:
    store, now = world.store, world.now()
    cause = Cause("revise", _REVISED.say(world.settings.language), now, request, HOST)
    task = store.tasks.save(tasks.revised(task, title, world.settings.work, now), cause)
    step = Step(
        id=step_id(task, name),
        task_id=task.id,
        source_id=request[-1].id,
        version=task.version,
        kind=StepKind.REQUEST,
        at=now,
    )
    store.tasks.steps.save(step, cause)
    return task_events.on_task_activity(task, world)


def is_open_at(task: Task, version: int | None) -> bool:
    return task.state is TaskState.OPEN and not task.needs_review and task.version == version


def step_id(task: Task, name: str) -> str:
    """Derives a step's id from the caller's, which need only be unique within its task."""
    return "ste_" + sha256(f"{task.id}\0{name}".encode()).hexdigest()[:16]


def has_step(task: Task, name: str, world: World) -> bool:
    return world.store.tasks.steps.find(step_id(task, name)) is not None


def report(
    task: Task,
    report_id: str,
    kind: StepKind,
    text: str,
    world: World,
    *,
    status: Status | None = None,
    name: str = "",
    version: int | None = None,
) -> Task:
    """Records a step. A late report, for an earlier version or a closed task, is kept too."""
    store, now, key = world.store, world.now(), step_id(task, report_id)
    if has_step(task, report_id, world):
        return task
    if version and version > task.version:
        raise Conflict(
            f"conflict: the task has no version {version} yet", zh=f"这个任务还没有第 {version} 版"
        )
    role = Role.KIN if kind is StepKind.NOTE else Role.RECEIPT
    source = evidence.record(f"task:{key}", role, text, world)
    step = Step(
        id=key,
        task_id=task.id,
        source_id=source.id,
        version=version or task.version,
        kind=kind,
        status=status,
        name=name,
        at=now,
    )
    store.tasks.steps.save(step, Cause("report", status or "", now, [source], HOST))
    # The task does not cite it, or forgetting one tool result would take the title too.
    task = store.tasks.save(tasks.after(task, step), Cause(kind, status or "", now, judge=HOST))
    return task_events.on_task_activity(task, world)


def propose(title: str, kind: str | None, source: Source, world: World) -> Task:
    """Proposes a task from a message. One message makes at most one task, even on a retry."""
    ledger, now = world.store.tasks, world.now()
    task_id = tasks.id_for(source.id)
    known = ledger.find(task_id)
    if known and known.state not in (TaskState.PROPOSED, TaskState.DISMISSED):
        return known
    task = tasks.new(task_id, title, kind, world.settings.work, now)
    cause = Cause("propose", _ASSIGNED.say(world.settings.language), now, [source], DAEMON)
    task = ledger.save(task.replace(state=TaskState.PROPOSED), cause)
    ledger.propose(task.id, Reply.actor)
    return task


def settle_proposals(world: World) -> None:
    """Opens each proposed task whose reply was delivered, and dismisses those that lapsed."""
    for task in world.store.tasks.in_state(TaskState.PROPOSED, _PROPOSALS_A_MINUTE):
        _settle_proposal(task, world)


def _settle_proposal(task: Task, world: World) -> None:
    ledger, language, now = world.store.tasks, world.settings.language, world.now()
    valid = ledger.proposal_stands(task.id) and not task.needs_review
    if valid and _has_reply(task, _DELIVERED, world):
        cause = Cause("open", _ANSWERED.say(language), now)
        task_events.on_task_activity(ledger.save(task.replace(state=TaskState.OPEN), cause), world)
        ledger.end_proposal(task.id)
    elif not valid or now - task.opened_at >= tasks.PROPOSAL_TTL:
        end(task, TaskState.DISMISSED, Cause("lapse", _UNANSWERED.say(language), now), world)
        if valid and _has_reply(task, _MAY_ARRIVE, world):
            said = [_NOT_BEGUN.say(language, title=task.title)]
            request = world.store.sources.current(task.evidence_ids)
            enqueue_message(world, MessageKind.NOTICE, said, _UNANSWERED.say(language), request)


def _has_reply(task: Task, states: Sequence[MessageState], world: World) -> bool:
    outbox = world.store.outbox
    citing = world.store.history.entries_citing(task.evidence_ids)
    return any(
        message.kind is MessageKind.REPLY
        and message.state in states
        and message.created_at >= task.opened_at
        for name, key in citing
        if name == outbox.name and (message := outbox.find(key))
    )
