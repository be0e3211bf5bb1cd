"""Every kind of job, by actor. Their `actor`, `kind` and fields are a stored format."""

from collections.abc import Set
from typing import ClassVar, Self

from pydantic import ValidationError

from kind.jobs import Job, JobPayload, Priority
from kind.judge.interface import Proposed
from kind.mind.concerns import ConcernMove
from kind.mind.proposal import Impression, Trigger


class _OnePerTarget(JobPayload):
    """Keyed by the id that it refers to, so that only one job waits for each."""

    @property
    def key(self) -> str:
        [field] = self.refers_to
        return str(getattr(self, field))


class Tick(JobPayload):
    actor = "ticker"
    kind = "tick"
    key: ClassVar = "tick"


class Appraise(JobPayload):
    """Appraises new sources. They are listed by id, so that a bad one cannot fail later jobs."""

    actor = "evaluator"
    kind = "appraise"
    refers_to = ("source_ids",)

    source_ids: tuple[str, ...]
    conflicts: int = 0
    after_sitting: bool = False  # it may wait that long, since Kin's replies give impressions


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
    """Commits a judge's proposal. It is stored, so that a crash does not repeat the model call."""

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


class CommitImpression(JobPayload):
    actor = "evaluator"
    kind = "commit_impression"
    priority: ClassVar = Priority.URGENT  # before an appraisal, which is told that it is in
    refers_to = ("source_ids",)

    source_ids: tuple[str, ...]
    impression: Impression
    judge: str
    read_revision: int


class DecideShare(_OnePerTarget):
    actor = "evaluator"
    kind = "decide_share"
    refers_to = ("exploration_id",)

    exploration_id: str


class ReviewStep(_OnePerTarget):
    actor = "evaluator"
    kind = "review_step"
    refers_to = ("step_id",)

    step_id: str


class PlanAhead(JobPayload):
    actor = "evaluator"
    kind = "plan_ahead"
    key: ClassVar = "plan"
    priority: ClassVar = Priority.BACKLOG


class Reply(JobPayload):
    actor = "responder"
    kind = "reply"
    refers_to = ("source_ids",)
    priority: ClassVar = Priority.URGENT

    source_ids: tuple[str, ...]  # oldest first
    alone: bool = False  # never to be answered together with others
    held: bool = False  # it waits, until it is due, for attachments to be read
    again: bool = False  # the owner asked for it with /retry, so it may not be silence


class Compose(JobPayload):
    """Drafts the message for an approved desire."""

    actor = "responder"
    kind = "compose"
    refers_to = ("desire_id",)

    desire_id: str
    heard_seq: int
    repeats_id: str | None = None  # the message or finding that the first draft repeated

    def without(self, gone: Set[str]) -> Self | None:
        """Keeps the job if only the message that it repeated was forgotten."""
        left = super().without(gone)
        return left.replace(repeats_id=None) if left and self.repeats_id in gone else left


class PreviewForget(JobPayload):
    """Tells the owner what their request to forget would erase, and asks for a yes."""

    actor = "responder"
    kind = "preview_forget"
    refers_to = ("request_id", "source_ids")
    request_id: str
    source_ids: tuple[str, ...] = ()
    words: str = ""  # with neither, it is about what the owner last said

    @property
    def key(self) -> str:
        return self.request_id


class Deliver(JobPayload):
    actor = "sender"
    kind = "deliver"
    refers_to = ("message_id",)

    message_id: str


class FireReminder(_OnePerTarget):
    actor = "sender"
    kind = "fire"
    refers_to = ("reminder_id",)
    priority: ClassVar = Priority.URGENT

    reminder_id: str


class WordRoutine(_OnePerTarget):
    """Words a routine that is due, and fires it."""

    actor = "responder"
    kind = "word_routine"
    refers_to = ("reminder_id",)
    priority: ClassVar = Priority.URGENT

    reminder_id: str


class Index(JobPayload):
    actor = "indexer"
    kind = "index"
    refers_to = ("source_ids",)

    source_ids: tuple[str, ...]
    backlog: bool = False

    @property
    def priority(self) -> Priority:
        return Priority.BACKLOG if self.backlog else Priority.LIVE


class RepairIndex(JobPayload):
    actor = "indexer"
    kind = "mend"
    priority: ClassVar = Priority.URGENT

    vectors: bool = False  # rebuild them even if they seem intact

    @property
    def key(self) -> str:
        return str(self.vectors)


class Reindex(JobPayload):
    actor = "indexer"
    kind = "refill"
    priority: ClassVar = Priority.BACKLOG

    after_seq: int = 0


class Forget(JobPayload):
    """Erases sources that the owner's yes in chat has already hidden.

    It has no `refers_to`: it must outlast them, to tell the owner that they are gone.
    """

    actor = "indexer"
    kind = "forget"
    priority: ClassVar = Priority.URGENT
    source_ids: tuple[str, ...]
    answer_id: str  # the yes, whose channel is told when it is done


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

    continued: bool = False  # it has rewritten a backup, and let other jobs go first

    @property
    def key(self) -> str:
        return "continued" if self.continued else self.kind


