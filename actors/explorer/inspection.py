"""Inspects a creation: checks its files, has the judge review it, and settles its request."""

from dataclasses import replace

from actors.explorer import outcomes
from actors.runtime.payloads import Inspect
from actors.runtime.world import World
from actors.services.tasks import evidence, tasks
from actors.services.works import deliveries, storage
from config.language import Phrase
from config.models import ModelRole
from kind import work_files
from kind.errors import Invalid
from kind.jobs import Job
from kind.judge import inspection
from kind.judge.errors import ModelError, ModelUnavailable
from kind.judge.inspection import Case, Verdict
from kind.judge.rules import RulesJudge
from kind.mind import desires
from kind.mind.explorations import Exploration
from kind.mind.history import DAEMON, Cause
from kind.mind.sources import Role
from kind.mind.tasks import Status, StepKind, Task
from kind.mind.text import answers
from kind.mind.works import Work

_REFUSED = Phrase("文件没有通过检查：{cause}", "Its files failed the check: {cause}")
_MADE = Phrase("作品 {id} 做好了", "The work {id} was made")
_NOT_MADE = Phrase("{id} 没有做出完整的作品", "{id} made nothing complete")
_HERE = Phrase("做好了，给你", "It is done. Here you are")
_SORRY = Phrase("你交代的事没有做成。{reason}", "What you asked for is not done. {reason}")


def inspect(payload: Inspect, job: Job, world: World) -> None:
    store, language = world.store, world.settings.language
    if (creation := _valid_creation(payload, world)) is None:
        world.finish(job)
        return
    not_made = _NOT_MADE.say(language, id=creation.id)
    try:
        file = work_files.pack(work_files.gather(world.home.runs / payload.folder), creation.id)
        fingerprint = work_files.fingerprint(file)
    except Invalid as error:
        verdict = Verdict(complete=False, reason=_REFUSED.say(language, cause=error.say(language)))
        with world.finishing(job):
            if _valid_creation(payload, world):
                _conclude(creation, None, _cause(creation, not_made, verdict, world), world)
        return
    verdict, judge = _review(creation, file, world)
    with world.finishing(job):
        if not _valid_creation(payload, world):
            return
        plan = store.plans.of_desire(creation.desire_id or "")
        work = storage.new(store.works.made.new_id(), creation.question, file, fingerprint, world)
        work = work.replace(
            complete=verdict.complete,
            exploration_id=creation.id,
            desire_id=creation.desire_id,
            plan_id=plan.id if plan else None,
            task_id=creation.task_id,
        )
        summary = _MADE.say(language, id=work.id) if work.complete else not_made
        cause = _cause(creation, summary, verdict, world, judge)
        work = storage.save(work, file, fingerprint, cause, world)
        _conclude(creation, work if work.complete else None, cause, world)


def _valid_creation(payload: Inspect, world: World) -> Exploration | None:
    creation = world.store.explorations.runs.find(payload.exploration_id)
    return None if creation is None or creation.needs_review else creation


def _review(creation: Exploration, file: work_files.File, world: World) -> tuple[Verdict, str]:
    store, language = world.store, world.settings.language
    desire = store.desires.find(creation.desire_id or "")
    findings = [finding.text for finding in store.explorations.findings.of(creation.id)]
    case = Case(creation, desire.completion if desire else None, findings, file)
    # The owner is waiting for a task's file, so neither the budget nor a bad answer holds it up.
    client = world.model(ModelRole.EXPLORE, budgeted=not creation.task_id)
    if client and creation.kind == "create":
        try:
            return inspection.by_model(client, case, language), client.endpoint.author
        except ModelError as error:
            if isinstance(error, ModelUnavailable) or not creation.task_id:
                raise
    return inspection.by_rules(case, language), RulesJudge.name


def _cause(
    creation: Exploration, summary: str, verdict: Verdict, world: World, judge: str = DAEMON
) -> Cause:
    receipt = evidence.record(f"work:{creation.id}", Role.RECEIPT, summary, world)
    grounds = world.store.sources.named(creation.evidence_ids)
    return Cause("make", verdict.reason, world.now(), [receipt, *grounds], judge)


def _conclude(creation: Exploration, work: Work | None, cause: Cause, world: World) -> None:
    """Ends the desire or reports to the task. `work` is None unless it is complete."""
    store = world.store
    desire = store.desires.find(creation.desire_id or "")
    if desire and desire.state in desires.LIVE:
        action: desires.DesireAction = "complete" if work else "abandon"
        store.desires.save(desires.step(desire, action), replace(cause, action=action))
    if task := store.tasks.find(creation.task_id or ""):
        _report(task, creation, work, cause, world)
    elif work:
        deliveries.offer(work, cause.evidence, world)


def _report(
    task: Task, creation: Exploration, work: Work | None, cause: Cause, world: World
) -> None:
    language, summary = world.settings.language, cause.evidence[0].text
    status = Status.SUCCEEDED if work else Status.FAILED
    step, version = f"{creation.id}:made", creation.task_version
    tasks.report(task, step, StepKind.TOOL_RESULT, summary, world, status=status, version=version)
    if not tasks.is_open_at(task, version):
        return  # the task was cancelled or revised meanwhile
    if work:
        asked = outcomes.request_of(task, world)
        deliveries.send_requested(work, _words(creation, world), asked, world)
    else:
        outcomes.fail(task, [_SORRY.say(language, reason=cause.reason)], cause.evidence, world)


def _words(creation: Exploration, world: World) -> list[str]:
    """Returns what is said with a task's file: a lookup's findings, or what was left undone."""
    language, findings = world.settings.language, world.store.explorations.findings.of(creation.id)
    if creation.kind == "explore" and findings:
        return answers.bubbles(creation, findings, language)
    return [_HERE.say(language), *answers.gaps(creation, language)]
