"""Serves the methods for explorations and creations."""

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services import stored_reasons
from actors.services.mind import findings
from actors.services.works import run_folders
from config.language import Phrase
from kind.mind.explorations import Exploration
from kind.mind.history import HOST, Cause
from kind.protocol import explorations as p

_STOP = Phrase("有人要求停下", "It was asked to stop")


@reads(p.EXPLORATION_LIST)
def list_explorations(request: p.ExplorationsRequest, world: World) -> p.ExplorationList:
    runs = world.store.explorations.runs.latest(request.limit)
    return p.ExplorationList(explorations=[_shown(run, world) for run in runs])


@reads(p.EXPLORATION_READ)
def read(request: p.ExplorationRequest, world: World) -> p.ShownExploration:
    return _shown(world.store.explorations.runs.get(request.id), world)


@writes(p.EXPLORATION_STOP)
def stop(request: p.ExplorationRequest, world: World) -> p.ShownExploration:
    runs = world.store.explorations.runs
    run = runs.get(request.id)
    if run.state == "running" and not run.halt:
        cause = Cause("stop", _STOP.say(world.settings.language), world.now(), judge=HOST)
        run = runs.save(run.replace(halt="cancelled"), cause)
    return _shown(run, world)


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
    )
