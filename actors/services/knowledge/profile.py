"""Reads the profile and the bans, both of which follow from the facts."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from actors.runtime.world import World
from kind.mind.knowledge import profile
from kind.mind.knowledge.bans import Bans
from kind.mind.knowledge.profile import ProfileLine

_MOST_LINES = 500  # that are tried against the budget
_MOST_NEW = 12
_EXTRACTED_WITHIN = timedelta(hours=1)


def bans(world: World) -> Bans:
    return Bans([each for each in world.store.knowledge.facts.instructions() if each.is_ban])


def lines(world: World) -> list[ProfileLine]:
    """Returns the lines that fit `context.profile`, without any on a banned subject."""
    return profile.within(_allowed(world), world.settings.context.profile, world.now())


def settled_and_new(
    compacted_at: datetime | None, world: World
) -> tuple[list[ProfileLine], list[ProfileLine]]:
    """Splits the lines at the last compaction, when a provider's cached prefix changed anyway.

    Otherwise each new fact would have the whole conversation paid for again.
    """
    if compacted_at is None:
        return lines(world), []
    allowed, since = list(_allowed(world)), compacted_at - _EXTRACTED_WITHIN
    new = [line for line in allowed if line.kind == "fact" and line.said_at > since][:_MOST_NEW]
    settled = (line for line in allowed if line not in new)
    return profile.within(settled, world.settings.context.profile, world.now()), new


def _allowed(world: World) -> Iterator[ProfileLine]:
    ledger, banned = world.store.knowledge.facts, bans(world)
    covered = (
        {fact.id for fact in ledger.citing(list(banned.source_ids))} if banned.source_ids else ()
    )
    return (
        line
        for line in ledger.profile_lines(_MOST_LINES)
        if line.kind == "instruction" or not (line.id in covered or banned.covers(line.text))
    )
