"""Long-term plans, the review of their steps, and methods."""

from actors.plans import looking, reviewing
from actors.plans.methods import methods_for
from actors.plans.tools import TOOLS
from actors.runner import Work
from actors.world import World
from kind.mind.jobs import Mail

__all__ = ["TOOLS", "WORK", "methods_for", "schedule"]

WORK: dict[type[Mail], Work] = {
    reviewing.ReviewStep: reviewing.review,
    looking.PlanAhead: looking.look,
}


def schedule(world: World) -> None:
    reviewing.schedule(world)
    looking.schedule(world)
