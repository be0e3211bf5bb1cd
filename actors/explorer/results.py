"""Stores a run's result and updates the desire or task behind it, in one commit."""

from collections.abc import Collection, Sequence

from actors.explorer import outcomes
from actors.runtime.payloads import Appraise, Inspect, Tick
from actors.runtime.world import World
from actors.services import stored_reasons
from actors.services.runs import stopping
from actors.services.sharing import results
from actors.services.tasks import evidence, tasks
from actors.services.works import run_folders
from config.language import Phrase
from kind.executors.contract import Found, Result
from kind.mind import desires, explorations
from kind.mind.desires import IN_PROGRESS, DesireAction
from kind.mind.explorations import FINDING, MAX_FAULTS, Exploration, Finding, NextStep
from kind.mind.history import Cause
from kind.mind.sources import Role
from kind.mind.tasks import Status, StepKind, Task
from kind.mind.text import answers
from kind.mind.text.words import fold

STEP = "executor"  # the step name under which a task's attempts are reported
_REPORT = "findings.md"

_ENDINGS = {
    "finished": Phrase("做完了", "It has finished"),
    "deadline": Phrase("到了时限", "Its time ran out"),
    "preempted": Phrase("让位给更要紧的事", "It gave way to something more pressing"),
    "cancelled": Phrase("被叫停了", "It was called off"),
    "stopping": Phrase("Kin 停止了运行", "Kin was shut down"),
    "partial": Phrase("中断了：{error}", "It broke off: {error}"),
    "failed": Phrase("没有做成：{error}", "It failed: {error}"),
    "crashed": Phrase("Kin 在中途意外退出", "Kin ended unexpectedly in the middle of it"),
}
_GAVE_UP = Phrase(
    "「{title}」我试了 {times} 次都没做成。原因可以用 `kin explorations` 查看。",
    "I tried {times} times and could not do this: {title}. `kin explorations` shows why.",
)
_MOVES: dict[NextStep, DesireAction] = {
    "done": "complete",
    "resume": "resume",
    "give_up": "abandon",
}


def end(run: Exploration, result: Result, opened: Collection[str], world: World) -> None:
    runs, now = world.store.explorations.runs, world.now()
    world.enqueue(Tick())  # so that the next run can start
    current = runs.find(run.id)
    if current is None:
        return
    if current.needs_review:
        result, run = Result(), run.replace(error=None, halt="cancelled")
        if run.task_id:  # it may only have lost some of the talk, so the task gets another run
            run = run.replace(state="partial", halt="preempted", fault=False)
    ending = run.halt if run.state == "partial" and run.halt else run.state
    language = world.settings.language
    cause = run.error and (stored_reasons.plain(run.error, language) or run.error)
    reason = _ENDINGS[ending].say(language, error=cause)
    outcome = run.non_null("state", "halt", "fault", "error")
    outcome |= result.non_null("open_questions", "unknown")
    run = runs.save(current.replace(ended_at=now, **outcome), Cause(run.state, reason, now))
    distinct = {fold(each.text): each for each in result.findings}.values()
    findings = [_store(each, run, opened, world) for each in distinct]
    if run.task_id:
        tried = runs.for_task(run.task_id, run.task_version)
    else:
        tried = runs.for_desire(run.desire_id or "")
    next_step = explorations.next_step(run, tried[:-1])
    if run.task_id:
        _settle_task(run, findings, next_step, world)
    elif run.kind == "create" and next_step == "done":  # the inspection settles its desire
        world.enqueue(Inspect(exploration_id=run.id, folder=run.id))
    else:
        _settle_desire(run, next_step, world)
        if run.kind == "explore" and (findings or next_step == "done"):
            if findings:
                world.enqueue(Appraise(source_ids=tuple(each.source_id for each in findings)))
            results.result_ready(run, world)


def _store(found: Found, run: Exploration, opened: Collection[str], world: World) -> Finding:
    ledger = world.store.explorations.findings
    key = ledger.new_id()
    source = evidence.record(f"{FINDING}{key}", Role.DOCUMENT, found.text, world)
    finding = Finding(
        id=key,
        exploration_id=run.id,
        source_id=source.id,
        text=found.text,
        sources=found.sources,
        unverified=tuple(each for each in found.sources if each not in opened),
    )
    return ledger.save(finding, Cause("create", "", world.now(), [source], run.executor))


def _settle_desire(run: Exploration, next_step: NextStep, world: World) -> None:
    ledger, now = world.store.desires, world.now()
    desire = ledger.find(run.desire_id or "")
    if desire is None or desire.state is not IN_PROGRESS:
        return
    if next_step == "retry":
        seconds = int(explorations.DESIRE_RETRY.total_seconds())
        ledger.save(desires.wait(desire, "time", seconds, now), Cause("wait", run.reason, now))
    else:
        action = _MOVES[next_step]
        ledger.save(desires.step(desire, action), Cause(action, run.reason, now))


def _settle_task(
    run: Exploration, findings: Sequence[Finding], next_step: NextStep, world: World
) -> None:
    task = world.store.tasks.find(run.task_id or "")
    if task is None:
        return
    status = Status.SUCCEEDED if next_step == "done" else Status.FAILED
    task = tasks.report(
        task,
        f"{run.id}:end",
        StepKind.ATTEMPT,
        run.reason,
        world,
        status=None if run.halt == "cancelled" else status,
        name=STEP,
        version=run.task_version,
    )
    is_open = tasks.is_open_at(task, run.task_version)
    if next_step == "done":
        _hand_over(task if is_open else None, run, findings, world)
    elif next_step == "give_up" and is_open and run.halt == "cancelled":
        stopping.call_off(task, world)
    elif next_step == "give_up" and is_open:
        said = _GAVE_UP.say(world.settings.language, title=task.title, times=MAX_FAULTS)
        outcomes.fail(task, [said], (), world)


def _hand_over(
    task: Task | None, run: Exploration, findings: Sequence[Finding], world: World
) -> None:
    """Sends a lookup's answer, or has the files inspected. `task` is None if it has moved on."""
    folder = run_folders.workdir(run.id, world.home)
    made_files = any(folder.glob("[!.]*"))
    if run.kind == "explore":
        results.result_ready(run, world)
        if not made_files and answers.fits_in_chat(findings):
            if task:
                outcomes.answer(task, run, world)
            return
    if findings and not made_files and folder.is_dir():
        report = answers.markdown(run, findings, world.settings.language)
        (folder / _REPORT).write_text(report, encoding="utf-8")
    world.enqueue(Inspect(exploration_id=run.id, folder=run.id))
