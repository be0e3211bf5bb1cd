"""The dependencies that every handler gets. Owns no thread, so tests can build one."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from random import Random

from actors.runtime.metrics import Metrics
from actors.runtime.token_meter import RoleMeter
from config.files import Config
from config.models import Endpoint, ModelRole
from config.settings import Settings
from kind.clock import Clock
from kind.errors import KinError
from kind.home import Home
from kind.jobs import Job, JobPayload
from kind.judge.client import ModelClient
from kind.judge.connection import KnownQuirks
from kind.judge.faults import Fault
from kind.judge.interface import Judge
from kind.judge.model import ModelJudge
from kind.judge.rules import RulesJudge
from store import Store


@dataclass
class World:
    home: Home
    store: Store
    clock: Clock
    config: Config  # replaced whole when its files change
    environ: Mapping[str, str]
    metrics: Metrics = field(default_factory=Metrics)
    random: Random = field(default_factory=Random)
    stopping: threading.Event = field(default_factory=threading.Event)
    host_wrote: threading.Event = field(default_factory=threading.Event)  # since the last `settle`
    failed_hooks: dict[str, type[Exception]] = field(default_factory=dict)  # from their last runs
    # Kept only while the daemon runs, since a server may be upgraded.
    model_quirks: KnownQuirks = field(default_factory=dict)
    model_faults: dict[ModelRole, Fault] = field(default_factory=dict)
    speech_rests_until: datetime | None = None  # after it failed
    backup_hour: datetime | None = None  # when a tick last asked whether a backup is due
    backup_error: KinError | None = None  # from the last try at a daily one

    @property
    def settings(self) -> Settings:
        return self.config.settings

    def now(self) -> datetime:
        return self.clock.now()

    def endpoint(self, role: ModelRole) -> Endpoint | None:
        return self.settings.model.endpoint(role, self.environ, self.home.credentials)

    def model(
        self, role: ModelRole, *, budgeted: bool = True, give_up: Callable[[], bool] = lambda: False
    ) -> ModelClient | None:
        """Returns the role's metered model client, or None if rules are used."""
        endpoint = self.endpoint(role)
        if endpoint is None:
            return None
        meter = RoleMeter(
            self.store,
            self.clock,
            self.settings,
            self.metrics,
            role,
            endpoint,
            budgeted,
            self.model_faults,
        )
        return ModelClient(
            endpoint, meter, lambda: self.stopping.is_set() or give_up(), self.model_quirks
        )

    def judge(self, role: ModelRole, *, give_up: Callable[[], bool] = lambda: False) -> Judge:
        """Returns the role's judge. A failing model never falls back to rules: its job waits."""
        client = self.model(role, give_up=give_up)
        return ModelJudge(client) if client else RulesJudge()

    def enqueue(self, payload: JobPayload, due_at: datetime | None = None) -> None:
        """Enqueues a job in the caller's transaction."""
        self.store.jobs.put(payload, self.now(), due_at)

    def enqueue_once(self, payload: JobPayload) -> None:
        """Enqueues a job unless one with the same kind and key exists, in any state.

        For work that each tick requests until it is done. A quarantined job counts too, or one that
        keeps failing would keep costing model calls.
        """
        if not self.store.jobs.has_job(payload):
            self.enqueue(payload)

    @contextmanager
    def finishing(self, job: Job) -> Iterator[None]:
        """Opens the transaction that stores a job's result, and finishes the job in it."""
        with self.store.write():
            self.store.jobs.finish(job)
            yield

    def finish(self, job: Job) -> None:
        """Ends a job that has nothing to store."""
        with self.store.write():
            self.store.jobs.finish(job)
