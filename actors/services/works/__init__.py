"""Checks what a creation made, reviews it, and delivers it."""

from actors.explorer import inspection
from actors.explorer.inspection import enqueue_inspection
from actors.responder.tools.works import TOOLS
from actors.runtime.runner import JobHandler
from actors.runtime.world import World
from actors.services.works import storage
from kind.jobs import JobPayload

__all__ = ["HANDLERS", "TOOLS", "enqueue_inspection", "schedule"]

HANDLERS: dict[type[JobPayload], JobHandler] = {inspection.Inspect: inspection.inspect}


def schedule(world: World) -> None:
    storage.sweep(world)
