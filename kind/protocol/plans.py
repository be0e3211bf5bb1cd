"""The socket's methods for plans, and for the methods that Kin learns."""

from typing import Annotated

from pydantic import Field

from kind.mind.methods import KnownMethod, MethodDraft, MethodUse, Standing, UseDraft
from kind.mind.plans import Plan, PlanDraft, PlanStep
from kind.protocol.method import Method, Request
from kind.records import Line, Name, Record


class PlanView(Plan):
    steps: list[PlanStep]


class PlanList(Record):
    plans: list[PlanView]


class Browse(Request):
    history: bool = Field(False, description="Also gives the latest that have ended.")
    limit: Annotated[int, Field(ge=1, le=500)] = 50


class Which(Request):
    id: Name


class GiveUp(Which):
    reason: Line | None = None


PLAN_CREATE = Method(
    "plan.create",
    PlanDraft,
    PlanView,
    "Makes a long-term plan, whose steps are reviewed as they fall due. A repeat gives the first.",
    tool="make_plan",
)
PLAN_LIST = Method("plan.list", Browse, PlanList, "Plans, with their steps.", tool="read_plans")
PLAN_READ = Method("plan.read", Which, PlanView, "One plan, by its id, a step's or a desire's.")
PLAN_ABANDON = Method(
    "plan.abandon",
    GiveUp,
    PlanView,
    "Abandons a plan, or one step and those that depend on it.",
    tool="abandon_plan",
)


class MethodView(KnownMethod):
    standing: Standing
    uses: list[MethodUse]


class MethodList(Record):
    methods: list[MethodView]


class MethodQuery(Browse):
    query: Line | None = Field(None, description="Only those that may apply to this.")


METHOD_PROPOSE = Method(
    "method.propose",
    MethodDraft,
    MethodView,
    "Keeps a way of doing something. It is a candidate until it has worked in two cases.",
    tool="propose_method",
)
METHOD_USE = Method(
    "method.use",
    UseDraft,
    MethodView,
    "Counts a real use of a method, once per occasion, on the owner's words or a receipt.",
    tool="report_method",
)
METHOD_LIST = Method(
    "method.list", MethodQuery, MethodList, "Methods, with their cases.", tool="read_methods"
)
METHOD_RETIRE = Method("method.retire", GiveUp, MethodView, "Stops a method from being offered.")
