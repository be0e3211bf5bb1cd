"""The actors, in the order in which they start. Those that receive come before those that send."""

from actors import auditor, consolidator, embedder, explorer, lock_reviewer, sender, ticker
from actors.consolidator import compaction, compression
from actors.evaluator import appraisal
from actors.indexer import index, repair
from actors.responder import compose
from actors.runtime import payloads
from actors.runtime.runner import ActorSpec
from actors.services import plans, sharing, tasks, works
from actors.services.forget import scrub_files
from actors.services.memory import tiers

# Two calls at the longest deadline that settings allow, and time to store the result.
_MODEL_LEASE_S = 2 * 600 + 120
# Time to rewrite a large database, or to download an embedding model.
_BULK_LEASE_S = 1800
# The longest run that settings allow, and time to end it.
_RUN_LEASE_S = 20 * 60 + 300

ACTORS = (
    ActorSpec(
        "indexer",
        {payloads.Index: index.index, **scrub_files.HANDLERS, **repair.HANDLERS, **tiers.HANDLERS},
        _BULK_LEASE_S,
    ),
    ActorSpec("embedder", embedder.HANDLERS, _BULK_LEASE_S),
    ActorSpec(
        "consolidator",
        consolidator.HANDLERS | compression.HANDLERS | compaction.HANDLERS,
        _MODEL_LEASE_S,
    ),
    ActorSpec("sender", {payloads.Deliver: sender.deliver, **tasks.HANDLERS}),
    ActorSpec("lock_reviewer", lock_reviewer.HANDLERS, _MODEL_LEASE_S),
    ActorSpec("auditor", auditor.HANDLERS, _MODEL_LEASE_S),
    ActorSpec("explorer", explorer.HANDLERS | works.HANDLERS, _RUN_LEASE_S),
    ActorSpec("responder", compose.HANDLERS, _MODEL_LEASE_S),
    ActorSpec(
        "evaluator",
        {
            payloads.Appraise: appraisal.appraise,
            payloads.Look: appraisal.look,
            payloads.CommitAppraisal: appraisal.commit,
            **sharing.HANDLERS,
            **plans.HANDLERS,
        },
        _MODEL_LEASE_S,
    ),
    ActorSpec("ticker", {payloads.Tick: ticker.tick}),
)
