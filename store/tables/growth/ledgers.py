"""The ledgers of growth. A trait is the root, so a correction reaches all that follows from it."""

from collections.abc import Iterator
from types import MappingProxyType
from typing import ClassVar

from config.dimensions import Dimension
from kind.mind.growth.records import (
    Change,
    ChangeState,
    Outcome,
    Parameter,
    Prediction,
    Review,
    Trait,
    TraitState,
)
from kind.mind.growth.steps import Step
from store.db.ledger import E, Ledger
from store.db.rows import ROWID


class Paged(Ledger[E]):
    standing: ClassVar[tuple[str, ...]] = ()  # the states that have not ended, the firmest first

    def page(self, offset: int, limit: int, standing_first: bool = False) -> list[E]:
        """Returns one page of entries, newest first."""
        standing = self.standing if standing_first else ()

        def build(skip: object, n: object) -> object:
            ranks = [(self.c.state == state).desc() for state in standing]
            return self.table.select().order_by(*ranks, ROWID.desc()).limit(n).offset(skip)

        return self._select(build, offset, limit)


class Traits(Paged[Trait]):
    name = "trait"
    record = Trait
    standing = (TraitState.ESTABLISHED, TraitState.HYPOTHESIS)
    prose = ("text",)

    def sound(self, state: TraitState) -> list[Trait]:
        return self._filter(state=state, needs_review=0)

    def alive(self) -> list[Trait]:
        return [*self.sound(TraitState.ESTABLISHED), *self.sound(TraitState.HYPOTHESIS)]

    def under_review(self, after_revision: int) -> list[Trait]:
        def build(after: object) -> object:
            return self._where(self.c.needs_review == 1, self.c.revision > after).order_by(ROWID)

        return self._select(build, after_revision)


class Predictions(Ledger[Prediction]):
    name = "prediction"
    record = Prediction
    prose = ("text",)
    follows = MappingProxyType({"trait_id": "trait"})

    def of(self, trait_id: str) -> list[Prediction]:
        return self._filter(trait_id=trait_id)


class Outcomes(Ledger[Outcome]):
    name = "outcome"
    record = Outcome
    id_prefix = "ocm"
    follows = MappingProxyType({"prediction_id": "prediction"})

    def of(self, prediction_id: str) -> list[Outcome]:
        return self._filter(prediction_id=prediction_id)


class Changes(Paged[Change]):
    name = "growth_change"
    record = Change
    id_prefix = "chg"
    standing = (ChangeState.APPLIED, ChangeState.PROPOSED)
    nested = ("lacks",)
    follows = MappingProxyType({"trait_id": "trait", "outcome_id": "outcome"})

    def sound(self, state: ChangeState) -> list[Change]:
        return self._filter(state=state, needs_review=0)

    def steps_in_force(self) -> Iterator[Step]:
        """Yields the applied steps without records or evidence: every score read needs them."""

        def build() -> object:
            c = self.c
            query = self.table.select(c.id, c.dimension, c.parameter, c.step)
            return query.where(c.state == ChangeState.APPLIED, c.needs_review == 0).order_by(ROWID)

        for key, dimension, parameter, step in self.db.run(build).fetchall():
            try:
                yield Step(Dimension(dimension), Parameter(parameter), float(step))
            except (TypeError, ValueError):
                self.db.report_damage(f"{self.name} {key}")

    def of(self, trait_id: str) -> list[Change]:
        return self._filter(trait_id=trait_id)

    def undecided(self) -> list[Change]:
        """Returns proposed changes, even those under review, so that they get refused."""
        return self._filter(state=ChangeState.PROPOSED)

    def ever_applied(self, dimension: Dimension) -> list[Change]:
        def build(dimension: object) -> object:
            applied = self.c.outcome_id.is_null(False)
            return self._where(self.c.dimension == dimension, applied).order_by(ROWID)

        return self._select(build, dimension)


class Reviews(Paged[Review]):
    name = "growth_review"
    record = Review
    id_prefix = "aud"
    nested = ("refused",)
    prose = ("refused",)
    lasting = True

    def held_on(self, day: str) -> bool:
        """Whether a review was held that day, even if its row is corrupt."""
        return bool(self.db.rows(f"SELECT 1 FROM {self.name} WHERE day = ?", day))
