"""Books what the two go through together."""

from actors.world import World
from kind.mind.sources import Source


def schedule(world: World) -> None:
    """Queues what is due. The ticker calls it each minute, in its transaction."""


def heard(source: Source, world: World) -> None:
    """A live message from the owner, in the transaction that saves it."""
