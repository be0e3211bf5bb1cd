"""What was read on the computer, by version."""

from collections.abc import Mapping
from typing import ClassVar

from kind.mind.observations import Observation
from store.db.ledger import Ledger


class Observations(Ledger[Observation]):
    name = "observation"
    record = Observation
    prose = ("place",)
    follows: ClassVar[Mapping[str, str]] = {"exploration_id": "exploration"}

    def at(self, place: str, limit: int) -> list[Observation]:
        """Returns the latest readings of one place, oldest first."""
        return self._filter_latest(limit, place=place)

    def last_at(self, place: str) -> Observation | None:
        return next(iter(self.at(place, 1)), None)
