"""Reads the profile and the bans, both of which follow from the facts."""

from actors.runtime.world import World
from kind.mind.knowledge import profile
from kind.mind.knowledge.bans import Bans
from kind.mind.knowledge.profile import ProfileLine

_MOST_LINES = 500  # that are tried against the budget


def bans(world: World) -> Bans:
    return Bans([each for each in world.store.knowledge.facts.instructions() if each.is_ban])


def lines(world: World) -> list[ProfileLine]:
    """Returns the lines that fit `context.profile`, without any on a banned subject."""
    ledger, banned = world.store.knowledge.facts, bans(world)
    covered = (
        {fact.id for fact in ledger.citing(list(banned.source_ids))} if banned.source_ids else ()
    )
    allowed = (
        line
        for line in ledger.profile_lines(_MOST_LINES)
        if line.kind == "instruction" or not (line.id in covered or banned.covers(line.text))
    )
    return profile.within(allowed, world.settings.context.profile, world.now())
