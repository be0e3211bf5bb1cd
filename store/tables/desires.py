"""The ledger of desires."""

from types import MappingProxyType

from kind.mind.desires import LIVE, Desire
from store.db.ledger import Ledger
from store.db.rows import ROWID


class Desires(Ledger[Desire]):
    name = "desire"
    record = Desire
    nested = ("concern_ids",)
    prose = ("content", "topic", "completion")
    follows = MappingProxyType({"concern_ids": "concern"})

    def live(self) -> list[Desire]:
        return self._select(lambda: self._where(self.c.state.in_(LIVE)).order_by(ROWID))
