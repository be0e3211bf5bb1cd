"""The auditor tests predictions and revises the personality."""

from actors.runner import Work
from actors.world import World
from kind.mind.jobs import Mail
from kind.mind.sources import Source

WORK: dict[type[Mail], Work] = {}


def schedule(world: World) -> None:
    """Queues what is due. The ticker calls it each minute, in its transaction."""


def heard(source: Source, world: World) -> None:
    """A live message from the owner, in the transaction that saves it."""
