"""Adds sources to the search index. Calls no model."""

from actors.runtime.payloads import Index
from actors.runtime.world import World
from actors.services.knowledge import facts
from actors.services.memory import embedding
from kind.errors import KinError
from kind.jobs import Job
from kind.mind.sources import has_owner
from store.search.word_index import entry_of


def index(payload: Index, job: Job, world: World) -> None:
    store = world.store
    with store.read():
        sources = store.sources.by_ids(payload.source_ids)
        # A source that exists but cannot be read is corrupt. A missing one was forgotten.
        damaged = store.search.existing([key for key in payload.source_ids if key not in sources])
    if damaged and len(payload.source_ids) == 1:
        raise KinError(f"source {damaged[0]} is damaged", zh=f"消息 {damaged[0]} 已损坏")
    entries = [entry_of(source) for source in sources.values()]
    with world.finishing(job):
        store.search.add(entries)
        # Each corrupt source gets its own job, which fails visibly.
        for source_id in damaged:
            world.enqueue(payload.replace(source_ids=(source_id,)))
        embedding.schedule(world)
        if has_owner(sources.values()):
            facts.schedule_statements(world)