class CleanMedia(_Scrub):
    kind = "erase_media"


class CleanRuns(_Scrub):
    kind = "erase_runs"


class DailyBackup(JobPayload):
    actor = "indexer"
    kind = "daily_backup"
    key: ClassVar = kind


class ReplayQueries(JobPayload):
    actor = "indexer"
    kind = "replay_queries"
    key: ClassVar = kind
    priority: ClassVar = Priority.BACKLOG


class EmbedNext(JobPayload):
    """Embeds the next sources that have no vector in this space."""

    actor = "embedder"
    kind = "sweep"

    space: int

    @property
    def key(self) -> str:
        return str(self.space)


class Embed(JobPayload):
    """Retries part of a failed batch. Each failure halves it, down to the text at fault."""

    actor = "embedder"
    kind = "embed"
    priority: ClassVar = Priority.URGENT

    space: int
    seqs: tuple[int, ...]


class Perceive(JobPayload):
    """Describes, transcribes or reads a message's attachments."""

    actor = "embedder"
    kind = "perceive"
    refers_to = ("source_id",)

    source_id: str
    reply: bool = False
    backlog: bool = False
    late: bool = False  # the reply and the appraisal have gone ahead without it

    @property
    def priority(self) -> Priority:
        return Priority.BACKLOG if self.backlog else Priority.URGENT


class _Consolidation(JobPayload):
    actor = "consolidator"

    historical: bool = False

    @property
    def priority(self) -> Priority:
        return Priority.BACKLOG if self.historical else Priority.LIVE


class Gather(_Consolidation):
    """Makes a batch of the next waiting messages."""

    kind = "gather"

    batches: int | None = None  # how many in a row; None means until nothing is waiting

    @property
    def key(self) -> str:
        return "history" if self.historical else "live"


class Consolidate(_Consolidation):
    """Consolidates one batch, listed by id so that a bad source cannot fail later batches."""

    kind = "consolidate"
    refers_to = ("source_ids",)

    source_ids: tuple[str, ...]
    facts_only: bool = False
    then: Gather | None = None

    @property
    def key(self) -> str | None:
        return " ".join(self.source_ids) if self.facts_only else None


class ConsolidateHistory(Consolidate):
    """A separate job kind, so that the queue shows whether an import is being consolidated."""

    kind = "consolidate_history"

    historical: bool = True


class Summarise(_Consolidation, _OnePerTarget):
    kind = "summarise"
    refers_to = ("node_id",)

    node_id: str


class ReadStatements(JobPayload):
    """Has the rules read the owner's next messages for standing statements."""

    actor = "consolidator"
    kind = "read_statements"
    key: ClassVar = kind


class AddCues(JobPayload):
    actor = "consolidator"
    kind = "add_cues"
    key: ClassVar = kind
    priority: ClassVar = Priority.BACKLOG


class Compact(JobPayload):
    actor = "consolidator"
    kind = "compact"

    for_host: bool = False


class Recompact(JobPayload):
    """Rewrites a summary after one of its messages was corrected or forgotten."""

    actor = "consolidator"
    kind = "recompact"
    refers_to = ("compaction_id",)

    compaction_id: str


class Compress(JobPayload):
    actor = "consolidator"
    kind = "compress"
    refers_to = ("digest_id",)
    priority: ClassVar = Priority.BACKLOG

    digest_id: str


class StartRun(JobPayload):
    """Starts a run for a desire or a task. With neither, only closes a run left open."""

    actor = "explorer"
    kind = "pursue"
    refers_to = ("desire_id", "task_id")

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
    refers_to = ("exploration_id",)
    priority: ClassVar = Priority.URGENT  # ahead of the next run, which may take twenty minutes

    exploration_id: str
    folder: str  # under the home's runs


class ReviewLock(_OnePerTarget):
    actor = "lock_reviewer"
    kind = "review"
    refers_to = ("task_id",)

    task_id: str


class Audit(JobPayload):
    actor = "auditor"
    kind = "audit"
    key: ClassVar = "audit"
    priority: ClassVar = Priority.BACKLOG


class Disown(JobPayload):
    """Asks a model which trait the owner has denied, without waiting for the daily review."""

    actor = "auditor"
    kind = "disown"
    refers_to = ("source_id",)
    priority: ClassVar = Priority.URGENT

    source_id: str
    confirm: bool = False


PAYLOADS: dict[str, type[JobPayload]] = {
    each.kind: each
    for each in list(vars().values())
    if isinstance(each, type) and issubclass(each, JobPayload) and hasattr(each, "kind")
}


def payload_of(job: Job) -> JobPayload | None:
    """Parses a job's payload. Returns None for a corrupt job, which fails when it is run."""
    try:
        return PAYLOADS[job.kind].model_validate_json(job.payload)
    except (KeyError, ValidationError):
        return None
