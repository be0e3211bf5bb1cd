"""Serves the methods for tasks and reminders."""

from actors.daemon import Daemon
from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.tasks import evidence, reminders, tasks
from kind.mind.history import HOST
from kind.mind.reminders import Reminder, ReminderState, timing
from kind.mind.sources import Role
from kind.mind.tasks import StepKind, Task, TaskState
from kind.protocol import tasks as p

_STEP_CHARS = 2_000
_PAST_REMINDERS = 100


@serves(p.TASK_OPEN)
def open_task(request: p.OpenRequest, daemon: Daemon) -> Task:
    return _open(request, Role.RECEIPT, daemon.world)


@serves(p.TASK_TAKE)
def take(request: p.OpenRequest, daemon: Daemon) -> Task:
    return _open(request, Role.KIN, daemon.world)


def _open(request: p.OpenRequest, role: Role, world: World) -> Task:
    with world.store.write(WRITE_TIMEOUT_S):
        return tasks.open_task(
            request.id, request.title, request.kind, request.evidence_ids, role, world
        )


@serves(p.TASK_CLOSE)
def close(request: p.CloseRequest, daemon: Daemon) -> Task:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        task = world.store.tasks.get(request.id)
        return tasks.close(task, TaskState(request.outcome), request.version, world)


@serves(p.TASK_REPORT)
def report(request: p.ReportRequest, daemon: Daemon) -> Task:
    world, details = daemon.world, request.non_null("status", "name", "version")
    with world.store.write(WRITE_TIMEOUT_S):
        task, kind = world.store.tasks.get(request.task_id), StepKind(request.kind)
        return tasks.report(task, request.id, kind, request.text, world, **details)


@serves(p.TASK_NOTE)
def note(request: p.NoteRequest, daemon: Daemon) -> Task:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        task = world.store.tasks.get(request.task_id)
        # Apart from the host's ids, so that a note cannot make a receipt look like a repeat.
        return tasks.report(task, f"\0{request.id}", StepKind.NOTE, request.text, world)


@serves(p.TASK_REVISE)
def revise(request: p.ReviseRequest, daemon: Daemon) -> Task:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        task = world.store.tasks.get(request.task_id)
        if tasks.has_step(task, request.id, world):
            return task
        name = f"task:{tasks.step_id(task, request.id)}"
        asked = evidence.cited_or_own(
            request.evidence_ids, name, Role.RECEIPT, request.title, world
        )
        return tasks.revise(task, request.id, request.title, asked, world)


@serves(p.TASK_LIST)
def list_tasks(request: p.TasksRequest, daemon: Daemon) -> p.TaskList:
    store, state, limit = daemon.world.store, request.state, request.limit
    with daemon.world.store.read():
        found = store.tasks.in_state(state, limit) if state else store.tasks.latest(limit)
        return p.TaskList(lock_held=store.tasks.lock_held(), tasks=found)


@serves(p.TASK_READ)
def read(request: p.ReadRequest, daemon: Daemon) -> p.TaskRecord:
    store = daemon.world.store
    with store.read():
        task, steps = (
            store.tasks.get(request.id),
            store.tasks.steps.of(request.id, request.limit),
        )
        said = store.sources.by_ids(step.source_id for step in steps)
    shown = [
        p.ShownStep(**dict(step), text=said[step.source_id].text[:_STEP_CHARS])
        for step in steps
        if step.source_id in said
    ]
    return p.TaskRecord(**dict(task), steps=shown)


@serves(p.REMINDER_SET)
def set_reminder(request: p.SetRequest, daemon: Daemon) -> p.ShownReminder:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        reminder = world.store.reminders.find(request.id)
        if reminder is None:
            reminder = reminders.draft(request.id, request.text, request.at, request.repeat, world)
            reminders.verify_ahead(reminder, world.now(), world)
            # A model may be the caller, so this is neither the owner's word nor a receipt.
            name = f"reminder:{request.id}"
            asked = evidence.cited_or_own(request.evidence_ids, name, Role.KIN, request.text, world)
            reminder = reminders.add(reminder, asked, HOST, world)
        return _shown(reminder, world)


@serves(p.REMINDER_CANCEL)
def cancel_reminder(request: p.CancelRequest, daemon: Daemon) -> p.ShownReminder:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        reminder = world.store.reminders.get(request.id)
        return _shown(reminders.cancel(reminder, None, HOST, world), world)


@serves(p.REMINDER_LIST)
def list_reminders(request: p.RemindersRequest, daemon: Daemon) -> p.ReminderList:
    world = daemon.world
    ledger = world.store.reminders
    with world.store.read():
        latest = ledger.latest(_PAST_REMINDERS) if request.history else []
        past = [each for each in latest if each.state is not ReminderState.SET]
        return p.ReminderList(reminders=[_shown(each, world) for each in (*past, *ledger.ahead())])


def _shown(reminder: Reminder, world: World) -> p.ShownReminder:
    words = timing(reminder, world.settings.timezone, world.settings.language, world.now())
    return p.ShownReminder(
        **dict(reminder), timing=words, warning=reminders.warning(reminder, world)
    )
