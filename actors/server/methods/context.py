"""Serves `context`."""

from pathlib import Path

from actors.consolidator import compression
from actors.runtime.world import World
from actors.server.methods.registry import reads
from actors.services.knowledge import profile
from actors.services.memory import relevant, tiers
from actors.services.mind import findings, situation, snapshot
from kind import memory_files
from kind.mind import context, lore
from kind.mind.knowledge.profile import render
from kind.mind.sources import Role, Source, last_exchanges
from kind.mind.tiers import CANDIDATES
from kind.protocol import context as p
from kind.protocol.memory import Said

_EXCHANGES = 4
_LOOK_BACK = (32, 200, 1000)  # in messages; nearly always the first is enough
_MONOLOGUE = 200  # this many unanswered are notes, or a host that reports only one side
_WORTH_COMPRESSING = 5  # of the best matches


@reads(p.CONTEXT, atomic=False)
def build_context(request: p.ContextRequest, world: World) -> p.Context:
    store, settings = world.store, world.settings
    recent = _recent(world)
    bans = relevant.bans_for(request.query, (), recent, world)
    # Outside the snapshot, which must not stay open during a call to an embedding server.
    found = relevant.for_turn(request.query, recent, bans, CANDIDATES, world)
    with store.read():
        mind, lines = snapshot.full_snapshot(world), profile.lines(world)
        given = {source.id for source in recent}
        # Memories that are also among the recent messages go last.
        warm = tiers.without_cold(world, found.memories)
        memories = sorted(warm, key=lambda source: source.id in given)
        digests = store.digests.of_sources([source.id for source in memories])
        facts = situation.facts(world, memories, bans)
        told = findings.told_among(memories, world)
    items = [
        *context.of_mind(mind, snapshot.hints(world, mind), settings),
        *context.of_memories(found.facts, memories, facts, digests, told, settings),
    ]
    block = context.pack(items, getattr(settings.context, request.purpose))
    missed = set(block.omitted) - given
    compression.ask_for(world, [s for s in memories[:_WORTH_COMPRESSING] if s.id in missed])
    workspace = Path(request.workspace) if request.workspace else None
    return p.Context(
        **block._asdict(),
        profile=render(lines, world.now()),
        persona=world.config.persona.describe(),
        lore=lore.for_turn(world.config.persona, recent, [request.query]),
        recent=[Said.of(source) for source in recent],
        memory_files=memory_files.for_prompt(world.home.memory, workspace, settings.memory.folder),
    )


def _recent(world: World) -> list[Source]:
    """Returns the last exchanges, reading further back until the first one is complete."""
    for limit in _LOOK_BACK:
        conversation = world.store.sources.conversation(world.now(), limit)
        recent = last_exchanges(conversation, _EXCHANGES)
        # A reply that is stored twice shows once, so a full page may come back half as long.
        if len(recent) < len(conversation) or len(conversation) < limit // 2:
            break
        if len(conversation) >= _MONOLOGUE and all(s.role is Role.OWNER for s in conversation):
            return conversation[-_LOOK_BACK[0] :]
    return recent
