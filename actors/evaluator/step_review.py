"""Reviews a plan step. The verdict commits with the end of the job, so it is asked for once."""

from actors.runtime.payloads import ReviewStep, Tick
from actors.runtime.world import World
from actors.services import stored_reasons
from actors.services.mind import snapshot
from actors.services.mind.situation import build_situation
from actors.services.mind.writer import MindWriter
from actors.services.plans import lifecycle
from actors.services.tasks.evidence import record
from config.dimensions import Dimension
from config.language import Phrase
from config.models import ModelRole
from kind.errors import KinError
from kind.jobs import Job
from kind.judge import planning
from kind.judge.client import ModelClient
from kind.judge.errors import ModelError, ModelPaused, ModelUnavailable
from kind.judge.rules import RulesJudge
from kind.mind import plans
from kind.mind.affect.scores import Motivation
from kind.mind.plans import Plan, PlanStep, ReviewReason, Verdict
from kind.mind.sources import Role

_PAST_THRESHOLD = 15

_DUE = Phrase("这一步到时候了", "Its time has come")
_MISSED = Phrase("错过了时间，不再补做", "Its window was missed, and it is not made up for")
_TOO_MANY_WAITS = Phrase("推迟的次数太多了", "It has been put off too often")
_NO_VERDICT = Phrase("模型没有给出结论：{cause}", "The model gave no verdict: {cause}")


def schedule(world: World) -> None:
    for plan in world.store.plans.plans.active():
        steps = lifecycle.settle(plan, world)
        for step in steps:
            if plans.review_reason(step, steps, world.now()) and not snapshot.is_resting(world):
                world.enqueue_once(ReviewStep(step_id=step.id))


def review_step(payload: ReviewStep, job: Job, world: World) -> None:
    client = world.model(ModelRole.APPRAISE)
    with world.store.read():
        due = _due_review(payload.step_id, world)
    if due is None:
        world.finish(job)
        return
    verdict = _ask(client, *due, world) if client else _by_rules(due[-1], world)
    with world.finishing(job):
        if (
            _due_review(payload.step_id, world) == due
        ):  # else it changed while the model was thinking
            writer = MindWriter(world, client.endpoint.author if client else RulesJudge.name)
            _act_on(verdict, *due, writer, world)
            lifecycle.settle(due[0], world)
            world.enqueue(Tick())  # so that a new desire or request is noticed at once


def _due_review(step_id: str, world: World) -> tuple[Plan, PlanStep, ReviewReason] | None:
    store = world.store.plans
    step = store.steps.find(step_id)
    plan = store.plans.find(step.plan_id) if step else None
    if step is None or plan is None or plan.needs_review or snapshot.is_resting(world):
        return None
    review_reason = plans.review_reason(step, store.steps.of(plan.id), world.now())
    return (plan, step, review_reason) if review_reason else None


def _by_rules(review_reason: ReviewReason, world: World) -> Verdict:
    if review_reason == "missed":
        return Verdict(action="abandon", reason=_MISSED.say(world.settings.language))
    return Verdict(action="execute", reason=_DUE.say(world.settings.language))


def _ask(
    client: ModelClient, plan: Plan, step: PlanStep, review_reason: ReviewReason, world: World
) -> Verdict:
    store, settings = world.store, world.settings
    evidence = store.appraisals.unfiltered(store.sources.current(plan.evidence_ids))
    situation = build_situation(world, evidence)
    shown = planning.plan_for_prompt(plan, store.plans.steps.of(plan.id), settings)
    try:
        return planning.review(client, situation, shown, step.number, review_reason)
    except (ModelUnavailable, ModelPaused):
        raise  # nothing was spent, so the job waits
    except ModelError as error:  # it may have been billed, so it counts as a wait
        reason = _NO_VERDICT.say(
            settings.language, cause=stored_reasons.failure(str(error)[:300], settings.language)
        )
        return Verdict(action="wait", reason=reason, until=world.now())


def _act_on(
    verdict: Verdict,
    plan: Plan,
    step: PlanStep,
    review_reason: ReviewReason,
    writer: MindWriter,
    world: World,
) -> None:
    settings, now, reason = world.settings, world.now(), verdict.reason
    step = plans.with_an_end(step, settings.plans.open_days, max(now, verdict.until or now))
    if verdict.action == "wait" and (waiting := plans.postponed(step, verdict, now)):
        world.store.plans.steps.save(waiting, writer.cause("wait", reason, ()))
        return
    if verdict.action == "execute" and review_reason == "due":
        try:
            with world.store.write():
                lifecycle.execute(step, plan, reason, writer, world)
                if step.kind == "contact" and world.endpoint(ModelRole.APPRAISE) is None:
                    _raise_initiative(step, reason, writer, world)
        except KinError as refusal:
            reason = refusal.say(settings.language)
        else:
            return
    elif verdict.action != "abandon":
        reason = (_MISSED if review_reason == "missed" else _TOO_MANY_WAITS).say(settings.language)
    lifecycle.drop(step, writer.cause("abandon", reason, ()), world)


def _raise_initiative(step: PlanStep, reason: str, writer: MindWriter, world: World) -> None:
    """Raises initiative past the threshold so that rules speak; a drive holds it overnight."""
    event = [record(f"due-{step.id}", Role.INTERNAL, "plan_step_due", world)]
    value = min(world.settings.appraisal.threshold + _PAST_THRESHOLD, 100)
    drive = Motivation(target=value, half_life_minutes=180)
    writer.score(Dimension.INITIATIVE, value, drive, writer.cause("move", reason, event), event)
