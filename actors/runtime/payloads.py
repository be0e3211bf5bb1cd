"""All that actors say to each other."""

from typing import ClassVar

from kind.jobs import JobPayload, Priority
from kind.judge.interface import Proposed
from kind.mind.concerns import ConcernMove
from kind.mind.proposal import Trigger


class Tick(JobPayload):
    actor = "ticker"
    kind = "tick"
    key: ClassVar = "tick"


class Index(JobPayload):
    actor = "indexer"
    kind = "index"

    source_ids: tuple[str, ...]
    backlog: bool = False

    @property
    def priority(self) -> Priority:
        return Priority.BACKLOG if self.backlog else Priority.LIVE


class Appraise(JobPayload):
    """New experience. It names its sources, so that a bad one can spoil no later job."""

    actor = "evaluator"
    kind = "appraise"

    source_ids: tuple[str, ...]
    conflicts: int = 0


class Look(JobPayload):
    """An appraisal with no new evidence."""

    actor = "evaluator"
    kind = "look"
    priority: ClassVar = Priority.BACKLOG

    occasion: Trigger
    conflicts: int = 0

    @property
    def key(self) -> str:
        return self.occasion


class CommitAppraisal(JobPayload):
    """A judge's proposal, kept durably so that a crash does not pay for it twice."""

    actor = "evaluator"
    kind = "commit"
    priority: ClassVar = Priority.URGENT

    asked: Appraise | Look
    proposed: Proposed
    judge: str
    read_revision: int
    subject_ids: tuple[str, ...]
    citable_ids: frozenset[str]
    sayable_ids: frozenset[str]
    overlooked: tuple[ConcernMove, ...] = ()  # what the rules add to a model's proposal


class Reply(JobPayload):
    actor = "responder"
    kind = "reply"
    priority: ClassVar = Priority.URGENT

    source_ids: tuple[str, ...]  # oldest first
    alone: bool = False  # never to be answered together with others


class Compose(JobPayload):
    """Draft an approved desire."""

    actor = "responder"
    kind = "compose"

    desire_id: str
    heard_seq: int
    repeats_id: str | None = None  # the message that a first draft said again


class Deliver(JobPayload):
    actor = "sender"
    kind = "deliver"

    message_id: str
