"""Methods about the daemon itself."""

from typing import Annotated, Literal

from pydantic import Field

from config.language import Language
from kind.jobs import JobState, Queue
from kind.judge.faults import Fault
from kind.mind.budget import Spend
from kind.mind.contact.gate import Pause
from kind.protocol.method import Limit, Method, Nothing, Request
from kind.records import Name, Record, Time


class ActorStatus(Queue):
    alive: bool
    restarts: int


class ModelFault(Record):
    code: Fault
    cause: str = Field(description="A clause, in the home's language.")
    remedy: str = Field(description="A sentence, in the home's language.")
    failing: bool = Field(description="False if the model answers, but lacks something.")
    next_try_at: Time | None = Field(description="Null if no job will try it again by itself.")


class ModelStatus(Record):
    name: str
    provider: str
    paused: str | None
    fault: ModelFault | None = Field(description="What its last call showed to be wrong.")


class BudgetStatus(Record):
    daily_tokens: int
    used_tokens: int
    spent: bool
    roles: dict[str, Spend]
    usd: float | None = Field(
        description="What today's calls cost. Null if there were none, or a price is not known."
    )
    usd_by_role: dict[str, float] = Field(description="The same, for each role that is priced.")


class Status(Record):
    version: str
    pid: int
    now: Time
    simulated_clock: bool
    name: str
    language: Language
    timezone: str
    actors: dict[str, ActorStatus]
    sources: int
    settings_error: str | None
    settings_error_text: str | None = Field(description="The same, in the home's language.")
    damaged: list[str] = Field(description="Rows that could not be read, and were left out.")
    store_faults: list[str] = Field(
        description="A full disk, a failed backup, or damage and its repair."
    )
    store_faults_text: list[str] = Field(description="The same, in the home's language.")
    backup_error: str | None = Field(
        description="Why today's backup failed. It is also in `store_faults`."
    )
    labels: dict[str, str] = Field(description="What the owner calls each actor and model role.")
    platforms: dict[str, str] = Field(description="What the owner calls each chat platform.")
    models: dict[str, ModelStatus | None] = Field(description="By role; null where rules serve.")
    budget: BudgetStatus
    pause: Pause
    web: str | None
    web_error: str | None
    web_error_text: str | None = Field(description="The same, in the home's language.")


STATUS = Method("status", Nothing, Status, "The daemon's health, queues, models and spend.")


class UsageRequest(Request):
    days: Annotated[int, Field(ge=1, le=90)] = 14


class DayUsage(Record):
    start: Time
    tokens: int


class UsageList(Record):
    days: list[DayUsage]


USAGE_DAYS = Method(
    "usage.days", UsageRequest, UsageList, "The tokens used on each recent day, oldest first."
)


class JobsRequest(Request):
    state: JobState | None = None
    limit: Limit = 100


class JobView(Record):
    id: int
    actor: str
    kind: str
    state: JobState
    attempts: int
    created_at: Time
    due_at: Time
    error: str | None
    label: str = Field(description="What it does, in the home's language.")
    error_text: str | None = Field(description="`error`, in plain words of the home's language.")


class JobList(Record):
    jobs: list[JobView]


JOBS_LIST = Method("jobs.list", JobsRequest, JobList, "Unfinished jobs, quarantined ones first.")


class RetryRequest(Request):
    id: Annotated[int, Field(ge=0, lt=2**63)] | None = Field(
        None, description="Without it, every quarantined job and every reply that has failed."
    )


class Retried(Record):
    retried: int


JOBS_RETRY = Method(
    "jobs.retry",
    RetryRequest,
    Retried,
    "Runs a job again, now. A reply that is being written is begun afresh.",
)

MODEL_RESUME = Method(
    "model.resume", Nothing, Retried, "Tries every paused or failing model again, now."
)


class SettleRequest(Request):
    actors: list[Name] | None = None
    timeout_s: Annotated[float, Field(ge=0, le=3600)] = 60


class Settled(Record):
    settled: bool


SETTLE = Method(
    "settle",
    SettleRequest,
    Settled,
    "Answers when the actors have no job due or running, and with an error if the time runs out.",
)


class AdvanceRequest(Request):
    seconds: Annotated[float, Field(ge=0, le=20 * 366 * 86_400)]


class Now(Record):
    now: Time


CLOCK_ADVANCE = Method(
    "clock.advance", AdvanceRequest, Now, "Moves a simulated clock on, and runs one tick."
)


class Examined(Record):
    damaged: list[Literal["words", "vectors", "records"]] = Field(
        description="`index.rebuild` mends the words and the vectors; records need a backup."
    )


DATABASE_CHECK = Method(
    "database.check", Nothing, Examined, "Reads all of the database for damage. Changes nothing."
)


class RebuildRequest(Request):
    vectors: bool = Field(False, description="Compute them again even if they seem sound.")


INDEX_REBUILD = Method(
    "index.rebuild",
    RebuildRequest,
    Nothing,
    "Begins to make the search index again from the sources. `status` says so until it is done.",
)

DAEMON_STOP = Method("daemon.stop", Nothing, Nothing, "Stops the daemon, as SIGTERM does.")
