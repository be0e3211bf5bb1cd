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
    """Serves one conversation. Its clock starts when it is made."""

    def __init__(
        self,
        offers: Sequence[ToolSpec],
        rounds: int,
        seconds: float,
        *,
        max_calls: int = MAX_CALLS,
        deadline_s: float = DEADLINE_S,
    ) -> None:
        self.offers = {offer.name: offer for offer in offers}
        self.rounds = rounds
        self.calls = 0
        self._max_calls = max_calls
        self._closes = time.monotonic() + seconds
        self.deadline = time.monotonic() + deadline_s

    @property
    def is_open(self) -> bool:
        return self.rounds > 0 and self.calls < self._max_calls and time.monotonic() < self._closes

    def call(self, name: str, arguments: str) -> str:
        """The result as JSON, so that all text in it is quoted. A mistake is a result too."""
        self.calls += 1
        result: dict[str, JsonValue]
        if name not in self.offers:
            result = {"error": f"the tools are {', '.join(self.offers)}"}
        elif self.calls > self._max_calls:
            result = {"error": "no more calls: answer with what you have"}
        else:
            offer = self.offers[name]
            try:
                result = {"data": offer.run(offer.arguments.model_validate_json(arguments or "{}"))}
            except ValidationError as error:
                result = {"error": describe(error)}
            except KinError as error:
                result = {"error": str(error)}
        return json.dumps(result, ensure_ascii=False)
