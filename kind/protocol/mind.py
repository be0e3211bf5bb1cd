"""Methods that read, move and explain the mind."""

from typing import Annotated, Any, Literal

from pydantic import Field

from config.dimensions import Dimension
from config.values import Score
from kind.mind.affect.expression import Hint
from kind.mind.affect.rhythm import PhaseMove, Rhythm
from kind.mind.affect.scores import Driven, Motivation
from kind.mind.affect.signals import Signal
from kind.mind.affect.stances import Stance
from kind.mind.concerns import Concern, ConcernMove, ConcernState
from kind.mind.contact.contact_reasons import Reason
from kind.mind.desires import Desire, DesireMove, DesireState
from kind.mind.growth.records import Trait
from kind.mind.history import Change
from kind.mind.proposal import Appraisal, Meaning, Understanding
from kind.mind.state import Grown
from kind.protocol.memory import Hit, Query, Said
from kind.protocol.method import Method, Request
from kind.records import Cited, Name, Record, Time


class Scope(Record):
    project: Name | None = None
    persona: Name | None = None
    collection: Name | None = None
    world: Name | None = None


class Caller(Record):
    """Optional on every tool, beside its `event` or `request` or inside it."""

    scope: Scope | None = Field(None, description="Refused if it is not this home's.")
    agent_version: Name | None = None
    expected_revision: Annotated[int, Field(ge=0)] | None = Field(
        None, description="The revision that was read. A later change to the same row conflicts."
    )


class Command(Caller):
    command_id: Name = Field(description="Unique to this write. A repeat gives the first result.")


class StateRequest(Caller):
    history: Annotated[int, Field(ge=0, le=100)] = 0
    query: Query | None = Field(None, description="Also gives matching messages, to cite.")


class DimensionView(Record):
    label: str
    value: float
    baseline: float
    target: float
    half_life_hours: float
    basis: Literal["role_default", "event_inferred"]
    needs_review: bool
    evidence_ids: tuple[str, ...]
    reason: str


class Expression(Record):
    hints: list[Hint]
    suspended: list[Dimension]
    intent: Stance | None = Field(description="Kin's own statement of how it wants to be present.")
    choice: Stance | None = Field(description="Kin's own statement of what it has chosen.")


class WordedChange(Change):
    reason_text: str = Field(description="`reason`, in plain words where it is stored as a code.")


class State(Record):
    revision: int
    as_of: Time
    pending: bool = Field(description="Whether some experience has yet to be appraised.")
    scope: Scope
    dimensions: dict[Dimension, DimensionView]
    desires: list[Desire] = Field(description="The live ones, and the latest that have ended.")
    concerns: list[Concern] = Field(description="Likewise, each with its intensity as of now.")
    traits: list[Trait] = Field(description="The established ones.")
    grown: list[Grown] = Field(description="The baselines and half-lives that growth has moved.")
    rhythm: Rhythm
    expression: Expression
    signals: list[Signal]
    understandings: list[Understanding]
    last_appraisal: Appraisal | None
    history: list[WordedChange]
    memories: list[Hit]


STATE = Method(
    "state",
    StateRequest,
    State,
    "Reads Kin's scores, concerns, desires, traits, rhythm and expression. It writes nothing.",
    tool="read_affective_state",
)


class AffectEvent(Command, Cited):
    values: dict[Dimension, Score] = Field(default_factory=dict, description="Absolute, 0-100.")
    motivations: dict[Driven, Motivation] = Field(default_factory=dict)
    understanding: Meaning | None = None
    rhythm: PhaseMove | None = None
    origin: Literal["interaction", "exploration", "reflection"] = "interaction"


class AffectRequest(Caller):
    event: AffectEvent


class Recorded(Record):
    revision: int
    moved: list[Dimension]
    refused: list[str] = Field(description="Each part that a rule refused, with the cause.")
    queued: bool


AFFECT_RECORD = Method(
    "affect.record",
    AffectRequest,
    Recorded,
    "Sets the scores that some evidence gives grounds for; one source moves a dimension once. "
    "With no values or motivations, it asks Kin to appraise the evidence.",
    tool="record_affective_event",
)


class DesireCommand(Command, DesireMove):
    pass


class DesireRequest(Caller):
    request: DesireCommand


class DesireManaged(Record):
    desire_id: str
    revision: int
    state: DesireState


DESIRE_MANAGE = Method(
    "desire.manage",
    DesireRequest,
    DesireManaged,
    "Creates or moves something that Kin means to do. `create` needs content, topic, kind, "
    "strength (0-100), expires_at and completion; the other actions need desire_id.",
    tool="manage_desire",
)


class ConcernCommand(Command, ConcernMove):
    pass


class ConcernRequest(Caller):
    request: ConcernCommand


class ConcernManaged(Record):
    concern_id: str
    revision: int
    state: ConcernState


CONCERN_MANAGE = Method(
    "concern.manage",
    ConcernRequest,
    ConcernManaged,
    "Creates or moves something that still matters. `create` needs key, kind, content, topic, "
    "intensity (0-100), basis and confidence (0-1); the other actions need concern_id. "
    "Kin follows up once, after due_at.",
    tool="manage_concern",
)


class WhyRequest(Request):
    subject: Name | None = Field(
        None,
        description="A dimension's key or label; the id of an entry, a bubble or a source; "
        "words from a concern, a desire or a sent message; `intent` or `choice`; "
        "or `last`, for Kin's last message.",
    )


class Step(WordedChange):
    evidence: list[Said]


class Explanation(Record):
    kind: str = Field(description="The subject's ledger, or `source`, or `contact`.")
    id: str | None = None
    summary: str
    entry: dict[str, Any] | None = None
    steps: list[Step] = Field(default_factory=list, description="Its changes, oldest first.")
    rests_on: list["Explanation"] = Field(default_factory=list)
    reasons: list[Reason] = Field(default_factory=list)


WHY = Method(
    "why",
    WhyRequest,
    Explanation,
    "The chain from a subject down to the owner's words. For a source, the changes that it "
    "caused. With no subject, why Kin is or is not writing now.",
)
