"""Serves the methods for explorations and creations."""

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services import stored_reasons
from actors.services.mind import findings
from actors.services.runs import stopping
from actors.services.works import run_folders
from kind.mind import plans
from kind.mind.explorations import Exploration
from kind.protocol import explorations as p


@reads(p.EXPLORATION_LIST)
def list_explorations(request: p.ExplorationsRequest, world: World) -> p.ExplorationList:
    runs = world.store.explorations.runs.latest(request.limit)
    return p.ExplorationList(explorations=[_shown(run, world) for run in runs])


@reads(p.EXPLORATION_READ)
def read(request: p.ExplorationRequest, world: World) -> p.ShownExploration:
    return _shown(world.store.explorations.runs.get(request.id), world)


@writes(p.EXPLORATION_STOP)
def stop(request: p.ExplorationRequest, world: World) -> p.ShownExploration:
    return _shown(stopping.stop(world.store.explorations.runs.get(request.id), world), world)


@writes(p.EXPLORATION_POSTPONE)
def postpone(request: p.ExplorationRequest, world: World) -> p.ShownExploration:
    return _shown(stopping.postpone(world.store.explorations.runs.get(request.id), world), world)


def _shown(run: Exploration, world: World) -> p.ShownExploration:
    decision = world.store.shares.decisions.on(run.id)
    return p.ShownExploration(
        **dict(run),
        findings=[
            p.ShownFinding(**dict(each), shared=findings.share_status(each, world).told)
            for each in world.store.explorations.findings.of(run.id)
        ],
        decision=decision.action if decision else None,
        workdir=str(run_folders.workdir(run.id, world.home)),
        error_text=run.error and stored_reasons.failure(run.error, world.settings.language),
        stake=_stake(run, world) if run.state == "running" else None,
    )


def _stake(run: Exploration, world: World) -> p.Stake | None:
    store = world.store.plans
    step = store.steps.of_desire(run.desire_id or "")
    if step is None:
        return None
    steps = store.steps.of(step.plan_id)
    lost = plans.lost_with(step, steps)
    return p.Stake(
        title=store.plans.get(step.plan_id).title,
        step=step.number,
        later_steps=[each.number for each in lost],
        ends_plan=all(each in (step, *lost) for each in steps if each.state in plans.LIVE),
    )
