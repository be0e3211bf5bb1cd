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


class _Consolidation(JobPayload):
    actor = "consolidator"

    historical: bool = False

    @property
    def priority(self) -> Priority:
        return Priority.BACKLOG if self.historical else Priority.LIVE


class Gather(_Consolidation):
    """Make a batch of the next messages that are waiting."""

    kind = "gather"

    batches: int | None = None  # how many in a row; with none, until nothing waits

    @property
    def key(self) -> str:
        return "history" if self.historical else "live"


class Consolidate(_Consolidation):
    """One batch. It names its sources, so that a bad one can spoil no later batch."""

    kind = "consolidate"

    source_ids: tuple[str, ...]
    facts_only: bool = False
    then: Gather | None = None

    @property
    def key(self) -> str | None:
        return " ".join(self.source_ids) if self.facts_only else None


class ConsolidateHistory(Consolidate):
    """A kind of its own, so that the queue can tell whether an import is being read."""

    kind = "consolidate_history"

    historical: bool = True


class Summarise(_Consolidation):
    kind = "summarise"

    node_id: str

    @property
    def key(self) -> str:
        return self.node_id


class Compact(JobPayload):
    actor = "consolidator"
    kind = "compact"

    for_host: bool = False


class Recompact(JobPayload):
    """Write a summary again, since one of its messages was corrected or forgotten."""

    actor = "consolidator"
    kind = "recompact"

    compaction_id: str


class Compress(JobPayload):
    actor = "consolidator"
    kind = "compress"
    priority: ClassVar = Priority.BACKLOG

    digest_id: str


class EmbedNext(JobPayload):
    """Embed the next sources that have no vector in this space."""

    actor = "embedder"
    kind = "sweep"

    space: int

    @property
    def key(self) -> str:
        return str(self.space)


class Embed(JobPayload):
    """Some of a batch that failed. Halved at each failure, it ends as the text at fault."""

    actor = "embedder"
    kind = "embed"
    priority: ClassVar = Priority.URGENT

    space: int
    seqs: tuple[int, ...]


class _Scrub(JobPayload):
    actor = "indexer"

    @property
    def key(self) -> str:
        return self.kind


class Vacuum(_Scrub):
    kind = "erase"


class Checkpoint(_Scrub):
    kind = "erase_log"


class CleanBackups(_Scrub):
    kind = "erase_backups"


class CleanRuns(_Scrub):
    kind = "erase_runs"


class RepairIndex(JobPayload):
    actor = "indexer"
    kind = "mend"
    priority: ClassVar = Priority.URGENT

    vectors: bool = False  # even if they seem sound

    @property
    def key(self) -> str:
        return str(self.vectors)


class Reindex(JobPayload):
    actor = "indexer"
    kind = "refill"
    priority: ClassVar = Priority.BACKLOG

    after_seq: int = 0


class ReplayQueries(JobPayload):
    actor = "indexer"
    kind = "replay_queries"
    key: ClassVar = kind
    priority: ClassVar = Priority.BACKLOG


class FireReminder(JobPayload):
    actor = "sender"
    kind = "fire"
    priority: ClassVar = Priority.URGENT

    reminder_id: str

    @property
    def key(self) -> str:
        return self.reminder_id


class ReviewLock(JobPayload):
    actor = "lock_reviewer"
    kind = "review"

    task_id: str

    @property
    def key(self) -> str:
        return self.task_id


class Audit(JobPayload):
    actor = "auditor"
    kind = "audit"
    key: ClassVar = "audit"
    priority: ClassVar = Priority.BACKLOG


class Disown(JobPayload):
    """Asks a model which trait the owner has denied. It is no review, so it waits for no day."""

    actor = "auditor"
    kind = "disown"
    priority: ClassVar = Priority.URGENT

    source_id: str
    confirm: bool = False


class StartRun(JobPayload):
    """A run for a desire or a task. With neither, it only closes a run that was left open."""

    actor = "explorer"
    kind = "pursue"

    desire_id: str | None = None
    task_id: str | None = None

    @property
    def key(self) -> str:
        return self.task_id or self.desire_id or self.kind

    @property
    def priority(self) -> Priority:
        return Priority.LIVE if self.task_id else Priority.BACKLOG


class Inspect(JobPayload):
    actor = "explorer"
    kind = "inspect"
    priority: ClassVar = Priority.URGENT  # ahead of the next run, which may take twenty minutes

    exploration_id: str
    folder: str  # under the home's runs


class PlanAhead(JobPayload):
    actor = "evaluator"
    kind = "plan_ahead"
    key: ClassVar = "plan"
    priority: ClassVar = Priority.BACKLOG


class ReviewStep(JobPayload):
    actor = "evaluator"
    kind = "review_step"

    step_id: str

    @property
    def key(self) -> str:
        return self.step_id


class DecideShare(JobPayload):
    actor = "evaluator"
    kind = "decide_share"

    exploration_id: str

    @property
    def key(self) -> str:
        return self.exploration_id
