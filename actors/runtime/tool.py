"""The type of the tools that the model may call while it replies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, JsonValue

from actors.runtime.world import World
from config.models import ModelRole
from kind.mind.sources import Source


@dataclass(frozen=True)
class Tool:
    """A reply tool. `run` takes the validated arguments, the owner's message and the world.

    It must be idempotent, since a reply may be retried. A `KinError` goes back to the model as the
    result.
    """

    name: str
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any, Source, World], JsonValue]


def author(world: World) -> str:
    """Returns the judge name to record for a tool's changes."""
    endpoint = world.endpoint(ModelRole.REPLY)
    return endpoint.author if endpoint else "model"
