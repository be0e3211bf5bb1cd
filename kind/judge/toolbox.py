"""The tools that a model may call before it answers, and the bounds on calling them."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

from kind.errors import Invalid, KinError
from kind.judge import schemas
from kind.judge.short_ids import ShortIds
from kind.records import describe

MAX_CALLS = 12
# With a probe at the longest deadline that settings allow, this fits the responder's lease.
DEADLINE_S = 700
LOAD = "load_tools"

_ANY = TypeAdapter[JsonValue](JsonValue)


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any], JsonValue]
    on_demand: bool = False  # its schema is sent only once the model has asked for it

    @property
    def spec(self) -> dict[str, object]:
        parameters = schemas.of_arguments(self.arguments)
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


class Load(BaseModel):
    names: list[str]


class Toolbox:
    """The tools and call budget of one conversation. Its clock starts when it is created."""

    def __init__(
        self,
        tools: Sequence[ToolSpec],
        rounds: int,
        seconds: float,
        *,
        max_calls: int = MAX_CALLS,
        deadline_s: float = DEADLINE_S,
    ) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._unloaded = [tool.name for tool in tools if tool.on_demand]
        if self._unloaded:
            description = f"Makes more tools callable: {', '.join(self._unloaded)}."
            self.tools[LOAD] = ToolSpec(LOAD, description, Load, self._load)
        self.ids = ShortIds()
        self.rounds = rounds
        self.calls = 0
        self._max_calls = max_calls
        self._closes = time.monotonic() + seconds
        self.deadline = time.monotonic() + deadline_s

    @property
    def is_open(self) -> bool:
        return self.rounds > 0 and self.calls < self._max_calls and time.monotonic() < self._closes

    @property
    def specs(self) -> list[dict[str, object]]:
        return [tool.spec for name, tool in self.tools.items() if name not in self._unloaded]

    def call(self, name: str, arguments: str) -> str:
        """Runs a tool, and returns its result or error as JSON, so that all text is quoted."""
        self.calls += 1
        result: dict[str, JsonValue]
        if name not in self.tools:
            result = {"error": f"the tools are {', '.join(self.tools)}"}
        elif self.calls > self._max_calls:
            result = {"error": "no more calls: answer with what you have"}
        else:
            tool = self.tools[name]
            try:
                given = json.dumps(self.ids.restore(_ANY.validate_json(arguments or "{}")))
                result = {"data": tool.run(tool.arguments.model_validate_json(given))}
            except ValidationError as error:
                result = {"error": describe(error)}
            except KinError as error:
                result = {"error": str(error)}
        return json.dumps(self.ids.shorten(result), ensure_ascii=False)

    def _load(self, asked: Load) -> JsonValue:
        if unknown := [name for name in asked.names if name not in self.tools]:
            raise Invalid(f"there is no tool {unknown[0]}")
        if any(name in self._unloaded for name in asked.names):
            self._unloaded = [name for name in self._unloaded if name not in asked.names]
            self.rounds += 1  # loading is not work
        return "loaded: call them now"
