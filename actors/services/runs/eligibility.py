"""Chooses an executor, decides what may run now, and explains why the rest waits."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from actors.runtime.token_meter import budget_is_spent
from actors.runtime.world import World
from actors.services import stored_reasons
from actors.services.executors import agents, builtin
from actors.services.mind import snapshot
from config.dimensions import Dimension
from config.explore import ExecutorName
from config.language import Phrase
from config.models import ModelRole
from kind import job_names
from kind.executors.command import Command
from kind.executors.contract import Executor
from kind.mind import explorations, tasks
from kind.mind.affect import scores
from kind.mind.contact.contact_reasons import Reason
from kind.mind.contact.habits import NONE, HabitName
from kind.mind.desires import Desire, DesireKind, ExplorationTarget
from kind.mind.explorations import Exploration, RunKind
from kind.mind.tasks import Task, TaskState

_EXECUTORS: dict[ExecutorName, Callable[[World], Executor]] = {
    "builtin": builtin.builtin,
    "codex": agents.codex,
    "kimi": agents.kimi,
    "command": lambda world: Command(world.settings.explore, world.home.path, world.environ),
}
_ABILITIES: dict[str, tuple[RunKind, ExplorationTarget]] = {
    "search_web": ("explore", "knowledge"),
    "make_file": ("create", "knowledge"),
    "read_computer": ("explore", "computer"),
}
_MODEL_BLOCKS = {
    "model_paused": "the explore model is paused",
    "budget_spent": "today's token budget is spent",
}
_SAME_REQUEST = timedelta(hours=1)  # between a task and a desire that arose from one message
_LACKS = Phrase("{name}：{cause}", "{name} ({cause})")
_TEXTS = {
    "no_executor": Phrase(
        "「{topic}」还做不了：没有设置好能做它的工具", "{topic} waits: nothing is set up to do it"
    ),
    "yields_to_task": Phrase("「{topic}」等你的任务结束", "{topic} waits for your task to end"),
    "rests": Phrase("「{topic}」等你回来再说", "{topic} rests until you write"),
    "budget_spent": Phrase("「{topic}」等明天的 token 额度", "{topic} waits for tomorrow's tokens"),
    "model_paused": Phrase(
        "「{topic}」等模型恢复，见 `kin status`",
        "{topic} waits for the paused model: see `kin status`",
    ),
    "weekly_limit": Phrase(
        "「{topic}」要等一等：你说过每周最多探索 {detail} 次",
        "{topic} waits: you asked for at most {detail} explorations a week",
    ),
    "low_curiosity": Phrase(
        "想着手「{topic}」，但好奇心还不到 {detail:g}",
        "Kin would take up {topic}, but curiosity is below {detail:g}",
    ),
    "awaits_turn": Phrase("「{topic}」等 Kin 决定着手", "{topic} waits for Kin to take it up"),
    "running": Phrase("Kin 正在做：{topic}", "Kin is working on: {topic}"),
}


class Choice(NamedTuple):
    name: ExecutorName
    executor: Executor
    kind: RunKind
    target: ExplorationTarget


def for_desire(desire: Desire, world: World) -> Choice | Reason:
    """Returns the executor that may run a ready desire now, or the reason why none may."""
    kind: RunKind = "create" if desire.kind is DesireKind.CREATE else "explore"
    choice = _first_available(kind, desire.exploration_target or "knowledge", world)
    if isinstance(choice, str):
        return _no_executor(desire, choice, world)
    if world.store.tasks.lock_held() or task_doing(desire, world):
        return _reason("yields_to_task", desire, world)
    if snapshot.is_resting(world):
        return _reason("rests", desire, world)
    return _model_wait(desire, world) or _weekly_wait(desire, world) or choice


def for_task(task: Task, world: World) -> Choice | Reason:
    """Returns the executor that may run a task now, or the reason why none may.

    A lookup never falls back to a creation, which has no web and would invent its answer.
    """
    choice = _first_available(*tasks.run_for(task.kind), world)
    if isinstance(choice, str):
        return _no_executor(task, choice, world)
    return _model_wait(task, world) or choice


def abilities(world: World) -> dict[str, str | bool]:
    """Returns what Kin can do just now: True for each ability, or a short cause if it cannot."""
    blocked = _MODEL_BLOCKS.get(model_block(world) or "")
    return {name: _lack(*run, world) or blocked or True for name, run in _ABILITIES.items()}


def obstacle(task_kind: str | None, world: World) -> str | None:
    """Returns why a task of this kind could not start now, or None."""
    return _lack(*tasks.run_for(task_kind), world) or _MODEL_BLOCKS.get(model_block(world) or "")


def can_explore(world: World) -> bool:
    return open_target(world) is not None


def open_target(world: World) -> ExplorationTarget | None:
    """Returns where an exploration can look just now, the web before the computer."""
    targets: tuple[ExplorationTarget, ...] = ("knowledge", "computer")
    return next((each for each in targets if not _lack("explore", each, world)), None)


def task_doing(desire: Desire, world: World) -> Task | None:
    """Returns the task that does a desire's work, if a reply and an appraisal both took it up."""
    for task in filter(None, map(world.store.tasks.find, map(tasks.id_for, desire.evidence_ids))):
        given_up = task.state in (TaskState.FAILED, TaskState.DISMISSED)
        together = abs(desire.created_at - task.opened_at) <= _SAME_REQUEST
        if together and not given_up and tasks.run_for(task.kind)[0] == desire.kind:
            return task
    return None


