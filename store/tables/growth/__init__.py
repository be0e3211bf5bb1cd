"""Traits, hypotheses, predictions, reviews and changes."""

from config.settings import Affect
from kind.mind.growth import steps
from kind.mind.growth.records import Change, ChangeState, Submitted, Trait, TraitState
from store.db.database import Database
from store.db.history import History
from store.tables.growth.ledgers import Changes, Outcomes, Predictions, Reviews, Traits
from store.tables.singletons import Singleton


class Growth:
    def __init__(self, db: Database, history: History) -> None:
        self.traits = Traits(db, history)
        self.predictions = Predictions(db, history)
        self.outcomes = Outcomes(db, history)
        self.changes = Changes(db, history)
        self.reviews = Reviews(db, history)
        self.submitted = Singleton(db, "growth_submitted", Submitted)

    def established(self) -> list[Trait]:
        return self.traits.sound(TraitState.ESTABLISHED)

    def in_force(self) -> list[Change]:
        return self.changes.sound(ChangeState.APPLIED)

    def over(self, affect: Affect) -> Affect:
        """Returns the settings' baselines and half-lives with the changes in force applied."""
        return steps.apply_to(affect, self.changes.steps_in_force())
