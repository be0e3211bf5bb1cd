"""The actors, in the order in which they start. Those that receive come before those that send."""

from actors import auditor, consolidator, embedder, explorer, lock_reviewer, sender, ticker
from actors.consolidator import compaction, compression
from actors.evaluator import appraisal
from actors.indexer import index, repair
from actors.responder import compose
from actors.runtime import payloads
from actors.runtime.runner import Duty
from actors.services import plans, sharing, tasks, works
from actors.services.forget import scrub_files
from actors.services.memory import tiers

# Two calls at the longest deadline that settings allow, and time to store the result.
_MODEL_LEASE_S = 2 * 600 + 120
# Time to rewrite a large database, or to download an embedding model.
_BULK_LEASE_S = 1800
# The longest run that settings allow, and time to end it.
_RUN_LEASE_S = 20 * 60 + 300

DUTIES = (
    Duty(
        "indexer",
        {payloads.Index: index.index, **scrub_files.WORK, **repair.WORK, **tiers.WORK},
        _BULK_LEASE_S,
    ),
    Duty("embedder", embedder.WORK, _BULK_LEASE_S),
    Duty("consolidator", consolidator.WORK | compression.WORK | compaction.WORK, _MODEL_LEASE_S),
    Duty("sender", {payloads.Deliver: sender.deliver, **tasks.WORK}),
    Duty("lock_reviewer", lock_reviewer.WORK, _MODEL_LEASE_S),
    Duty("auditor", auditor.WORK, _MODEL_LEASE_S),
    Duty("explorer", explorer.WORK | works.WORK, _RUN_LEASE_S),
    Duty("responder", compose.WORK, _MODEL_LEASE_S),
    Duty(
        "evaluator",
        {
            payloads.Appraise: appraisal.appraise,
            payloads.Look: appraisal.look,
            payloads.Commit: appraisal.commit,
            **sharing.WORK,
            **plans.WORK,
        },
        _MODEL_LEASE_S,
    ),
    Duty("ticker", {payloads.Tick: ticker.tick}),
)
