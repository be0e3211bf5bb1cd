"""Books what the two go through together, in the transaction of the event itself."""

from actors.bond import sessions, working
from actors.bond.sessions import heard
from actors.bond.working import ended, stirred
from actors.world import World

__all__ = ["ended", "heard", "schedule", "stirred"]


def schedule(world: World) -> None:
    working.accrue(world)
    sessions.count_compactions(world)
