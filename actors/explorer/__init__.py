"""The explorer runs one exploration or creation at a time, and inspects what it made."""

from actors.explorer import inspection, outcomes, runs
from actors.runtime import payloads
from actors.runtime.spec import ActorSpec
from actors.services.runs import scheduling
from actors.services.works import storage
from config.models import ModelRole

ACTOR = ActorSpec(
    "explorer",
    handlers={payloads.StartRun: runs.start_run, payloads.Inspect: inspection.inspect},
    on_tick=[outcomes.settle, scheduling.schedule, storage.sweep],
    role=ModelRole.EXPLORE,
    lease_s=20 * 60 + 300,  # the longest run that settings allow, plus time to clean up
)
