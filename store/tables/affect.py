"""The ledgers of Kin's score curves and stated phase, and of the owner's signals."""

from datetime import datetime

from config.dimensions import Dimension
from config.settings import Affect
from kind.mind.affect.rhythm import StatedPhase
from kind.mind.affect.scores import Curve, at_rest
from kind.mind.affect.signals import Signal
from kind.mind.history import Change
from store.db.ledger import Ledger

_WHOLE = {"at", "before", "start", "baseline", "half_life_hours", "grown", "lag", "needs_review"}


class Curves(Ledger[Curve]):
    name = "dimension"
    record = Curve
    nested = ("drive",)
    cumulative = False

    def current(self, affect: Affect, now: datetime) -> dict[Dimension, Curve]:
        moved = {curve.id: curve for curve in self.all()}
        return {each: moved.get(each) or at_rest(each, affect, now) for each in Dimension}

    def course(self, dimension: Dimension, since: datetime) -> list[Curve]:
        """Rebuilds from the history the curve in force at `since`, and each later one."""
        if (present := self.find(dimension)) is None:
            return []
        if not (changes := self._history.since(self.name, dimension, since)):
            return [present]
        # What has not changed since is as it is now, which spares a walk through years.
        touched = {field for change in changes for field in change.changed}
        fields = present.model_dump(exclude=touched) | self._history.before(changes[0], touched)
        states = [fields] if "at" in fields else []
        for change in changes:
            if change.changed.keys() >= _WHOLE:  # it begins afresh: what went before was forgotten
                fields, states = {"id": dimension}, []
            fields = fields | change.changed | change.non_null("revision", "reason")
            states.append(fields)
        return sorted(map(Curve.model_validate, states), key=lambda curve: curve.at)

    def after(self, change: Change) -> Curve:
        """Rebuilds the curve as a change left it."""
        fields = self._history.before(change, Curve.model_fields) | change.changed
        return Curve.model_validate(fields | {"id": change.entry_id})

    def grown(self) -> list[Curve]:
        return self._select(lambda: self._where(self.c.grown == 1))


class Signals(Ledger[Signal]):
    name = "signal"
    record = Signal
    cumulative = False


class Phases(Ledger[StatedPhase]):
    name = "phase"
    record = StatedPhase
    cumulative = False
    ONLY = "stated"
