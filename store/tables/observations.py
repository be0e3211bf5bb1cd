"""What was read on the computer, by version."""

from collections.abc import Mapping
from typing import ClassVar

from kind.mind.observations import Observation
from store.db.ledger import Ledger
from store.db.rows import ROWID


class Observations(Ledger[Observation]):
    name = "observation"
    record = Observation
    prose = ("place",)
    follows: ClassVar[Mapping[str, str]] = {"exploration_id": "exploration"}

    def at(self, place: str, limit: int) -> list[Observation]:
        """The latest readings of one place, oldest first."""

        def build(place: object, limit: object) -> object:
            return self._where(self.c.place == place).order_by(ROWID.desc()).limit(limit)

        return self._select(build, place, limit)[::-1]

    def last_at(self, place: str) -> Observation | None:
        return next(iter(self.at(place, 1)), None)
