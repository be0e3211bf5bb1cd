"""Books what the two go through together, in the transaction of the event itself."""

from actors.runtime.world import World
from actors.services.bond import sessions, task_events
from actors.services.bond.sessions import heard
from actors.services.bond.task_events import ended, stirred

__all__ = ["ended", "heard", "schedule", "stirred"]


def schedule(world: World) -> None:
    task_events.accrue(world)
    sessions.count_compactions(world)
