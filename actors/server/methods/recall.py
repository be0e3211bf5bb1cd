"""Serves the methods that search memory."""

from datetime import datetime

from actors.daemon import Daemon
from actors.runtime.world import World
from actors.server.methods.registry import serves
from actors.services.memory import tiers
from actors.services.memory.recall import recall
from kind.errors import NotFound
from kind.mind.sources import FORGOTTEN, Role
from kind.protocol import recall as p
from kind.protocol.memory import Hit, Said


def hits(
    world: World, query: str, limit: int, as_of: datetime | None = None, deep: bool = False
) -> list[Hit]:
    found = recall(world, query, limit, as_of=as_of, deep=deep)
    return [Hit(score=score, **dict(Said.of(source))) for source, score in found]


@serves(p.RECALL)
def search(request: p.RecallRequest, daemon: Daemon) -> p.Recalled:
    return p.Recalled(hits=hits(daemon.world, **dict(request)))


@serves(p.SOURCE_READ)
def read(request: p.ReadRequest, daemon: Daemon) -> p.Original:
    store = daemon.world.store
    with store.read():
        source = store.sources.get(request.source_id)
        if source.replaced_by == FORGOTTEN:
            raise NotFound(f"no source has the id {source.id}")
        reach = request.around if source.role in (Role.OWNER, Role.KIN) else 0
        before, after = store.search.passages.windows([source.seq], reach)[source.seq]
        near = store.sources.by_seqs([*before, *after])
    tiers.record_read(daemon.world, source.id)
    return p.Original(
        before=[Said.of(near[seq]) for seq in reversed(before) if seq in near],
        source=Said.of(source),
        after=[Said.of(near[seq]) for seq in after if seq in near],
        replaced_by=source.replaced_by,
    )


@serves(p.UNDERSTANDINGS)
def list_understandings(request: p.UnderstandingsRequest, daemon: Daemon) -> p.UnderstandingList:
    store, words = daemon.world.store, (request.query or "").split()
    with store.read():
        found = store.understandings.containing(words, request.limit)
    return p.UnderstandingList(understandings=found)
