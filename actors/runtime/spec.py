"""How an actor declares itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from actors.runtime.world import World
from config.models import ModelRole
from kind.jobs import Job, JobPayload

# Two calls at the longest deadline that settings allow, and time to store the result.
MODEL_LEASE_S = 2 * 600 + 120
# Time to vacuum a large database, or to download an embedding model.
BULK_LEASE_S = 1800

# A handler must finish or requeue its job in the transaction that stores its result.
JobHandler = Callable[[Any, Job, World], None]


@dataclass(frozen=True)
class ActorSpec:
    name: str
    handlers: Mapping[type[JobPayload], JobHandler]
    on_tick: Sequence[Callable[[World], None]] = ()  # run each minute, in the ticker's transaction
    role: ModelRole | None = None  # its jobs are parked while this role's model is paused
    lease_s: float = 120  # an actor that holds a job longer than this is stuck
