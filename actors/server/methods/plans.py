"""Serves the methods for plans and methods."""

from actors.daemon import Daemon
from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.mind.writer import MindWriter
from actors.services.plans import lifecycle, methods
from config.language import Phrase
from kind.errors import Invalid
from kind.mind.history import HOST, Cause
from kind.mind.methods import KnownMethod, MethodDraft, UseDraft, applying, standing
from kind.mind.plans import DONE, LIVE, Plan, PlanDraft
from kind.protocol import plans as p

_ASKED = Phrase("按要求放弃", "Given up on request")


@serves(p.PLAN_CREATE)
def create_plan(request: PlanDraft, daemon: Daemon) -> p.PlanView:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        plan = lifecycle.make(request, MindWriter(world, HOST), world)
        world.enqueue(Tick())
        return _plan(plan, world)


@serves(p.PLAN_LIST)
def list_plans(request: p.Browse, daemon: Daemon) -> p.PlanList:
    world, ledger = daemon.world, daemon.world.store.plans.plans
    with world.store.read():
        plans = ledger.latest(request.limit) if request.history else ledger.unfinished()
        return p.PlanList(plans=[_plan(each, world) for each in plans[-request.limit :]])


@serves(p.PLAN_READ)
def read_plan(request: p.Which, daemon: Daemon) -> p.PlanView:
    world, store = daemon.world, daemon.world.store.plans
    with world.store.read():
        step = store.steps.find(request.id) or store.steps.of_desire(request.id)
        return _plan(store.plans.get(step.plan_id if step else request.id), world)


@serves(p.PLAN_ABANDON)
def abandon_plan(request: p.GiveUp, daemon: Daemon) -> p.PlanView:
    world, store = daemon.world, daemon.world.store.plans
    with world.store.write(WRITE_TIMEOUT_S):
        step, cause = store.steps.find(request.id), _cause("abandon", request, world)
        plan = store.plans.get(step.plan_id if step else request.id)
        if step is None:
            lifecycle.abandon(plan, cause, world)
        elif step.state is DONE:
            raise Invalid("cannot abandon a step that is done")
        elif step.state in LIVE:
            lifecycle.drop(step, cause, world)
            lifecycle.settle(plan, world)
        return _plan(store.plans.get(plan.id), world)


@serves(p.METHOD_PROPOSE)
def propose_method(request: MethodDraft, daemon: Daemon) -> p.MethodView:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        return _method(methods.propose(request, MindWriter(world, HOST), world), world)


@serves(p.METHOD_USE)
def use_method(request: UseDraft, daemon: Daemon) -> p.MethodView:
    world = daemon.world
    with world.store.write(WRITE_TIMEOUT_S):
        return _method(methods.count_use(request, MindWriter(world, HOST), world), world)


@serves(p.METHOD_LIST)
def list_methods(request: p.MethodQuery, daemon: Daemon) -> p.MethodList:
    world = daemon.world
    with world.store.read():
        known = [m for m in world.store.plans.methods.all() if request.history or not m.retired]
        chosen = applying(request.query, known) if request.query else known[::-1]
        return p.MethodList(methods=[_method(each, world) for each in chosen[: request.limit]])


@serves(p.METHOD_RETIRE)
def retire_method(request: p.GiveUp, daemon: Daemon) -> p.MethodView:
    world, ledger = daemon.world, daemon.world.store.plans.methods
    with world.store.write(WRITE_TIMEOUT_S):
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
