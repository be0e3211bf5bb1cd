"""The evaluator appraises experience, and decides whether to speak, explore, share or plan."""

from actors.evaluator import appraisal, impression, planner, share_decision, step_review
from actors.runtime import payloads
from actors.runtime.spec import MODEL_LEASE_S, ActorSpec
from actors.services.sharing import offers
from config.models import ModelRole

ACTOR = ActorSpec(
    "evaluator",
    handlers={
        payloads.Appraise: appraisal.appraise,
        payloads.Look: appraisal.look,
        payloads.CommitAppraisal: appraisal.commit,
        payloads.CommitImpression: impression.commit,
        payloads.DecideShare: share_decision.decide,
        payloads.ReviewStep: step_review.review_step,
        payloads.PlanAhead: planner.plan_ahead,
    },
    on_tick=[step_review.schedule, planner.schedule, offers.advance_all],
    role=ModelRole.APPRAISE,
    lease_s=MODEL_LEASE_S,
)
