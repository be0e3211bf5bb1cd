"""Serves the methods for plans and methods."""

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.mind.writer import MindWriter
from actors.services.plans import lifecycle, methods
from config.language import Phrase
from kind.errors import Invalid
from kind.mind.history import HOST, Cause
from kind.mind.methods import KnownMethod, MethodDraft, UseDraft, applying, standing
from kind.mind.plans import DONE, LIVE, Plan, PlanDraft
from kind.protocol import plans as p

_ASKED = Phrase("按要求放弃", "Given up on request")


@writes(p.PLAN_CREATE)
def create_plan(request: PlanDraft, world: World) -> p.PlanView:
    plan = lifecycle.make(request, MindWriter(world, HOST), world)
    world.enqueue(Tick())
    return _plan(plan, world)


@reads(p.PLAN_LIST)
def list_plans(request: p.Browse, world: World) -> p.PlanList:
    ledger = world.store.plans.plans
    plans = ledger.latest(request.limit) if request.history else ledger.unfinished()
    return p.PlanList(plans=[_plan(each, world) for each in plans[-request.limit :]])


@reads(p.PLAN_READ)
def read_plan(request: p.Which, world: World) -> p.PlanView:
    store = world.store.plans
    step = store.steps.find(request.id) or store.steps.of_desire(request.id)
    return _plan(store.plans.get(step.plan_id if step else request.id), world)


@writes(p.PLAN_ABANDON)
def abandon_plan(request: p.GiveUp, world: World) -> p.PlanView:
    store = world.store.plans
    step, cause = store.steps.find(request.id), _cause("abandon", request, world)
    plan = store.plans.get(step.plan_id if step else request.id)
    if step is None:
        lifecycle.abandon(plan, cause, world)
    elif step.state is DONE:
        raise Invalid("cannot abandon a step that is done", zh="这一步已经做完了，不能放弃")
    elif step.state in LIVE:
        lifecycle.drop(step, cause, world)
        lifecycle.settle(plan, world)
    return _plan(store.plans.get(plan.id), world)


@writes(p.METHOD_PROPOSE)
def propose_method(request: MethodDraft, world: World) -> p.MethodView:
    return _method(methods.propose(request, MindWriter(world, HOST), world), world)


@writes(p.METHOD_USE)
def use_method(request: UseDraft, world: World) -> p.MethodView:
    return _method(methods.count_use(request, MindWriter(world, HOST), world), world)


@reads(p.METHOD_LIST)
def list_methods(request: p.MethodQuery, world: World) -> p.MethodList:
    known = [m for m in world.store.plans.methods.all() if request.history or not m.retired]
    chosen = applying(request.query, known) if request.query else known[::-1]
    return p.MethodList(methods=[_method(each, world) for each in chosen[: request.limit]])


@writes(p.METHOD_RETIRE)
def retire_method(request: p.GiveUp, world: World) -> p.MethodView:
    ledger = world.store.plans.methods
    method = ledger.get(request.id)
    if not method.retired:
        method = ledger.save(method.replace(retired=True), _cause("retire", request, world))
    return _method(method, world)


def _cause(action: str, request: p.GiveUp, world: World) -> Cause:
    reason = request.reason or _ASKED.say(world.settings.language)
    return Cause(action, reason, world.now(), judge=HOST)


def _plan(plan: Plan, world: World) -> p.PlanView:
    return p.PlanView(**dict(plan), steps=world.store.plans.steps.of(plan.id))


def _method(method: KnownMethod, world: World) -> p.MethodView:
    uses = world.store.plans.uses.of(method.id)
    return p.MethodView(**dict(method), standing=standing(method, uses), uses=uses)
