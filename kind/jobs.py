"""Job records, and their state transitions: claim, retry with backoff, and quarantine."""

from collections.abc import Set
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from typing import ClassVar, Self

from kind.records import Record, Time

MAX_ATTEMPTS = 5
_FIRST_BACKOFF = timedelta(seconds=20)
_LONGEST_BACKOFF = timedelta(minutes=15)


class Priority(IntEnum):
    URGENT = 0
    LIVE = 1
    BACKLOG = 2


class JobPayload(Record):
    """A request to an actor. It is stored as a job, so its fields are a stored format."""

    actor: ClassVar[str]
    kind: ClassVar[str]
    # The fields that hold the id, or a tuple of the ids, of what the job works on.
    refers_to: ClassVar[tuple[str, ...]] = ()

    @property
    def key(self) -> str | None:
        """The deduplication key: a payload is not enqueued while one with its key waits."""
        return None

    @property
    def priority(self) -> Priority:
        return Priority.LIVE

    def without(self, gone: Set[str]) -> Self | None:
        """Returns the payload minus forgotten ids, or None if nothing is left to do."""
        left = {}
        for name in self.refers_to:
            ids = getattr(self, name)
            if isinstance(ids, tuple):
                left[name] = tuple(each for each in ids if each not in gone)
            if ids in gone or (ids and left.get(name) == ()):
                return None
        return self.replace(**left)


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PARKED = "parked"  # until its model may be used again
    QUARANTINED = "quarantined"  # until a person retries it


ALIVE = (JobState.QUEUED, JobState.RUNNING, JobState.PARKED)


class Job(Record):
    id: int
    actor: str
    kind: str
    key: str | None
    payload: str
    priority: int
    state: JobState = JobState.QUEUED
    created_at: Time
    due_at: Time
    attempts: int = 0
    waits: int = 0
    error: str | None = None


class Queue(Record):
    queued: int
    quarantined: int
    age_s: float


def claimed(job: Job) -> Job:
    """Marks a job running. The attempt counts now, so one that kills the daemon is bounded."""
    if job.attempts >= MAX_ATTEMPTS:
        return job.replace(state=JobState.QUARANTINED, error=job.error or "it never finished")
    return job.replace(state=JobState.RUNNING, attempts=job.attempts + 1)


def failed(job: Job, error: str, jitter: float, now: datetime) -> Job:
    if job.attempts >= MAX_ATTEMPTS:
        return job.replace(state=JobState.QUARANTINED, error=error)
    return job.replace(
        state=JobState.QUEUED, error=error, due_at=now + _backoff(job.attempts, jitter)
    )


def postponed(job: Job, why: str, at_least: timedelta, jitter: float, now: datetime) -> Job:
    """Requeues a job that waits on something external, such as the network, at no attempt."""
    waits = job.waits + 1
    due_at = now + max(_backoff(waits, jitter), at_least)
    return released(job, JobState.QUEUED).replace(error=why, waits=waits, due_at=due_at)


def released(job: Job, state: JobState) -> Job:
    return job.replace(state=state, attempts=job.attempts - 1)


def retried(job: Job, now: datetime) -> Job:
    return job.replace(state=JobState.QUEUED, attempts=0, waits=0, due_at=now)


def _backoff(times: int, jitter: float) -> timedelta:
    """Returns the exponential retry delay. `jitter` is a random number from 0 to 1."""
    grown = _FIRST_BACKOFF * (1 << min(2 * (times - 1), 12))
    return min(grown, _LONGEST_BACKOFF) * (1 + jitter / 2)
