"""Serves the methods that search memory."""

from datetime import datetime

from actors.runtime.world import World
from actors.server.methods.registry import reads
from actors.services.memory import tiers
from actors.services.memory.recall import recall
from kind.errors import NotFound
from kind.mind.ranking import query as queries
from kind.mind.sources import FORGOTTEN, TURNS
from kind.protocol import recall as p
from kind.protocol.memory import Hit, Said


def hits(
    world: World, query: str, limit: int, as_of: datetime | None = None, deep: bool = False
) -> list[Hit]:
    found = recall(world, query, limit, as_of=as_of, deep=deep)
    corrections = world.store.knowledge.corrections_of([source.id for source, _ in found])
    asked = queries.read(query, world.now().astimezone(world.settings.timezone))
    return [
        Hit(
            **dict(Said.of(source)),
            score=score,
            matched=asked.matched_in(Said.of(source).text),
            corrected_by=corrections[source.id].id if source.id in corrections else None,
        )
        for source, score in found
    ]


@reads(p.RECALL, atomic=False)
def search(request: p.RecallRequest, world: World) -> p.Recalled:
    return p.Recalled(hits=hits(world, **dict(request)))


@reads(p.SOURCE_READ, atomic=False)
def read(request: p.ReadRequest, world: World) -> p.Original:
    store = world.store
    with store.read():
        source = store.sources.get(request.source_id)
        if source.replaced_by == FORGOTTEN:
            raise NotFound(
                f"no source has the id {source.id}",
                zh=f"找不到消息 {source.id}，它可能已经被忘掉了",
            )
        reach = request.around if source.role in TURNS else 0
        before, after = store.search.passages.windows([source.seq], reach)[source.seq]
        near = store.sources.by_seqs([*before, *after])
        correction = store.knowledge.corrections_of([source.id]).get(source.id)
        earlier = store.sources.earlier_version(source.id)
    tiers.record_read(world, source.id)
    return p.Original(
        before=[Said.of(near[seq]) for seq in reversed(before) if seq in near],
        source=Said.of(source),
        after=[Said.of(near[seq]) for seq in after if seq in near],
        replaced_by=source.replaced_by,
        replaces=earlier,
        corrected_by=correction.id if correction else None,
    )


@reads(p.UNDERSTANDINGS)
def list_understandings(request: p.UnderstandingsRequest, world: World) -> p.UnderstandingList:
    found = world.store.understandings.containing((request.query or "").split(), request.limit)
    return p.UnderstandingList(understandings=found)
