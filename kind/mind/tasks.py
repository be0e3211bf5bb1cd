"""A task is work that the owner assigned. While it is under way it holds the work lock.

    proposed ─► open ─► completed, failed
        └────────┴────► dismissed

A task is proposed by a model in the middle of a reply, and opens only once that reply has landed.
The lock is separate from the state: an idle task releases it and stays open.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from config.settings import Work
from kind.errors import Conflict, Invalid
from kind.records import Entry, Time

# How long a proposed task waits for its reply to reach the owner.
PROPOSAL_TTL = timedelta(minutes=30)


class TaskState(StrEnum):
    PROPOSED = "proposed"
    OPEN = "open"
    COMPLETED = "completed"
    FAILED = "failed"
    DISMISSED = "dismissed"  # it was never work, and counts for nothing


class StepKind(StrEnum):
    REQUEST = "request"  # begins a new version
    ATTEMPT = "attempt"
    TOOL_RESULT = "tool_result"
    DELIVERY = "delivery"
    NOTE = "note"  # a model's own account, which proves nothing


class Status(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class Task(Entry):
    title: str
    kind: str | None = None
    state: TaskState = TaskState.OPEN
    version: int = 1
    locked: bool = True
    opened_at: Time
    asked_at: Time  # when its current version began
    active_at: Time
    review_at: Time
    closed_at: Time | None = None


class Step(Entry):
    """One thing that happened in a task. Its words are in its source."""

    task_id: str
    source_id: str
    version: int
    kind: StepKind
    status: Status | None = None
    name: str = ""
    at: Time

    @property
    def delivered(self) -> bool:
        return self.kind is StepKind.DELIVERY and self.status is Status.SUCCEEDED

    @property
    def proves_work(self) -> bool:
        return self.status is Status.SUCCEEDED and self.kind is not StepKind.ATTEMPT


def new(task_id: str, title: str, kind: str | None, settings: Work, now: datetime) -> Task:
    return Task(
        id=task_id,
        title=title,
        kind=kind,
        opened_at=now,
        asked_at=now,
        active_at=now,
        review_at=next_review(settings, now),
    )


def id_for(source_id: str) -> str:
    """Returns the id of the task that a message assigns in Kin's own conversation."""
    return source_id.replace("src_", "tas_")


def is_kins_own(task: Task) -> bool:
    """Whether no host works on the task, so that Kin's replies are its only deliveries."""
    return task.id in map(id_for, task.evidence_ids)


def next_review(settings: Work, now: datetime) -> datetime:
    return now + timedelta(minutes=settings.review_minutes)


def closed(task: Task, state: TaskState, now: datetime) -> Task:
    return task.replace(state=state, locked=False, closed_at=now)


def revised(task: Task, title: str, settings: Work, now: datetime) -> Task:
    if task.state is not TaskState.OPEN:
        raise Invalid(f"the task {task.id} is {task.state}: open a new one")
    return task.replace(
        title=title,
        version=task.version + 1,
        locked=True,
        asked_at=now,
        active_at=now,
        review_at=next_review(settings, now),
    )


def after(task: Task, step: Step) -> Task:
    """Updates a task for a new step: it retakes the lock, and a delivery hastens its review."""
    if task.state is not TaskState.OPEN:
        return task
    review_at = min(task.review_at, step.at) if step.delivered else task.review_at
    return task.replace(locked=True, active_at=step.at, review_at=review_at)


def is_idle(task: Task, hours: float, now: datetime) -> bool:
    return now - task.active_at >= timedelta(hours=hours)


def is_running(steps: Sequence[Step], settings: Work, now: datetime) -> bool:
    """Whether a step is running: until the next of its kind and name, or the idle timeout."""
    last = {(step.kind, step.name): step for step in steps}
    since = now - timedelta(hours=settings.idle_hours)
    return any(step.status is Status.RUNNING and step.at > since for step in last.values())


def verify_version(task: Task, version: int) -> None:
    if version != task.version:
        raise Conflict(f"conflict: the task is at version {task.version}, not {version}")


def verify_receipts(cited: Collection[str], steps: Sequence[Step], said: Collection[str]) -> None:
    """Raises `Invalid` unless the cited receipts prove success in the current version.

    `steps` are that version's, and `said` is what Kin has sent since. A failed delivery needs a
    later one that is cited; the judge decides whether it makes up for the failure.
    """
    if not cited:
        raise Invalid("it cites no receipt")
    proofs = {step.source_id for step in steps if step.proves_work}
    if unverified := set(cited) - proofs - set(said):
        raise Invalid(f"{len(unverified)} of its receipts show no success in this version")
    owed = False
    for step in steps:
        if step.kind is StepKind.DELIVERY and step.status is Status.FAILED:
            owed = True
        elif step.delivered and step.source_id in cited:
            owed = False
    if owed:
        raise Invalid("a delivery failed, and it cites no later one")
