"""Serves the methods for tasks and reminders."""

from datetime import timedelta

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.runs import stopping
from actors.services.tasks import evidence, reminders, tasks
from kind.errors import Conflict
from kind.mind.history import HOST
from kind.mind.reminders import Reminder, timing
from kind.mind.sources import Role
from kind.mind.tasks import StepKind, Task, TaskState, verify_version
from kind.protocol import tasks as p

_STEP_CHARS = 2_000
_PAST_REMINDERS = 100


@writes(p.TASK_OPEN)
def open_task(request: p.OpenRequest, world: World) -> Task:
    return _open(request, Role.RECEIPT, world)


@writes(p.TASK_TAKE)
def take(request: p.OpenRequest, world: World) -> Task:
    return _open(request, Role.KIN, world)


def _open(request: p.OpenRequest, role: Role, world: World) -> Task:
    return tasks.open_task(
        request.id, request.title, request.kind, request.evidence_ids, role, world
    )


@writes(p.TASK_CLOSE)
def close(request: p.CloseRequest, world: World) -> Task:
    task = world.store.tasks.get(request.id)
    if (outcome := TaskState(request.outcome)) is not TaskState.DISMISSED:
        return tasks.close(task, outcome, request.version, world)
    verify_version(task, request.version or task.version)
    return stopping.call_off(task, world)


@writes(p.TASK_REPORT)
def report(request: p.ReportRequest, world: World) -> Task:
    details = request.non_null("status", "name", "version")
    task, kind = world.store.tasks.get(request.task_id), StepKind(request.kind)
    return tasks.report(task, request.id, kind, request.text, world, **details)


@writes(p.TASK_NOTE)
def note(request: p.NoteRequest, world: World) -> Task:
    task = world.store.tasks.get(request.task_id)
    # A separate id namespace, so that a note cannot make a receipt look like a duplicate.
    return tasks.report(task, f"\0{request.id}", StepKind.NOTE, request.text, world)


@writes(p.TASK_REVISE)
def revise(request: p.ReviseRequest, world: World) -> Task:
    task = world.store.tasks.get(request.task_id)
    if tasks.has_step(task, request.id, world):
        return task
    name = f"task:{tasks.step_id(task, request.id)}"
    asked = evidence.cited_or_own(request.evidence_ids, name, Role.RECEIPT, request.title, world)
    return tasks.revise(task, request.id, request.title, asked, world)


@reads(p.TASK_LIST)
def list_tasks(request: p.TasksRequest, world: World) -> p.TaskList:
    store, state, limit = world.store, request.state, request.limit
    if request.unfinished:
        found = store.tasks.unfinished(limit)
    else:
        found = store.tasks.in_state(state, limit) if state else store.tasks.latest(limit)
    return p.TaskList(lock_held=store.tasks.lock_held(), tasks=found)


@reads(p.TASK_READ)
def read(request: p.ReadRequest, world: World) -> p.TaskRecord:
    store = world.store
    task, steps = store.tasks.get(request.id), store.tasks.steps.of(request.id, request.limit)
    said = store.sources.by_ids(step.source_id for step in steps)
    shown = [
        p.ShownStep(**dict(step), text=said[step.source_id].text[:_STEP_CHARS])
        for step in steps
        if step.source_id in said
    ]
    return p.TaskRecord(**dict(task), steps=shown)


@writes(p.REMINDER_SET)
def set_reminder(request: p.SetRequest, world: World) -> p.ShownReminder:
    reminder = world.store.reminders.find(request.id)
    if reminder is None:
        reminder = reminders.draft(
            request.id,
            request.text,
            request.at,
            request.repeat,
            world,
            exact=True,
            **request.non_null("rrule", "calendar", "routine"),
        )
        reminders.verify_ahead(reminder, world.now(), world)
        # A model may be the caller, so this is neither the owner's word nor a receipt.
        name = f"reminder:{request.id}"
        asked = evidence.cited_or_own(request.evidence_ids, name, Role.KIN, request.text, world)
        reminder = reminders.add(reminder, asked, HOST, world)
    elif reminder.text != request.text:  # a retry may work out "in an hour" afresh, but not this
        raise Conflict(
            f"reminder {request.id} is set already, with other words; use a new id",
            zh=f"提醒 {request.id} 已经设过了，内容不一样；请换一个 id",
        )
    return _shown(reminder, world)


@writes(p.REMINDER_CANCEL)
def cancel_reminder(request: p.CancelRequest, world: World) -> p.ShownReminder:
    reminder = world.store.reminders.get(request.id)
    return _shown(reminders.cancel(reminder, None, HOST, world), world)


@writes(p.REMINDER_MOVE)
def move_reminder(request: p.MoveRequest, world: World) -> p.ShownReminder:
    reminder = world.store.reminders.get(request.id)
    moved = reminders.move(reminder, request.at, None, HOST, world, once=request.next_only)
    return _shown(moved, world)


@writes(p.REMINDER_SNOOZE)
def snooze_reminder(request: p.SnoozeRequest, world: World) -> p.ShownReminder:
    until = world.now() + timedelta(minutes=request.minutes)
    reminder = reminders.to_snooze(request.id, world)
    return _shown(reminders.snooze(reminder, until, None, HOST, world), world)


@reads(p.REMINDER_LIST)
def list_reminders(request: p.RemindersRequest, world: World) -> p.ReminderList:
    active = reminders.active(world)
    latest = world.store.reminders.latest(_PAST_REMINDERS) if request.history else []
    past = [each for each in latest if each not in active]
    return p.ReminderList(reminders=[_shown(each, world) for each in (*past, *active)])


def _shown(reminder: Reminder, world: World) -> p.ShownReminder:
    words = timing(reminder, world.settings.timezone, world.settings.language, world.now())
    warning = reminders.warning(reminder, world)
    return p.ShownReminder(**dict(reminder), timing=words, warning=warning)
