"""What a judge proposes. None of it is trusted until the rules have checked it."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from config.dimensions import Dimension
from config.settings import Settings
from config.values import Score
from kind.mind.affect.scores import Driven, Motivation
from kind.mind.affect.signals import Minutes, SignalKind, SignalMove
from kind.mind.affect.stances import ChoiceMove, IntentMove
from kind.mind.concerns import ConcernMove
from kind.mind.continuity import Advice
from kind.mind.desires import DesireMove
from kind.records import Basis, Citations, Cited, Confidence, Entry, Line, Name, Record, Time


class Trigger(StrEnum):
    """Why an appraisal was asked for."""

    EXPERIENCE = "experience"
    CONCERN_DUE = "concern_due"
    DRIVE_CROSSED = "drive_crossed"
    FREE_TO_WRITE = "free_to_write"
    FREE_TO_EXPLORE = "free_to_explore"
    MESSAGE_SENT = "message_sent"
    QUIET_LOOK = "quiet_look"


Trigger.__name__ = Trigger.__qualname__ = "Occasion"  # its name in the released MCP schemas


class Meaning(Record):
    meaning: Line
    confidence: Confidence
    basis: Basis
    topic: Name | None = None


class Understanding(Entry, Meaning):
    """What a judge took an event to mean."""

    at: Time


class MeaningMove(Meaning):
    evidence_ids: Citations


class ScoreMove(Cited):
    dimension: Dimension
    value: Score


class DriveMove(Motivation):
    dimension: Driven
    evidence_ids: Citations


class Decision(Record):
    action: Literal["speak", "explore", "wait"]
    reason: Line
    desire_id: Name | None = None


class Proposal(Record):
    understanding: MeaningMove | None = None
    scores: tuple[ScoreMove, ...] = ()
    drives: tuple[DriveMove, ...] = ()
    signals: tuple[SignalMove, ...] = ()
    concerns: tuple[ConcernMove, ...] = ()
    desires: tuple[DesireMove, ...] = ()
    expression_intent: IntentMove | None = None
    current_choice: ChoiceMove | None = None
    new_segment: Advice | None = None
    decision: Decision
    look_again_minutes: float | None = None


class Impression(Record):
    """What the reply's own call felt about the messages that it answers."""

    model_config = ConfigDict(extra="ignore")

    reason: str = Field("", max_length=300)
    scores: dict[Dimension, Score] = Field(default_factory=dict)
    signals: dict[SignalKind, Minutes] = Field(default_factory=dict)
    needs_thought: bool = False


class Appraisal(Entry):
    """That an appraisal took place: its decision, and each part of it that was refused."""

    at: Time
    occasion: Trigger
    decision: Literal["speak", "explore", "wait", "skipped"]
    refused: tuple[str, ...] = ()


class Movement(NamedTuple):
    dimension: Dimension
    value: float | None
    motivation: Motivation | None
    reason: str
    evidence_ids: tuple[str, ...]


def score_moves(proposal: Proposal) -> Iterator[Movement]:
    """Yields one move per dimension. A drive joins its score, since it starts from that value."""
    drives: dict[Dimension, DriveMove] = {drive.dimension: drive for drive in proposal.drives}
    for score in proposal.scores:
        drive = drives.pop(score.dimension, None)
        cited = score.evidence_ids + (drive.evidence_ids if drive else ())
        yield Movement(score.dimension, score.value, drive, score.reason, cited)
    for drive in drives.values():
        yield Movement(drive.dimension, None, drive, drive.reason or "", drive.evidence_ids)


def next_look(minutes: float | None, settings: Settings, now: datetime) -> datetime:
    low, high = settings.appraisal.look_min_minutes, settings.appraisal.look_max_minutes
    return now + timedelta(minutes=high if minutes is None else min(max(minutes, low), high))
