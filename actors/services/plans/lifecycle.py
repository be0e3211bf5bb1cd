"""Creates plans, executes their steps and ends them."""

from datetime import timedelta

from actors.runtime.world import World
from actors.services.mind.writer import MindWriter
from actors.services.runs import eligibility
from config.language import Phrase
from kind.errors import Conflict, Invalid
from kind.mind import concerns, desires, plans
from kind.mind.concerns import ConcernKind, ConcernMove
from kind.mind.desires import DesireKind, DesireMove
from kind.mind.history import Cause
from kind.mind.plans import ABANDONED, DONE, RUNNING, Plan, PlanDraft, PlanStep, StepState
from kind.mind.requests import OwnerRequest
from kind.mind.text.words import fold
from kind.records import Basis

_STRENGTH = 70
_LATELY = 50
# Extra time, so that a run which starts at the end of its window can finish.
_TIME_TO_RUN = timedelta(hours=1)

_GONE = Phrase("它依据的内容已经不在了", "What it rested on is gone")
_STRANDED = Phrase("它前面的一步放弃了", "A step that it depends on was abandoned")
_UNANSWERED = Phrase("到期时对方还没有做", "The owner had not done it when its window closed")
_ENDED = {
    DONE: Phrase("{id} 完成了", "{id} is completed"),
    ABANDONED: Phrase("{id} 没有完成就结束了", "{id} ended without being completed"),
}
_OUTCOMES = {
    "completed": Phrase("每一步都完成了", "Every step is done"),
    "abandoned": Phrase("有的步骤没有完成", "Some of its steps were not done"),
}


def make(draft: PlanDraft, writer: MindWriter, world: World) -> Plan:
    """Creates a plan. A repeat returns the first one, even if that has ended since."""
    store, evidence = world.store.plans, writer.evidence(draft.evidence_ids)
    active = store.plans.active()
    lately = (each for each in store.plans.latest(_LATELY) if not each.needs_review)
    for plan in (*active, *(p for p in lately if set(draft.evidence_ids) <= set(p.evidence_ids))):
        if fold(plan.title) == fold(draft.title):
            if [s.content for s in store.steps.of(plan.id)] != [s.content for s in draft.steps]:
                raise Conflict(
                    f"conflict: {plan.id} has that title, and other steps",
                    zh=f"计划 {plan.id} 已经用了这个标题，步骤却不一样",
                )
            return plan
    if len(active) >= (limit := world.settings.plans.max_active):
        raise Invalid(
            f"{limit} plans are active already (plans.max_active): abandon one first",
            zh=f"已经有 {limit} 个计划在进行（plans.max_active），请先放弃一个",
        )
    plans.verify_ahead(draft, world.now())
    cause = writer.cause("create", draft.reason, evidence)
    plan = Plan(id=store.plans.new_id(), title=draft.title, created_at=world.now())
    plan = store.plans.save(plan, cause)
    for number, step in enumerate(draft.steps, 1):
        made = PlanStep(id=store.steps.new_id(), plan_id=plan.id, number=number, **dict(step))
        store.steps.save(made, cause)
    return plan


def abandon(plan: Plan, cause: Cause, world: World) -> Plan:
    if plan.state == "completed":
        raise Invalid("cannot abandon a plan that is completed", zh="这个计划已经完成了，不能放弃")
    if plan.state == "abandoned":
        return plan
    for step in world.store.plans.steps.of(plan.id):
        if step.state in plans.LIVE:
            drop(step, cause, world)
    return world.store.plans.plans.save(plan.replace(state="abandoned"), cause)


def drop(step: PlanStep, cause: Cause, world: World) -> None:
    """Abandons a step, with the desire or request that it made."""
    store = world.store
    concern = store.concerns.find(step.concern_id or "")
    if concern and concern.state in concerns.OPEN:
        store.concerns.save(concern.replace(state=concerns.ARCHIVED), cause)
    for desire in store.desires.live():
        if desire.id == step.desire_id or step.concern_id in desire.concern_ids:
            store.desires.save(desires.step(desire, "abandon"), cause)
    store.plans.steps.save(step.replace(state=ABANDONED), cause)


def execute(step: PlanStep, plan: Plan, reason: str, writer: MindWriter, world: World) -> None:
    grounds = tuple(source.id for source in world.store.sources.current(step.evidence_ids))
    closes_at = step.closes_at
    if not grounds or closes_at is None:
        raise Invalid(_GONE.en, zh=_GONE.zh)
    if step.kind == "owner":
        request = OwnerRequest(
            kind="plan", action=step.content, reason=plan.title, completion=step.completion
        )
        concern = ConcernMove(
            action="create",
            key=step.id,
            kind=ConcernKind.SHARED_PLAN,
            content=step.content,
            topic=plan.title,
            intensity=_STRENGTH,
            basis=Basis.INTERNAL_THOUGHT,
            confidence=1,
            due_at=world.now(),  # Kin asks when it falls due
            owner_request=request,
            evidence_ids=grounds,
            reason=reason,
        )
        step = step.replace(concern_id=writer.concern(concern).id)
    else:
        runs = step.kind != "contact"
        desire = DesireMove(
            action="create",
            kind=DesireKind(step.kind),
            content=step.content,
            topic=plan.title,
            strength=_STRENGTH,
            completion=step.completion,
            exploration_target=eligibility.open_target(world) if step.kind == "explore" else None,
            expires_at=closes_at + _TIME_TO_RUN if runs else closes_at,
            evidence_ids=grounds,
            reason=reason,
        )
        step = step.replace(desire_id=writer.desire(desire).id)
    world.store.plans.steps.save(step.replace(state=RUNNING), writer.cause("execute", reason, ()))


def settle(plan: Plan, world: World) -> list[PlanStep]:
    """Updates a plan from its steps' desires and requests, and returns the steps."""
    store, language, now = world.store.plans, world.settings.language, world.now()
    steps = store.steps.of(plan.id)
    for step in steps:
        if step.state is RUNNING:
            state, reason = _progress(step, world)
            if state is DONE:
                store.steps.save(step.replace(state=DONE), Cause("complete", reason, now))
            elif state is ABANDONED:
                drop(step, Cause("abandon", reason, now), world)
    while True:
        steps = store.steps.of(plan.id)
        stranded = next((each for each in steps if plans.is_stranded(each, steps)), None)
        if stranded is None:
            break
        drop(stranded, Cause("abandon", _STRANDED.say(language), now), world)
    if (state_now := plans.outcome(steps)) != "active":
        cause = Cause("end", _OUTCOMES[state_now].say(language), now)
        store.plans.save(plan.replace(state=state_now), cause)
    return steps


def _progress(step: PlanStep, world: World) -> tuple[StepState, str]:
    """Returns a step's state and why, by id only: the other entry's text may cite other sources."""
    store, language = world.store, world.settings.language
    if desire := store.desires.find(step.desire_id or ""):
        state = plans.after_desire(desire)
    elif concern := store.concerns.find(step.concern_id or ""):
        state = plans.after_request(concern)
        if state is RUNNING and step.closes_at and step.closes_at <= world.now():
            return ABANDONED, _UNANSWERED.say(language)
    else:
        return ABANDONED, _GONE.say(language)
    said = _ENDED.get(state)
    return state, said.say(language, id=step.desire_id or step.concern_id) if said else ""
