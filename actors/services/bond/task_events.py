"""Adds tasks to the bond: their outcomes and their running time."""

from actors.runtime.world import World
from actors.services.bond.xp import record_event, with_night
from kind.mind.bond import tally
from kind.mind.bond.figure import SETBACK, State
from kind.mind.bond.moments import Moment, MomentKind
from kind.mind.bond.tally import TASK_XP, Stopwatch, Tally
from kind.mind.tasks import Task, TaskState


def add_active_time(world: World) -> None:
    if running := world.store.bond.stopwatches.running():
        record_event(_advance_stopwatches(running, world), world)


def on_task_activity(task: Task, world: World) -> Task:
    """Updates the stopwatches when a task opens or reports activity."""
    if task.state is TaskState.OPEN:
        watches, now = world.store.bond.stopwatches, world.now()
        record_event(with_night(_advance_stopwatches(watches.running(), world), now, world), world)
        watches.put((watches.find(task.id) or Stopwatch(id=task.id)).replace(read_at=now))
    return task


def on_task_ended(task: Task, world: World) -> Task:
    bond, now = world.store.bond, world.now()
    counts = _advance_stopwatches(bond.stopwatches.running(), world)
    bond.stopwatches.drop(task.id)
    if task.state is TaskState.DISMISSED or not bond.claim(f"task:{task.id}"):
        record_event(counts, world)
    elif task.state is TaskState.COMPLETED:
        counts = counts.plus(xp=TASK_XP, tasks_done=1)
        counts = counts.at_least(task_kinds=bond.kinds_of_task_done())
        done = Moment(at=now, kind=MomentKind.TASK_DONE, number=counts.tasks_done, task_id=task.id)
        record_event(with_night(counts, now, world), world, done, [State.CELEBRATE])
    else:
        counts = counts.plus(failures=1)
        failed = Moment(at=now, kind=MomentKind.TASK_FAILED, number=counts.failures)
        record_event(with_night(counts, now, world), world, failed, SETBACK)
    return task


def _advance_stopwatches(running: list[Stopwatch], world: World) -> Tally:
    """Advances the stopwatches and returns the new counts. Concurrent tasks share the time."""
    store, now = world.store, world.now()
    counts = store.bond.tally()
    for watch in running:
        task, active_ms = store.tasks.find(watch.id), watch.active_ms + watch.increment_ms(now)
        still_running = task is not None and tally.runs(task, world.settings.bond, now)
        read_at = now if still_running else None
        store.bond.stopwatches.put(watch.replace(active_ms=active_ms, read_at=read_at))
        counts = counts.at_least(longest_task_ms=active_ms)
        if task and still_running and task.locked:
            counts = with_night(counts, now, world)
    return counts.plus(active_ms=max((watch.increment_ms(now) for watch in running), default=0))
