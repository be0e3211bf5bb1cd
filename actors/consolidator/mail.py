"""What the consolidator is asked to do. Each names its subject by id, and holds no text."""

from kind.jobs import JobPayload, Priority


class _Work(JobPayload):
    actor = "consolidator"

    historical: bool = False

    @property
    def priority(self) -> Priority:
        return Priority.BACKLOG if self.historical else Priority.LIVE


class Gather(_Work):
    """Make a batch of the next messages that are waiting."""

    kind = "gather"

    batches: int | None = None  # how many in a row; with none, until nothing waits

    @property
    def key(self) -> str:
        return "history" if self.historical else "live"


class Consolidate(_Work):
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


class Summarise(_Work):
    kind = "summarise"

    node_id: str

    @property
    def key(self) -> str:
        return self.node_id
