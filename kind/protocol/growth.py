"""The socket's methods for traits, predictions, changes and reviews."""

from typing import Annotated

from pydantic import Field

from kind.mind.growth.experiences import EvidenceClass
from kind.mind.growth.records import (
    Change,
    ChangeDraft,
    HypothesisDraft,
    Lack,
    Outcome,
    OutcomeDraft,
    Prediction,
    PredictionDraft,
    Review,
    Trait,
)
from kind.protocol.memory import Said
from kind.protocol.method import Method, Request
from kind.records import Line, Name, Record

Evidence = dict[EvidenceClass, list[Said]]


class OutcomeView(Outcome):
    evidence: Evidence


class PredictionView(Prediction):
    outcomes: list[OutcomeView] = Field(description="Empty while it is open.")


class TraitView(Trait):
    experiences: int = Field(description="How many distinct experiences its evidence comes to.")
    lacks: tuple[Lack, ...] = Field(description="What keeps it from standing.")
    evidence: Evidence
    predictions: list[PredictionView]
    revoked_by: Said | None


class ChangeView(Change):
    before: float | None = Field(
        None, description="While it is in force, this and `after` leave out changes that ended."
    )
    lacks: tuple[Lack, ...] = Field(
        (), description="Why it was refused or, while it is proposed, what it still needs."
    )
    trait: str
    proposed_for: str = Field(description="The reason that it was proposed with.")
    evidence: Evidence
    check: Prediction | None = Field(description="The confirmed prediction that paid for it.")


class ReviewView(Review):
    refused_text: list[str] = Field(description="`refused`, in words of the home's language.")


class Totals(Record):
    traits: int
    changes: int
    reviews: int


class GrowthView(Record):
    traits: list[TraitView]
    changes: list[ChangeView]
    reviews: list[ReviewView]
    totals: Totals


class Page(Request):
    limit: Annotated[int, Field(ge=1, le=200)] = 20
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0
    standing_first: bool = Field(False, description="Puts what has not ended before what has.")


class Which(Request):
    id: Name


class Undo(Which):
    reason: Line | None = None


class Disown(Which):
    source_id: Name = Field(description="The owner's message, of the last day, with the quote.")
    quote: Line = Field(description="The owner's words that deny the trait, copied exactly.")


GROWTH_READ = Method(
    "growth.read",
    Page,
    GrowthView,
    "Traits and hypotheses with their predictions, changes, and reviews: a page of each, newest "
    "first.",
    tool="read_growth",
)
TRAIT_READ = Method("trait.read", Which, TraitView, "One trait or hypothesis.")
TRAIT_PROPOSE = Method(
    "trait.propose",
    HypothesisDraft,
    TraitView,
    "Proposes a hypothesis about Kin, or adds evidence to one. The daily review makes it a trait "
    "once it has two distinct experiences and one support that is not Kin's own word.",
    tool="propose_hypothesis",
)
PREDICTION_REGISTER = Method(
    "prediction.register",
    PredictionDraft,
    Prediction,
    "Registers a prediction that tests a hypothesis. Only what happens afterwards can confirm it.",
    tool="register_prediction",
)
PREDICTION_REPORT = Method(
    "prediction.report",
    OutcomeDraft,
    OutcomeView,
    "Reports a counterexample, or confirms a prediction on the owner's later words or a receipt.",
    tool="report_prediction",
)
GROWTH_PROPOSE = Method(
    "growth.propose",
    ChangeDraft,
    ChangeView,
    "Proposes a small change to a baseline or half-life. The daily review applies it if it cites "
    "three independent interactions and its trait has a confirmed prediction.",
    tool="propose_change",
)
TRAIT_DISOWN = Method(
    "trait.disown",
    Disown,
    TraitView,
    "Revokes a trait that the owner has denied in their own words, and reverts its changes.",
    tool="revoke_trait",
)
TRAIT_REVOKE = Method(
    "trait.revoke",
    Undo,
    TraitView,
    "The owner's own act: revokes a trait or hypothesis, and reverts its changes.",
)
GROWTH_REVERT = Method(
    "growth.revert", Undo, ChangeView, "The owner's own act: takes back one change."
)
