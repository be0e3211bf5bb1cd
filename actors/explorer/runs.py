"""One run, from its record to its result. No transaction is open while the executor works."""

import json
import logging
import time
from datetime import timedelta

from actors.explorer import eligibility, results
from actors.explorer.eligibility import Choice
from actors.runtime.payloads import StartRun
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.plans import methods
from actors.services.tasks import tasks
from actors.services.works import run_folders
from config.language import Phrase
from kind.errors import KinError
from kind.executors.contract import Result, Run, RunFailed
from kind.jobs import Job
from kind.judge import briefing
from kind.judge.client import ModelError, ModelPaused
from kind.mind import desires
from kind.mind.contact.habits import HabitName
from kind.mind.desires import IN_PROGRESS, Desire
from kind.mind.explorations import Exploration, Halt
from kind.mind.history import Cause
from kind.mind.tasks import Status, StepKind, Task, TaskState

log = logging.getLogger(__name__)

_MAX_ITEMS = 100
_EVIDENCE, _EVIDENCE_CHARS = 10, 8_000
_BEGUN = Phrase("交给 {executor} 去做", "Handed to the {executor} executor")


def start_run(payload: StartRun, job: Job, world: World) -> None:
    _close_abandoned(world)
    with world.store.write():
        begun = _begin(payload, world)
        if begun is None:
            world.store.jobs.finish(job)
            return
    record, choice, context = begun
    watch, opened = _Watch(record, job, world), set[str]()
    try:
        run = Run(
            id=record.id,
            kind=choice.kind,
            target=choice.target,
            question=record.question,
            context=context,
            workdir=run_folders.create(record.id, world.home),
            halt=watch.halt,
            opened=opened.add,
            keep=lambda result: run_folders.save_result(record.id, _bounded(result), world.home),
        )
        result, error = _bounded(choice.executor.run(run)), None
    except Exception as raised:
        result, error = Result(), raised
    if world.stopping.is_set():  # a model client sees that for itself, without asking the watch
        watch.halt()
    if result == Result():
        result = run_folders.load_result(record.id, world.home)
    with world.store.write():
        world.store.jobs.drop(job)
        if job.id in world.store.jobs.invalidated:  # it was told what no longer stands
            run_folders.remove(record.id, world.home)
            halt = "cancelled" if watch.halt() == "cancelled" else "preempted"
            record, result = record.replace(state="partial", halt=halt), Result()
        else:
            record = _after(record, result, watch.halted, error, world)
        results.end(record, result, opened, world)
    run_folders.delete_result(record.id, world.home)


class _Watch:
    """Says when a run must stop. The first cause stands."""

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
        # The timer stands still while a laptop sleeps, and the clock may be set back.
        late = time.monotonic() >= self._deadline or world.now() - run.started_at >= self._span
        return "deadline" if late else None


def _close_abandoned(world: World) -> None:
    """There is one explorer, so a run that it finds open has lost its daemon."""
    for run in world.store.explorations.runs.running():
        kept = Result() if run.needs_review else run_folders.load_result(run.id, world.home)
        with world.store.write():
            results.end(run.replace(state="crashed", fault=True), kept, set(), world)
        run_folders.delete_result(run.id, world.home)


def _begin(payload: StartRun, world: World) -> tuple[Exploration, Choice, str] | None:
    """Checks again, since the job may have waited behind another."""
    store = world.store
    task = next((each for each in eligibility.due_tasks(world) if each.id == payload.task_id), None)
    desire = next((each for each in eligibility.ready(world) if each.id == payload.desire_id), None)
    asker: Desire | Task
    if task:
        asker, choice = task, eligibility.for_task(task, world)
    elif desire:
        asker, choice = desire, eligibility.for_desire(desire, world)
    else:
        return None
    if not isinstance(choice, Choice):
        return None
    run = Exploration(
        id=store.explorations.runs.new_id(),
        kind="create" if task else choice.kind,  # a task ends in something to deliver
        question=asker.title if isinstance(asker, Task) else asker.content,
        state="running",
        desire_id=payload.desire_id,
        task_id=payload.task_id,
        task_version=task.version if task else None,
        executor=choice.name,
        started_at=world.now(),
    )
    said = _BEGUN.say(world.settings.language, executor=choice.name)
    evidence = world.store.sources.current(asker.evidence_ids)
    run = store.explorations.runs.save(run, Cause("start", said, world.now(), evidence))
    if isinstance(asker, Task):
        step = f"{run.id}:start"
        tasks.report(
            asker, step, StepKind.ATTEMPT, said, world, status=Status.RUNNING, name=results.STEP
        )
    else:
        store.desires.save(desires.step(asker, "start"), Cause("start", said, world.now()))
    return run, choice, _context(asker, world)


def _context(asker: Desire | Task, world: World) -> str:
    """One JSON object, so that whatever anyone said stays quoted."""
    settings, store = world.settings, world.store.explorations
    evidence = sorted(world.store.sources.current(asker.evidence_ids), key=lambda each: each.at)
    context: dict[str, object] = {
        "owner_language": {"zh": "Chinese", "en": "English"}[settings.language],
        "now": briefing.local(world.now(), settings),
        "arose_from": [
            briefing.quoted(each, settings, _EVIDENCE_CHARS) for each in evidence[-_EVIDENCE:]
        ],
    }
    question = asker.content if isinstance(asker, Desire) else asker.title
    context["methods"] = methods.methods_for(question, world)
    if isinstance(asker, Desire):
        earlier = [asker.exploration_id or "", *(r.id for r in store.runs.for_desire(asker.id))]
        known = (each for run_id in earlier for each in store.findings.of(run_id))
        context |= {
            "done_when": asker.completion,
            "explore_topics": snapshot.active_habits(world).get(HabitName.EXPLORE_TOPICS),
            "already_found": [each.text for each in known if not each.needs_review],
        }
    return json.dumps({key: value for key, value in context.items() if value}, ensure_ascii=False)


def _bounded(result: Result) -> Result:
    lists = (result.findings, result.open_questions, result.unknown)
    if max(map(len, (*lists, *(each.sources for each in result.findings)))) > _MAX_ITEMS:
        raise RunFailed(f"a list in its result is longer than the limit of {_MAX_ITEMS}")
    return result


def _after(
    run: Exploration, result: Result, halt: Halt | None, error: Exception | None, world: World
) -> Exploration:
    if halt:
        made = run.kind == "create" and run_folders.holds_files(run.id, world.home)
        in_vain = halt == "deadline" and not (result.findings or made)
        return run.replace(state="partial", halt=halt, fault=in_vain)
    if error is None:
        return run.replace(state="finished")
    expected = isinstance(error, RunFailed | ModelError | ModelPaused | KinError)
    if not expected:
        log.warning("the %s executor broke in %s", run.executor, run.id, exc_info=error)
    run = run.replace(error=str(error) if expected else repr(error)[:300])
    if eligibility.model_block(world):  # no fault of the run's: it waits with the model
        return run.replace(state="partial")
    return run.replace(state="failed", fault=True)
