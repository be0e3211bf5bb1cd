"""Books what the two go through together, in the transaction of the event itself."""

from actors.runtime.world import World
from actors.services.bond import sessions, task_events
from actors.services.bond.sessions import on_owner_message
from actors.services.bond.task_events import on_task_activity, on_task_ended

__all__ = ["on_owner_message", "on_task_activity", "on_task_ended", "schedule"]


def schedule(world: World) -> None:
    task_events.add_active_time(world)
    sessions.count_compactions(world)
