"""A task is work that the owner assigned. While it is under way it holds the work lock.

    proposed ─► open ─► completed, failed
        └────────┴────► dismissed

A task is proposed by a model in the middle of a reply, and opens only once that reply has landed.
The lock is separate from the state: an idle task releases it and stays open.
"""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import takewhile

from config.settings import Work
from kind.errors import Conflict, Invalid
from kind.mind.desires import ExplorationTarget
from kind.mind.explorations import RunKind
from kind.mind.history import Change
from kind.mind.sources import Source
from kind.mind.text.words import topic_terms
from kind.records import Entry, Time

# How long a proposed task waits for its reply to reach the owner.
PROPOSAL_TTL = timedelta(minutes=30)

# The history's actions for a review that kept the lock: by its verdict, or for want of one.
KEPT, UNDECIDED = "keep", "wait"
# The wait between reviews, in `work.review_minutes`, by how many in a row have kept the lock.
REVIEW_BACKOFF = (1, 3, 9, 27)

# The kinds of task that look something up, and where. Any other kind makes a file.
_LOOKUPS: dict[str, ExplorationTarget] = {"research": "knowledge", "computer": "computer"}
_ENDING_CUE = re.compile(
    "算了|不用|不要了|不需要|[别不]做|[别不]查|[别不]写|取消|收到|拿到了|搞定"
    r"|\b(?:never ?mind|cancel|forget it|drop it|no need|don'?t bother|got it|received)\b"
)


class TaskState(StrEnum):
    PROPOSED = "proposed"
    OPEN = "open"
    COMPLETED = "completed"
    FAILED = "failed"
    DISMISSED = "dismissed"  # it was called off or was never work, and counts for nothing


UNFINISHED = (TaskState.PROPOSED, TaskState.OPEN)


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
    """Whether the task was taken on in Kin's own chat, so that an executor does it, and no host."""
    return task.id in map(id_for, task.evidence_ids)


def run_for(kind: str | None) -> tuple[RunKind, ExplorationTarget]:
    """Returns the run that a task of this kind needs."""
    target = _LOOKUPS.get((kind or "").casefold())
    return ("explore", target) if target else ("create", "knowledge")


def next_review(settings: Work, now: datetime) -> datetime:
    return now + timedelta(minutes=settings.review_minutes)


def is_worth_reviewing(
    task: Task, history: Sequence[Change], heard: Sequence[Source], settings: Work, now: datetime
) -> bool:
    """Whether a new review could end differently from the last.

    `history` is the task's latest changes, and `heard` the owner's latest messages. Other talk than
    of the task seldom ends it, so that waits longer each time, as does a review that failed.
    """
    reviews = list(takewhile(lambda each: each.action in (KEPT, UNDECIDED), reversed(history)))
    if not reviews:
        return True
    last = reviews[0]
    unread = [each.text for each in heard if each.recorded_at >= last.recorded_at]
    if any(_bears_on(task, text) for text in unread):
        return True
    wait = timedelta(minutes=settings.review_minutes) * REVIEW_BACKOFF[: len(reviews)][-1]
    return (bool(unread) or last.action == UNDECIDED) and now >= last.recorded_at + wait


def _bears_on(task: Task, text: str) -> bool:
    return bool(_ENDING_CUE.search(text.casefold()) or topic_terms(text) & topic_terms(task.title))


def closed(task: Task, state: TaskState, now: datetime) -> Task:
    return task.replace(state=state, locked=False, closed_at=now)


def revised(task: Task, title: str, settings: Work, now: datetime) -> Task:
    if task.state is not TaskState.OPEN:
        raise Invalid(
            f"the task {task.id} is {task.state}: open a new one",
            zh=f"任务 {task.id} 已经结束了，请新开一个",
        )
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
        raise Conflict(
            f"conflict: the task is at version {task.version}, not {version}",
            zh=f"任务已经更新到第 {task.version} 版，不是第 {version} 版",
        )


def verify_receipts(cited: Collection[str], steps: Sequence[Step]) -> None:
    """Raises `Invalid` unless the cited receipts prove success in the current version.

    `steps` are that version's. A failed delivery needs a later one that is cited; the judge decides
    whether it makes up for the failure.
    """
    if not cited:
        raise Invalid("it cites no receipt", zh="没有回执可以证明")
    proofs = {step.source_id for step in steps if step.proves_work}
    if unverified := set(cited) - proofs:
        raise Invalid(
            f"{len(unverified)} of its receipts show no success in this version",
            zh=f"有 {len(unverified)} 份回执不能证明这一版做成了",
        )
    owed = False
    for step in steps:
        if step.kind is StepKind.DELIVERY and step.status is Status.FAILED:
            owed = True
        elif step.delivered and step.source_id in cited:
            owed = False
    if owed:
        raise Invalid(
            "a delivery failed, and it cites no later one",
            zh="有一次发送失败了，之后也没有成功的记录",
        )
