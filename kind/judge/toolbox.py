"""The tools that a model may call before it answers, and the bounds on calling them."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, JsonValue, ValidationError

from kind.errors import KinError
from kind.judge import schemas
from kind.records import describe

MAX_CALLS = 12
# With a probe at the longest deadline that settings allow, this fits the responder's lease.
DEADLINE_S = 700


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any], JsonValue]

    @property
    def spec(self) -> dict[str, object]:
        parameters = schemas.of_arguments(self.arguments)
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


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
        self.rounds = rounds
        self.calls = 0
        self._max_calls = max_calls
        self._closes = time.monotonic() + seconds
        self.deadline = time.monotonic() + deadline_s

    @property
    def is_open(self) -> bool:
        return self.rounds > 0 and self.calls < self._max_calls and time.monotonic() < self._closes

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
                result = {"data": tool.run(tool.arguments.model_validate_json(arguments or "{}"))}
            except ValidationError as error:
                result = {"error": describe(error)}
            except KinError as error:
                result = {"error": str(error)}
        return json.dumps(result, ensure_ascii=False)
