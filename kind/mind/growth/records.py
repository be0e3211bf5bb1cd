"""Growth's stored records, and the drafts that a host or a model may propose."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from config.dimensions import Dimension
from kind.records import Cited, Entry, Name, Record, Time

Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=2, max_length=300)]


class TraitState(StrEnum):
    HYPOTHESIS = "hypothesis"
    ESTABLISHED = "established"
    REVOKED = "revoked"


class Trait(Entry):
    text: str
    state: TraitState = TraitState.HYPOTHESIS
    created_at: Time
    established_at: Time | None = None
    revoked_at: Time | None = None
    revoked_by_id: str | None = None  # the source that holds the owner's words or act

    @property
    def alive(self) -> bool:
        return self.state is not TraitState.REVOKED and not self.needs_review


class Prediction(Entry):
    trait_id: str
    text: str
    registered_at: Time
    after_seq: int  # the last source that Kin had by then, which no clock can change


class Outcome(Entry):
    prediction_id: str
    confirmed: bool  # if not, it is a counterexample
    at: Time


class Parameter(StrEnum):
    BASELINE = "baseline"
    HALF_LIFE = "half_life"


class ChangeState(StrEnum):
    PROPOSED = "proposed"
    APPLIED = "applied"
    REFUSED = "refused"
    REVERTED = "reverted"


class Lack(StrEnum):
    """A condition that a trait or a change does not meet."""

    EXPERIENCES = "two_experiences"
    SUPPORT = "outside_support"
    UNCONTRADICTED = "uncontradicted"
    SOUND = "sound_evidence"
    TRAIT = "standing_trait"
    INTERACTIONS = "three_interactions"
    CHECK = "confirmed_check"
    UNSPENT = "unspent_evidence"
    SMALL_STEP = "small_step"
    IN_RANGE = "in_range"


class Change(Entry):
    trait_id: str
    dimension: Dimension
    parameter: Parameter
    step: float  # points of a baseline, or per cent of a half-life
    state: ChangeState = ChangeState.PROPOSED
    proposed_at: Time
    review_id: str | None = None
    outcome_id: str | None = None  # the check that justified it
    before: float | None = None
    after: float | None = None
    lacks: tuple[Lack, ...] = ()
    reverted_at: Time | None = None


class Review(Entry):
    day: str
    timezone: str
    at: Time
    heard_seq: int  # the last source that a model was shown
    refused: tuple[str, ...] = ()


class Submitted(Record):
    """When something was last proposed, if no review has been held since."""

    at: Time | None = None


class HypothesisDraft(Cited):
    text: Sentence | None = Field(None, description="A tendency of Kin's, in one sentence.")
    trait_id: Name | None = Field(None, description="In place of `text`, to add evidence.")
    prediction: Sentence | None = Field(None, description="Registered along with it.")

    @model_validator(mode="after")
    def _check_text_or_id(self) -> Self:
        if (self.text is None) == (self.trait_id is None):
            raise ValueError("give either text or trait_id")
        return self


class PredictionDraft(Record):
    trait_id: Name
    text: Sentence = Field(description="What will be seen later, if the hypothesis is true.")


class OutcomeDraft(Cited):
    prediction_id: Name
    confirmed: bool = Field(description="False for a counterexample.")


class ChangeDraft(Cited):
    trait_id: Name
    dimension: Dimension
    parameter: Parameter = Parameter.BASELINE
    step: Annotated[float, Field(ge=-100, le=100)] = Field(
        description="Points of a baseline (2 at most), or per cent of a half-life (10 at most)."
    )

    @model_validator(mode="after")
    def _check_nonzero(self) -> Self:
        if not self.step:
            raise ValueError("a step of 0 changes nothing")
        return self
