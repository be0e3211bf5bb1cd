"""Checks what a creation made, reviews it, and delivers it."""

from actors.runner import Work
from actors.works import making, shelf
from actors.works.making import created
from actors.works.tools import TOOLS
from actors.world import World
from kind.mind.jobs import Mail

__all__ = ["TOOLS", "WORK", "created", "schedule"]

WORK: dict[type[Mail], Work] = {making.Inspect: making.inspect}


def schedule(world: World) -> None:
    shelf.sweep(world)
