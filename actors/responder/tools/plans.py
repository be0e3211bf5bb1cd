"""Reply tools for plans and methods. Each change cites the owner's message."""

from typing import Any

from pydantic import Field, JsonValue

from actors.responder.tools.tasks import Nothing
from actors.runtime.tool import Tool, author
from actors.runtime.world import World
from actors.services.mind.writer import MindWriter
from actors.services.plans import lifecycle, methods
from kind.judge import planning
from kind.mind.methods import MethodDraft, Recipe, Trial, UseDraft
from kind.mind.plans import Outline, Plan, PlanDraft
from kind.mind.sources import Source
from kind.records import Line, Name, Record

_METHODS_LISTED = 20


class Because(Record):
    reason: Line
    # Where several messages are answered at once, this picks the one to cite.
    quote: str = Field("", description="A few of the owner's words behind it, verbatim.")


class NewPlan(Outline, Because):
    pass


class DropPlan(Because):
    plan_id: Name


class NewMethod(Recipe, Because):
    pass


class Tried(Trial, Because):
    pass


def make_plan(arguments: NewPlan, source: Source, world: World) -> JsonValue:
    with world.store.write():
        # A retried reply may word its plan differently, so allow one plan per message.
        made = (p for p in world.store.plans.plans.active() if source.id in p.evidence_ids)
        draft = PlanDraft(**_citing(source, arguments))
        return _plan_view(next(made, None) or lifecycle.make(draft, _writer(world), world), world)


def abandon_plan(arguments: DropPlan, source: Source, world: World) -> JsonValue:
    with world.store.write():
        plan = world.store.plans.plans.get(arguments.plan_id)
        cause = _writer(world).cause("abandon", arguments.reason, [source])
        return {"plan_id": plan.id, "state": lifecycle.abandon(plan, cause, world).state}


def list_plans(_: Nothing, source: Source, world: World) -> JsonValue:
    store = world.store.plans
    with world.store.read():
        known = store.methods.in_use()[-_METHODS_LISTED:]
        return {
            "plans": [_plan_view(each, world) for each in store.plans.active()],
            "methods": [methods.shown(each, world) for each in known],
        }


def propose_method(arguments: NewMethod, source: Source, world: World) -> JsonValue:
    with world.store.write():
        made = (m for m in world.store.plans.methods.in_use() if source.id in m.evidence_ids)
        draft = MethodDraft(**_citing(source, arguments))
        method = next(made, None) or methods.propose(draft, _writer(world), world)
        return methods.shown(method, world)


def report_method(arguments: Tried, source: Source, world: World) -> JsonValue:
    with world.store.write():
        draft = UseDraft(**_citing(source, arguments))
        return methods.shown(methods.count_use(draft, _writer(world), world), world)


def _citing(source: Source, arguments: Because) -> dict[str, Any]:
    fields = {name: value for name, value in arguments if name != "quote"}
    return fields | {"evidence_ids": (source.id,)}


def _writer(world: World) -> MindWriter:
    return MindWriter(world, author(world))


def _plan_view(plan: Plan, world: World) -> JsonValue:
    return planning.plan_for_prompt(plan, world.store.plans.steps.of(plan.id), world.settings)


TOOLS = (
    Tool(
        "make_plan",
        "Makes a plan of your own that takes several steps or days. Not for a reminder or a task.",
        NewPlan,
        make_plan,
    ),
    Tool("abandon_plan", "Gives up a plan, by its id from list_plans.", DropPlan, abandon_plan),
    Tool("list_plans", "Your active plans, and the methods that you know.", Nothing, list_plans),
    Tool(
        "propose_method",
        "Keeps a way of doing something that would serve again, as a candidate.",
        NewMethod,
        propose_method,
    ),
    Tool(
        "report_method",
        "Records a real use of a method, only when this message says how it went.",
        Tried,
        report_method,
    ),
)
