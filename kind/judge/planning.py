"""Asks a model to make plans, and to review a step that has fallen due."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, JsonValue

from config.settings import Settings
from kind.judge import briefing
from kind.judge.client import ModelClient
from kind.judge.interface import Situation
from kind.judge.prompts import prompt
from kind.judge.short_ids import ShortIds
from kind.mind.plans import Plan, PlanStep, ReviewReason, Verdict

_Drafts = Annotated[list[dict[str, Any]], Field(max_length=10)]
_CHOICES = {"due": ["execute", "wait", "abandon"], "missed": ["wait", "abandon"]}
_STEP_CHARS = 300


class Ideas(BaseModel):
    """Each is checked by itself later, so that a bad one does not cost the rest."""

    plans: _Drafts
    methods: _Drafts = []
    uses: _Drafts = []


def propose_plans(
    client: ModelClient, situation: Situation, plans: JsonValue, methods: JsonValue
) -> Ideas:
    ids = ShortIds()
    user = briefing.render(situation, "new", ids, plans=plans, methods=methods)
    return client.ask(prompt("plan"), user, Ideas, lambda a: Ideas.model_validate(ids.restore(a)))


def review(
    client: ModelClient, situation: Situation, plan: JsonValue, number: int, occasion: ReviewReason
) -> Verdict:
    request = {"step": number, "occasion": occasion, "choices": _CHOICES[occasion]}
    user = briefing.render(situation, "grounds", plan=plan, review=request)
    return client.ask(prompt("plan_step"), user, Verdict, Verdict.model_validate)


def plan_for_prompt(plan: Plan, steps: Sequence[PlanStep], settings: Settings) -> dict[str, Any]:
    def step_fields(step: PlanStep) -> dict[str, Any]:
        window = step.non_null("opens_at", "closes_at")
        return {
            **step.non_null("number", "kind", "state"),
            "content": step.content[:_STEP_CHARS],
            "completion": step.completion[:_STEP_CHARS],
            "after": list(step.after),
            **{name: briefing.local(at, settings) for name, at in window.items()},
        }

    usable = [step_fields(step) for step in steps if not step.needs_review]
    return {"plan_id": plan.id, "title": plan.title, "state": plan.state, "steps": usable}
