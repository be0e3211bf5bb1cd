"""Decides when to start a run: tasks first, then desires that the judge or threshold approves."""

from collections.abc import Collection, Sequence

from actors.runtime.payloads import Look, StartRun
from actors.runtime.world import World
from actors.services.runs import eligibility
from config.language import Phrase
from kind.errors import Invalid
from kind.jobs import JobState
from kind.mind import desires
from kind.mind.contact.contact_reasons import Reason
from kind.mind.desires import Desire
from kind.mind.history import Cause
from kind.mind.proposal import Decision, Trigger
from kind.mind.tasks import TaskState

_DONE = Phrase("任务 {id} 已经做了这件事", "Task {id} has done it")


def schedule(world: World) -> None:
    for task in eligibility.due_tasks(world):
        if isinstance(eligibility.for_task(task, world), eligibility.Choice):
            _enqueue_unless_quarantined(StartRun(task_id=task.id), world)
    _complete_done_desires(world)
    runnable, store = eligibility.runnable(world), world.store
    if not eligibility.by_rules(world):
        seen, ids = store.singletons.attention.get(), frozenset(each.id for each in runnable)
        if ids != seen.runnable_ids:
            store.singletons.attention.set(seen.replace(runnable_ids=ids))
        if ids - seen.runnable_ids:
            world.enqueue(Look(occasion=Trigger.FREE_TO_EXPLORE))
    elif runnable and eligibility.is_curious(world) and _is_idle(world):
        world.enqueue(StartRun(desire_id=runnable[0].id))
    if store.explorations.runs.running() and _is_idle(world):
        world.enqueue(StartRun())  # its job is missing, as in an imported home


def chosen(decision: Decision, made: Sequence[str], world: World) -> Desire:
    """Returns the desire that a judge chose to pursue, which may be one in `made`."""
    ready = {each.id: each for each in eligibility.ready(world)}
    named = [decision.desire_id] if decision.desire_id else [*made, *ready]
    desire = next((ready[each] for each in named if each in ready), None)
    if desire is None:
        raise Invalid(
            "it names no desire that is ready to be explored or made",
            zh="没有指明一个可以着手探索或创作的念头",
        )
    return desire


def approve(desire: Desire, world: World) -> None:
    if isinstance(wait := eligibility.for_desire(desire, world), Reason):
        raise Invalid(wait.text)
    _enqueue_unless_quarantined(StartRun(desire_id=desire.id), world)


def seen_runnable(made: Collection[str], world: World) -> frozenset[str]:
    """Returns the runnable desires that the judge has seen, which trigger no further look."""
    known = {*world.store.singletons.attention.get().runnable_ids, *made}
    return frozenset(each.id for each in eligibility.runnable(world) if each.id in known)


def _complete_done_desires(world: World) -> None:
    """Completes each desire whose work a task has done, so that it is not done twice."""
    for desire in eligibility.ready(world):
        task = eligibility.task_doing(desire, world)
        if task and task.state is TaskState.COMPLETED:
            cause = Cause("complete", _DONE.say(world.settings.language, id=task.id), world.now())
            world.store.desires.save(desires.step(desire, "complete"), cause)


def _is_idle(world: World) -> bool:
    return not world.store.jobs.exist(StartRun)


def _enqueue_unless_quarantined(payload: StartRun, world: World) -> None:
    """Enqueues a run unless one is quarantined, or failed jobs would pile up each minute."""
    if not world.store.jobs.exist(StartRun, states=[JobState.QUARANTINED]):
        world.enqueue(payload)
