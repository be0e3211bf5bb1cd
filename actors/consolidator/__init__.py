"""The consolidator makes facts, events and the graph out of sources.

`intake` cuts what waits into batches. A batch goes to the model (`reading`, checked by `filing`) or
to the rules (`sittings`). Either changes the graph through an `Editor`, and `summaries` follow.
"""

from actors.consolidator import batching, extract, mail, summaries
from actors.consolidator.batching import schedule
from actors.runtime.runner import JobHandler
from actors.services.knowledge.rebuild import rebuild
from kind.jobs import JobPayload

__all__ = ["HANDLERS", "rebuild", "schedule"]

HANDLERS: dict[type[JobPayload], JobHandler] = {
    mail.Gather: batching.gather,
    mail.Consolidate: extract.consolidate,
    mail.ConsolidateHistory: extract.consolidate,
    mail.Summarise: summaries.summarise,
}
