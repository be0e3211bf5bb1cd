"""Executes one run from start to result. No transaction is open while the executor works."""

import logging
import time
from datetime import timedelta

from actors.explorer import context, results
from actors.runtime.payloads import StartRun
from actors.runtime.world import World
from actors.services.runs import eligibility
from actors.services.runs.eligibility import Choice
from actors.services.tasks import tasks
from actors.services.works import run_folders
from config.language import Phrase
from kind import job_names
from kind.errors import KinError
from kind.executors.contract import Result, Run, RunFailed
from kind.jobs import Job
from kind.judge.errors import ModelError, ModelPaused
from kind.mind import desires
from kind.mind.desires import IN_PROGRESS
from kind.mind.explorations import Exploration, Halt
from kind.mind.history import Cause
from kind.mind.tasks import Status, StepKind, Task, TaskState

log = logging.getLogger(__name__)

_MAX_ITEMS = 100
_BEGUN = Phrase("交给「{executor}」去做", "Handed to the {executor} executor")


def start_run(payload: StartRun, job: Job, world: World) -> None:
    _close_abandoned(world)
    task = world.store.tasks.find(payload.task_id or "")
    shown = context.background(task, world) if task else context.NO_BACKGROUND
    with world.store.write():
        begun = _begin(payload, shown, world)
        if begun is None:
            world.store.jobs.finish(job)
            return
    record, choice, told = begun
    watch, opened = _Watch(record, job, world), set[str]()
    try:
        run = Run(
            id=record.id,
            kind=choice.kind,
            target=choice.target,
            question=record.question,
            context=told,
            workdir=run_folders.create(record.id, world.home),
            halt=watch.halt,
            opened=opened.add,
            keep=lambda result: run_folders.save_result(record.id, _bounded(result), world.home),
        )
        result, error = _bounded(choice.executor.run(run)), None
    except Exception as raised:
        result, error = Result(), raised
    if world.stopping.is_set():  # a model client stops by itself, without calling `halt`
        watch.halt()
    if result == Result():
        result = run_folders.load_result(record.id, world.home)
    with world.store.write():
        world.store.jobs.drop(job)
        if job.id in world.store.jobs.invalidated:  # its input was forgotten or corrected
            run_folders.remove(record.id, world.home)
            halt = "cancelled" if watch.halt() == "cancelled" else "preempted"
            record, result = record.replace(state="partial", halt=halt), Result()
        else:
            record = _with_outcome(record, result, watch.halted, error, world)
        results.end(record, result, opened, world)
    run_folders.delete_result(record.id, world.home)


class _Watch:
    """Decides when a run must stop, and remembers the first cause."""

    def __init__(self, run: Exploration, job: Job, world: World) -> None:
        self._run, self._job, self._world = run, job, world
        self._span = timedelta(minutes=world.settings.explore.minutes)
        self._deadline = time.monotonic() + self._span.total_seconds()
        self.halted: Halt | None = None

    def halt(self) -> Halt | None:
        self.halted = self.halted or self._cause()
        return self.halted

    def _cause(self) -> Halt | None:
        world, store = self._world, self._world.store
        if world.stopping.is_set():
            return "stopping"
        run = store.explorations.runs.find(self._run.id)
        if run is None or run.halt or run.needs_review:
            return "cancelled"
        if run.task_id:
            task = store.tasks.find(run.task_id)
            if task is None or task.state is not TaskState.OPEN:
                return "cancelled"
            superseded = task.version != run.task_version
        else:
            desire = store.desires.find(run.desire_id or "")
            if desire is None or desire.state is not IN_PROGRESS:
                return "cancelled"
            superseded = store.tasks.lock_held()
        if superseded or self._job.id in store.jobs.invalidated:
            return "preempted"
        # Check both: the timer stops while a laptop sleeps, and the clock may be set back.
        late = time.monotonic() >= self._deadline or world.now() - run.started_at >= self._span
        return "deadline" if late else None


def _close_abandoned(world: World) -> None:
    """Ends runs left open by a crash. There is only one explorer, so none can still be live."""
    for run in world.store.explorations.runs.running():
        saved = Result() if run.needs_review else run_folders.load_result(run.id, world.home)
        with world.store.write():
            results.end(run.replace(state="crashed", fault=True), saved, set(), world)
        run_folders.delete_result(run.id, world.home)


def _begin(
    payload: StartRun, shown: context.Background, world: World
) -> tuple[Exploration, Choice, str] | None:
    """Starts a run if it is still eligible, since the job may have waited in the queue."""
    store = world.store
    task = next((each for each in eligibility.due_tasks(world) if each.id == payload.task_id), None)
    desire = next((each for each in eligibility.ready(world) if each.id == payload.desire_id), None)
    if (request := task or desire) is None:
        return None
    if isinstance(request, Task):
        choice = eligibility.for_task(request, world)
    else:
        choice = eligibility.for_desire(request, world)
    if not isinstance(choice, Choice):
        return None
    run = Exploration(
        id=store.explorations.runs.new_id(),
        kind=choice.kind,
        question=request.title if isinstance(request, Task) else request.content,
        state="running",
        desire_id=payload.desire_id,
        task_id=payload.task_id,
        task_version=task.version if task else None,
        executor=choice.name,
        started_at=world.now(),
    )
    language = world.settings.language
    reason = _BEGUN.say(language, executor=job_names.executor(choice.name, language))
    # It cites all that it is shown, so that forgetting any of it reaches what the run makes.
    evidence = world.store.sources.current([*request.evidence_ids, *shown.source_ids])
    run = store.explorations.runs.save(run, Cause("start", reason, world.now(), evidence))
    if isinstance(request, Task):
        step = f"{run.id}:start"
        tasks.report(
            request, step, StepKind.ATTEMPT, reason, world, status=Status.RUNNING, name=results.STEP
        )
    else:
        store.desires.save(desires.step(request, "start"), Cause("start", reason, world.now()))
    return run, choice, context.render(request, shown, world)


def _bounded(result: Result) -> Result:
    lists = (result.findings, result.open_questions, result.unknown)
    if max(map(len, (*lists, *(each.sources for each in result.findings)))) > _MAX_ITEMS:
        raise RunFailed(f"a list in its result is longer than the limit of {_MAX_ITEMS}")
    return result


def _with_outcome(
    run: Exploration, result: Result, halt: Halt | None, error: Exception | None, world: World
) -> Exploration:
    if halt:
        made = run.kind == "create" and any(run_folders.workdir(run.id, world.home).glob("*"))
        no_progress = halt == "deadline" and not (result.findings or made)
        return run.replace(state="partial", halt=halt, fault=no_progress)
    if error is None:
        return run.replace(state="finished")
    expected = isinstance(error, RunFailed | ModelError | ModelPaused | KinError)
    if not expected:
        log.warning("the %s executor broke in %s", run.executor, run.id, exc_info=error)
    run = run.replace(error=str(error) if expected else repr(error)[:300])
    if eligibility.model_block(world):  # not the run's fault: it waits for the model
        return run.replace(state="partial")
    return run.replace(state="failed", fault=True)
