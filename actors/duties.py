"""The actors, in the order in which they start. Those that receive come before those that send."""

from actors import (
    auditor,
    compaction,
    compression,
    consolidator,
    embedder,
    eraser,
    evaluator,
    explorer,
    indexer,
    lock_reviewer,
    mail,
    plans,
    repair,
    responder,
    sender,
    sharing,
    ticker,
    tiers,
    work,
    works,
)
from actors.runner import Duty

# Two calls at the longest deadline that settings allow, and time to store the result.
_MODEL_LEASE_S = 2 * 600 + 120
# Time to rewrite a large database, or to download an embedding model.
_BULK_LEASE_S = 1800
# The longest run that settings allow, and time to end it.
_RUN_LEASE_S = 20 * 60 + 300

DUTIES = (
    Duty(
        "indexer",
        {mail.Index: indexer.index, **eraser.WORK, **repair.WORK, **tiers.WORK},
        _BULK_LEASE_S,
    ),
    Duty("embedder", embedder.WORK, _BULK_LEASE_S),
    Duty("consolidator", consolidator.WORK | compression.WORK | compaction.WORK, _MODEL_LEASE_S),
    Duty("sender", {mail.Deliver: sender.deliver, **work.WORK}),
    Duty("lock_reviewer", lock_reviewer.WORK, _MODEL_LEASE_S),
    Duty("auditor", auditor.WORK, _MODEL_LEASE_S),
    Duty("explorer", explorer.WORK | works.WORK, _RUN_LEASE_S),
    Duty("responder", responder.WORK, _MODEL_LEASE_S),
    Duty(
        "evaluator",
        {
            mail.Appraise: evaluator.appraise,
            mail.Look: evaluator.look,
            mail.Commit: evaluator.commit,
            **sharing.WORK,
            **plans.WORK,
        },
        _MODEL_LEASE_S,
    ),
    Duty("ticker", {mail.Tick: ticker.tick}),
)
