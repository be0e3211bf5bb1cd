"""What the explorer is asked to do."""

from kind.jobs import JobPayload, Priority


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
