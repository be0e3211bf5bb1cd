"""The durable queues, one for each actor."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import peewee

from kind.errors import Interrupted
from kind.jobs import ALIVE, Job, JobPayload, JobState, Priority, Queue
from store.db.database import Database
from store.db.prepared import among
from store.db.rows import COUNT, Rows
from store.db.times import is_time, unstamp

QUEUED, RUNNING, PARKED, QUARANTINED = JobState
_NEVER = datetime.max.replace(tzinfo=UTC)
_PUT = (
    "INSERT INTO job (actor, kind, key, priority, payload, created_at, due_at, "
    f"state, attempts, waits) VALUES (?, ?, ?, ?, ?, ?, ?, '{QUEUED}', 0, 0)"
)


class Jobs(Rows[Job]):
    name = "job"
    record = Job

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self.announce: Callable[[str], None] = lambda actor: None
        self.invalidated: set[int] = set()  # running jobs that must start afresh

    def put(self, payload: JobPayload, now: datetime, due_at: datetime | None = None) -> None:
        """Enqueues a job, unless one with the same kind and key is already waiting."""
        self.db.check_save(payload)
        if payload.key is not None and (same := self.waiting(type(payload), payload.key)):
            if same.created_at > now:  # the clock was set back, and it would wait as long again
                self.update(same.replace(created_at=now, due_at=due_at or now))
            return
        address = (payload.actor, payload.kind, payload.key, payload.priority)
        self.db.execute(_PUT, *address, payload.model_dump_json(), now, due_at or now)
        self._announce(payload.actor)

    def waiting(self, kind: type[JobPayload], key: str | None = None) -> Job | None:
        """Returns the newest job of a kind that has yet to run."""

        def build(kind: object, key: object) -> object:
            query = self._where(self._matches(kind, key), self.c.state.in_((QUEUED, PARKED)))
            return query.order_by(self.c.id.desc()).limit(1)

        return self._first(build, kind.kind, key)

    def has_job(self, payload: JobPayload) -> bool:
        """Whether there is a job of its kind and key, in any state."""

        def build(kind: object, key: object) -> object:
            return self.table.select(self.c.id).where(self._matches(kind, key)).limit(1)

        return self.db.scalar(build, payload.kind, payload.key) is not None

    def alive(self, kind: type[JobPayload]) -> list[Job]:
        """Returns the queued, running and parked jobs of a kind, oldest first."""

        def build(kind: object) -> object:
            return self._where(self.c.kind == kind, self.c.state.in_(ALIVE)).order_by(self.c.id)

        return self._select(build, kind.kind)

    def failed(self, actor: str, states: Sequence[JobState] = ALIVE) -> list[Job]:
        """Returns an actor's jobs that have met an error, oldest first."""

        def build(actor: object, states: object) -> object:
            query = self._where(self.c.actor == actor, among(self.c.state, states))
            return query.where(self.c.error.is_null(False)).order_by(self.c.id)

        return self._select(build, actor, states)

    def next_due(self, actor: str, now: datetime) -> int | None:
        """Returns the id of the next job to run, even if its row is corrupt."""

        def build(actor: object, now: object) -> object:
            query = self.table.select(self.c.id).where(self.c.actor == actor, self._due(now))
            return query.order_by(self.c.priority, self.c.due_at, self.c.id).limit(1)

        job_id: int | None = self.db.scalar(build, actor, now)
        return job_id

    def quarantine(self, job_id: int, now: datetime) -> None:
        """Quarantines a corrupt row, and repairs it enough to be listed and retried."""
        counts = {"priority": Priority.LIVE, "attempts": 0, "waits": 0}
        times = {"created_at": now, "due_at": now}
        error = "its row was damaged"
        self._update({"id": job_id, "state": QUARANTINED, "error": error} | counts | times)

    def quarantine_strays(self, actors: Mapping[str, str], stand_in: str, now: datetime) -> None:
        """Quarantines rows with an unknown actor or state. `actors` maps job kind to actor."""

        def build(actors: object, states: object) -> object:
            known = among(self.c.actor, actors) & among(self.c.state, states)
            return self.table.select(self.c.id, self.c.kind).where(~known)

        for job_id, kind in self.db.run(build, set(actors.values()), list(JobState)).fetchall():
            self._update({"id": job_id, "actor": actors.get(kind, stand_in)})
            self.quarantine(job_id, now)

    def update(self, job: Job) -> None:
        self._update(self._row(job))
        if job.state is QUEUED:
            self._announce(job.actor)

    def finish(self, job: Job) -> None:
        if job.id in self.invalidated:
            raise Interrupted  # its result is dropped with this transaction, and it runs afresh
        self.drop(job)

    def drop(self, job: Job) -> None:
        self._delete(job.id)

    def invalidate_running(self) -> None:
        running = self.db.run(lambda: self.table.select(self.c.id).where(self.c.state == RUNNING))
        self.invalidated.update(job_id for (job_id,) in running)

    def requeue(self, actor: str, state: JobState) -> int:
        """Requeues an actor's running or parked jobs, and returns how many."""

        def build(actor: object, state: object) -> object:
            query = self.table.update(state=QUEUED)
            return query.where(self.c.actor == actor, self.c.state == state)

        if count := self.db.run(build, actor, state).rowcount:
            self._announce(actor)
        return count

    def exist(
        self,
        *kinds: type[JobPayload],
        states: Sequence[JobState] = tuple(JobState),
        due_by: datetime = _NEVER,
    ) -> bool:
        def build(kinds: object, states: object, due_by: object) -> object:
            query = self.table.select(self.c.id).where(among(self.c.kind, kinds))
            return query.where(among(self.c.state, states), self.c.due_at <= due_by).limit(1)

        return self.db.scalar(build, [each.kind for each in kinds], states, due_by) is not None

    def busy_actors(self, now: datetime) -> set[str]:
        """Returns the actors that have a job running or due."""

        def build(now: object) -> object:
            busy = self._due(now) | (self.c.state == RUNNING)
            return self.table.select(self.c.actor).where(busy).distinct()

        return {actor for (actor,) in self.db.run(build, now)}

    def queue(self, actor: str, now: datetime) -> Queue:
        def build(actor: object) -> object:
            query = self.table.select(self.c.state, COUNT, peewee.fn.MIN(self.c.due_at))
            return query.where(self.c.actor == actor).group_by(self.c.state)

        queued, quarantined, oldest = 0, 0, now
        for state, count, due_at in self.db.run(build, actor):
            if state == QUARANTINED:
                quarantined = count
            else:
                queued, oldest = queued + count, min(oldest, unstamp(due_at) or now)
        return Queue(queued=queued, quarantined=quarantined, age_s=(now - oldest).total_seconds())

    def listed(self, state: JobState | None, limit: int) -> list[Job]:
        """Lists jobs, the quarantined first, since those need a person."""

        def build(states: object, limit: object) -> object:
            query = self._where(among(self.c.state, states))
            return query.order_by(self.c.state != QUARANTINED, self.c.id).limit(limit)

        return self._select(build, [state] if state else list(JobState), limit)

    def _matches(self, kind: object, key: object) -> Any:
        return (self.c.kind == kind) & peewee.Expression(self.c.key, "IS", key)

    def _due(self, now: object) -> Any:
        """Builds the test for a due job. A corrupt time is due at once, or it would never run."""
        return (self.c.state == QUEUED) & ((self.c.due_at <= now) | ~is_time(self.c.due_at))

    def _announce(self, actor: str) -> None:
        self.db.after_commit(lambda: self.announce(actor))
