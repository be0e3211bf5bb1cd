"""Long-term plans, the review of their steps, and methods."""

from actors.evaluator import planner, step_review
from actors.responder.tools.plans import TOOLS
from actors.runtime.runner import Work
from actors.runtime.world import World
from actors.services.plans.methods import methods_for
from kind.jobs import Mail

__all__ = ["TOOLS", "WORK", "methods_for", "schedule"]

WORK: dict[type[Mail], Work] = {
    step_review.ReviewStep: step_review.review,
    planner.PlanAhead: planner.look,
}


def schedule(world: World) -> None:
    step_review.schedule(world)
    planner.schedule(world)
