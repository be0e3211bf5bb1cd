"""The consolidator makes facts, events, summaries and the graph out of sources.

`batching` cuts the backlog into batches. A batch goes to the model (`extract`, then `validate`) or
to `rule_based`. Both change the graph through an `Editor`, and `summaries` follow.
"""

from actors.consolidator import (
    batching,
    compaction,
    compression,
    cues,
    extract,
    statements,
    summaries,
)
from actors.runtime import payloads
from actors.runtime.spec import MODEL_LEASE_S, ActorSpec
from actors.services.knowledge.facts import schedule_statements
from actors.services.memory.compaction import schedule_compaction
from config.models import ModelRole

ACTOR = ActorSpec(
    "consolidator",
    handlers={
        payloads.Gather: batching.gather,
        payloads.Consolidate: extract.consolidate,
        payloads.ConsolidateHistory: extract.consolidate,
        payloads.ReadStatements: statements.read_statements,
        payloads.AddCues: cues.add_cues,
        payloads.Summarise: summaries.summarise,
        payloads.Compress: compression.compress,
        payloads.Compact: compaction.compact,
        payloads.Recompact: compaction.recompact,
    },
    on_tick=[schedule_compaction, batching.schedule, schedule_statements, cues.schedule],
    role=ModelRole.CONSOLIDATE,
    lease_s=MODEL_LEASE_S,
)