def ready(world: World) -> list[Desire]:
    """Returns the ready desires to explore or create, strongest first."""
    now = world.now()
    live = (each for each in world.store.desires.live() if each.kind is not DesireKind.CONTACT)
    return sorted((each for each in live if each.is_ready(now)), key=lambda each: -each.strength)


def runnable(world: World) -> list[Desire]:
    return [each for each in ready(world) if isinstance(for_desire(each, world), Choice)]


def due_tasks(world: World) -> list[Task]:
    """Returns the due tasks assigned in Kin's own conversation. A host runs its own tasks."""
    return [
        task
        for task in world.store.tasks.holding_lock()
        if task.state is TaskState.OPEN
        and tasks.is_kins_own(task)
        and explorations.task_is_due(runs_of(task, world), world.now())
    ]


def runs_of(task: Task, world: World) -> list[Exploration]:
    """Returns the runs for a task's current version, less those whose input was withdrawn."""
    runs = world.store.explorations.runs.for_task(task.id, task.version)
    return [run for run in runs if not run.needs_review]


def model_block(world: World) -> str | None:
    if ModelRole.EXPLORE in world.store.singletons.model_pauses.get().causes:
        return "model_paused"
    return "budget_spent" if budget_is_spent(world.store, world.settings, world.now()) else None


def by_rules(world: World) -> bool:
    return world.endpoint(ModelRole.APPRAISE) is None


def is_curious(world: World) -> bool:
    now, settings = world.now(), world.settings
    curve = snapshot.curves(world)[Dimension.CURIOSITY]
    return scores.reaches(curve.value(now), settings.appraisal.threshold)


def reasons(world: World) -> Iterator[Reason]:
    """Yields what is running, and what each ready desire and due task is waiting for."""
    for run in world.store.explorations.runs.running():
        text = _TEXTS["running"].say(world.settings.language, topic=run.question)
        yield Reason(code="running", text=text, about=run.desire_id or run.task_id)
    for task in due_tasks(world):
        if isinstance(wait := for_task(task, world), Reason):
            yield wait
    for desire in ready(world):
        if isinstance(wait := for_desire(desire, world), Reason):
            yield wait
        elif by_rules(world) and not is_curious(world):
            yield _reason("low_curiosity", desire, world, world.settings.appraisal.threshold)
        else:
            yield _reason("awaits_turn", desire, world)


def _first_available(kind: RunKind, target: ExplorationTarget, world: World) -> Choice | str:
    """Returns the first available executor, or a description of what each one lacks."""
    lacks, language = [], world.settings.language
    for name in world.settings.explore.executors:
        executor = _EXECUTORS[name](world)
        missing = executor.missing(kind, target)
        if missing is None:
            return Choice(name, executor, kind, target)
        cause = stored_reasons.reason(missing, language)
        lacks.append(_LACKS.say(language, name=job_names.executor(name, language), cause=cause))
    return Phrase("；", "; ").say(language).join(lacks) or "explore.executors = []"


def _lack(kind: RunKind, target: ExplorationTarget, world: World) -> str | None:
    """Returns None if an executor is available, or else the one lack that is worth telling."""
    explore, first = world.settings.explore, None
    for name in explore.executors:
        if name == "command" and not explore.command:
            continue  # it is listed by default, and few owners mean to set one
        missing = _EXECUTORS[name](world).missing(kind, target)
        if missing is None:
            return None
        first = first or missing
    return first or "no executor is set in explore.executors"


def _model_wait(request: Desire | Task, world: World) -> Reason | None:
    block = model_block(world)
    return _reason(block, request, world) if block else None


def _weekly_wait(desire: Desire, world: World) -> Reason | None:
    """Returns a reason to wait if the weekly limit is reached. A resumed question counts once."""
    limit = snapshot.active_habits(world).get(HabitName.EXPLORE_PER_WEEK, NONE)
    if limit == NONE or desire.kind is not DesireKind.EXPLORE:
        return None
    week = world.store.explorations.runs.since(world.now() - explorations.WEEK)
    others = (run for run in week if run.kind == "explore" and run.desire_id != desire.id)
    starts, most = sorted({run.desire_id: run.started_at for run in others}.values()), int(limit)
    if len(starts) < most:
        return None
    until = starts[-most] + explorations.WEEK if most else None
    return _reason("weekly_limit", desire, world, most, until)


def _no_executor(request: Desire | Task, lacks: str, world: World) -> Reason:
    return _reason("no_executor", request, world).replace(detail=lacks)


def _reason(
    code: str,
    request: Desire | Task,
    world: World,
    detail: object = None,
    until: datetime | None = None,
) -> Reason:
    topic = request.topic if isinstance(request, Desire) else request.title
    text = _TEXTS[code].say(world.settings.language, topic=topic, detail=detail)
    return Reason(code=code, text=text, about=request.id, until=until)
