"""Checks what a creation made, reviews it, and delivers it."""

from actors.explorer import inspection
from actors.explorer.inspection import created
from actors.responder.tools.works import TOOLS
from actors.runtime.runner import Work
from actors.runtime.world import World
from actors.services.works import storage
from kind.jobs import Mail

__all__ = ["TOOLS", "WORK", "created", "schedule"]

WORK: dict[type[Mail], Work] = {inspection.Inspect: inspection.inspect}


def schedule(world: World) -> None:
    storage.sweep(world)
