"""The mind at one moment, read from the ledgers in one snapshot."""

from config.dimensions import Dimension
from config.settings import Settings
from kind.mind.affect.scores import Curve
from kind.mind.affect.stances import Stance, StanceKind
from kind.mind.concerns import Concern
from kind.mind.contact import gate
from kind.mind.contact.gate import ContactState
from kind.mind.desires import Desire
from kind.mind.growth.records import Trait
from kind.records import Record


class Grown(Record):
    """A dimension whose parameters growth has changed. It is a tendency, and no feeling."""

    dimension: Dimension
    baseline: float
    configured_baseline: float
    half_life_hours: float
    configured_half_life_hours: float
    change_ids: tuple[str, ...]
    evidence_ids: tuple[str, ...]


class Mind(Record):
    revision: int
    curves: dict[Dimension, Curve]
    concerns: tuple[Concern, ...]
    desires: tuple[Desire, ...]
    contact: ContactState
    stances: tuple[Stance, ...] = ()  # those that may be shown now
    traits: tuple[Trait, ...] = ()  # the established ones
    grown: tuple[Grown, ...] = ()

    def score(self, dimension: Dimension) -> float:
        return self.curves[dimension].value(self.contact.now)

    def stance(self, kind: StanceKind) -> Stance | None:
        return next((each for each in self.stances if each.id == kind), None)

    def sayable(self, settings: Settings) -> list[Desire]:
        return gate.sayable(self.desires, self.concerns, self.contact, settings)

    def pressing_concerns(self, settings: Settings) -> list[Concern]:
        now = self.contact.now
        sound = (concern for concern in self.concerns if not concern.needs_review)
        return sorted(sound, key=lambda each: -each.intensity_at(now, settings.concerns))
