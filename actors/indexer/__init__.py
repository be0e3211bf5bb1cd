"""The indexer makes sources searchable, repairs the index, backs up and erases forgotten text."""

from actors.indexer import daily_backup, erase, index, repair, replay
from actors.runtime import payloads
from actors.runtime.spec import BULK_LEASE_S, ActorSpec
from actors.services.memory import tiers

ACTOR = ActorSpec(
    "indexer",
    handlers={
        payloads.Index: index.index,
        payloads.RepairIndex: repair.repair_index,
        payloads.Reindex: repair.reindex,
        payloads.Forget: erase.forget,
        payloads.Vacuum: erase.vacuum,
        payloads.Checkpoint: erase.checkpoint,
        payloads.CleanBackups: erase.clean_backups,
        payloads.CleanMedia: erase.clean_media,
        payloads.CleanRuns: erase.clean_runs,
        payloads.DailyBackup: daily_backup.back_up,
        payloads.ReplayQueries: replay.replay,
    },
    on_tick=[tiers.schedule, daily_backup.schedule],
    lease_s=BULK_LEASE_S,
)
