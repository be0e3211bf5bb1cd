"""Long-term plans, the review of their steps, and methods."""

from actors.evaluator import planner, step_review
from actors.responder.tools.plans import TOOLS
from actors.runtime.runner import JobHandler
from actors.runtime.world import World
from actors.services.plans.methods import methods_for
from kind.jobs import JobPayload

__all__ = ["HANDLERS", "TOOLS", "methods_for", "schedule"]

HANDLERS: dict[type[JobPayload], JobHandler] = {
    step_review.ReviewStep: step_review.review_step,
    planner.PlanAhead: planner.plan_ahead,
}


def schedule(world: World) -> None:
    step_review.schedule(world)
    planner.schedule(world)
