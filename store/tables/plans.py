"""Long-term plans, and methods."""

from types import MappingProxyType

from kind.mind.methods import KnownMethod, MethodUse
from kind.mind.plans import Plan, Planning, PlanStep
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.tables.singletons import Singleton


class PlanLedger(Ledger[Plan]):
    name = "plan"
    record = Plan
    prose = ("title",)

    def active(self) -> list[Plan]:
        """Returns the plans that Kin may act on."""
        return self._filter(state="active", needs_review=0)

    def unfinished(self) -> list[Plan]:
        """Returns the active plans, including those under review."""
        return self._filter(state="active")


class PlanSteps(Ledger[PlanStep]):
    name = "plan_step"
    record = PlanStep
    id_prefix = "pst"
    nested = ("after",)
    prose = ("content", "completion")
    follows = MappingProxyType({"plan_id": "plan"})

    def of(self, plan_id: str) -> list[PlanStep]:
        return self._select(
            lambda key: self._where(self.c.plan_id == key).order_by(self.c.number), plan_id
        )

    def of_desire(self, desire_id: str) -> PlanStep | None:
        return self._first(lambda key: self._where(self.c.desire_id == key), desire_id)


class Methods(Ledger[KnownMethod]):
    name = "method"
    record = KnownMethod
    nested = ("steps", "counterexamples")
    prose = ("title", "applies_when", "steps", "success", "counterexamples")

    def in_use(self) -> list[KnownMethod]:
        return self._filter(retired=0, needs_review=0)


class MethodUses(Ledger[MethodUse]):
    name = "method_use"
    record = MethodUse
    id_prefix = "use"
    prose = ("occasion",)
    follows = MappingProxyType({"method_id": "method"})

    def of(self, method_id: str) -> list[MethodUse]:
        return self._filter(method_id=method_id)


class Plans:
    def __init__(self, db: Database, history: History) -> None:
        self.plans = PlanLedger(db, history)
        self.steps = PlanSteps(db, history)
        self.methods = Methods(db, history)
        self.uses = MethodUses(db, history)
        self.planning = Singleton(db, "planning", Planning)

    def of_desire(self, desire_id: str) -> Plan | None:
        """Returns the plan whose step created a desire."""
        step = self.steps.of_desire(desire_id)
        return self.plans.find(step.plan_id) if step else None
