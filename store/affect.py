"""How Kin is, and how the owner has said that they are."""

from datetime import datetime

from config.dimensions import Dimension
from config.settings import Affect
from kind.mind.affect import Curve, at_rest
from kind.mind.rhythm import StatedPhase
from kind.mind.signals import Signal
from store.ledger import Ledger


class Curves(Ledger[Curve]):
    name = "dimension"
    record = Curve
    nested = ("drive",)
    cumulative = False

    def current(self, affect: Affect, now: datetime) -> dict[Dimension, Curve]:
        moved = {curve.id: curve for curve in self.all()}
        return {each: moved.get(each) or at_rest(each, affect, now) for each in Dimension}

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
