"""Something that the model may do while it replies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, JsonValue

from actors.runtime.world import World
from config.models import ModelRole
from kind.mind.sources import Source


@dataclass(frozen=True)
class Tool:
    """`run` takes the checked arguments, the owner's message that is being answered, and the
    world. A reply may be written more than once, so a second run must change nothing more.
    A `KinError` goes back to the model as the result."""

    name: str
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any, Source, World], JsonValue]


def author(world: World) -> str:
    """The judge of what a tool changes."""
    endpoint = world.endpoint(ModelRole.REPLY)
    return endpoint.author if endpoint else "model"
