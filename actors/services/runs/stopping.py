"""Stops a run or a task at the owner's request. Neither counts as a failure."""

from datetime import timedelta

from actors.runtime.world import World
from actors.services.runs import eligibility
from actors.services.tasks import tasks
from config.language import Phrase
from kind.errors import Invalid
from kind.mind import desires
from kind.mind.explorations import Exploration
from kind.mind.history import HOST, Cause
from kind.mind.tasks import UNFINISHED, Task, TaskState

_POSTPONED_BY = timedelta(days=1)

_STOP = Phrase("有人要求停下", "It was asked to stop")
_POSTPONED = Phrase("按要求推迟一天", "Put off for a day on request")
_CALLED_OFF = Phrase("按要求不做了", "Called off on request")


def stop(run: Exploration, world: World) -> Exploration:
    """Asks a run to stop. The explorer then gives up its desire or task."""
    if run.state != "running" or run.halt:
        return run
    cause = Cause("stop", _STOP.say(world.settings.language), world.now(), judge=HOST)
    return world.store.explorations.runs.save(run.replace(halt="cancelled"), cause)


def postpone(run: Exploration, world: World) -> Exploration:
    """Stops a run, but has its desire wait a day, so that a plan behind it goes on."""
    if run.task_id:
        raise Invalid(
            "a task's run cannot be put off: stop it, and ask again later",
            zh="任务不能推迟：可以先停下，之后再交代一次",
        )
    desire, now = world.store.desires.find(run.desire_id or ""), world.now()
    if run.state == "running" and not run.halt and desire and desire.state is desires.IN_PROGRESS:
        waiting = desires.wait(desire, "time", int(_POSTPONED_BY.total_seconds()), now)
        cause = Cause("wait", _POSTPONED.say(world.settings.language), now, judge=HOST)
        expires_at = desire.expires_at + _POSTPONED_BY
        world.store.desires.save(waiting.replace(expires_at=expires_at), cause)
    return stop(run, world)


def call_off(task: Task, world: World) -> Task:
    """Dismisses a task, with any desire that would take up the same work again."""
    if task.state not in UNFINISHED:
        return task
    store = world.store
    cause = Cause("cancel", _CALLED_OFF.say(world.settings.language), world.now(), judge=HOST)
    for desire in store.desires.live():
        if (doing := eligibility.task_doing(desire, world)) and doing.id == task.id:
            store.desires.save(desires.step(desire, "abandon"), cause)
    return tasks.end(task, TaskState.DISMISSED, cause, world)
