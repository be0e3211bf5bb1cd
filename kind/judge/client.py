"""Asks an OpenAI-compatible endpoint for one JSON object, letting it call tools on the way."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel

from kind.judge import fitting, markup, schemas
from kind.judge.answers import BadAnswer, read_answer
from kind.judge.completions import Choice
from kind.judge.connection import Connection
from kind.judge.errors import ModelError
from kind.judge.faults import Fault
from kind.judge.quirks import Body, Quirks
from kind.judge.short_ids import ShortIds
from kind.judge.toolbox import Toolbox

REPAIRS = 1

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

_NO_TOOLS = (
    "\n\nYou have no tools now, so you can set, search, change or make nothing. If that is asked "
    "for, say so plainly."
)


@dataclass
class _Exchange:
    """One question to a model, with the tool calls and the repair that follow it."""

    system: str
    briefing: str
    shape: type[BaseModel]
    toolbox: Toolbox | None
    turns: list[dict[str, Any]] = field(default_factory=list)
    repair: str = ""
    offers_tools: bool = True

    def tools(self, quirks: Quirks) -> Toolbox | None:
        offered = self.offers_tools and quirks.takes_tools
        return self.toolbox if offered and self.toolbox and self.toolbox.is_open else None

    def lacks_tools(self, quirks: Quirks) -> bool:
        """Whether the prompt speaks of tools that the model has had no chance to use."""
        box = self.toolbox
        return box is not None and not box.calls and self.tools(quirks) is None


class ModelClient(Connection):
    def ask(
        self,
        system: str,
        user: str,
        shape: type[BaseModel],
        parse: Callable[[Any], T],
        toolbox: Toolbox | None = None,
    ) -> T:
        """Returns the parsed answer to a briefing in JSON. Retries once if it is unusable."""
        exchange, why = _Exchange(system, user, shape, toolbox), ""
        with self.reporting():
            for _ in range(1 + REPAIRS):
                choice = self._answer(exchange)
                content = choice.message.content or ""
                lost_call = bool(choice.message.tool_calls) or markup.is_in(content)
                lost_call |= markup.writes_call(content, toolbox.tools if toolbox else ())
                try:
                    if lost_call:
                        raise BadAnswer("its tool call was not made, so promise nothing by it")
                    if choice.finish_reason == "length":
                        raise BadAnswer("it was cut off, so be brief")
                    return read_answer(content, parse)
                except BadAnswer as error:
                    why = str(error)
                # Most servers can be held to the format only without tools. A lost call needs them.
                exchange.offers_tools = lost_call or self.endpoint.dialect == "deepseek"
                exchange.repair = f"\n\nYour last answer could not be used: {why}."
                exchange.repair += "" if lost_call else " Send one JSON object only."
            raise ModelError(f"{self.endpoint.name} gave no usable answer: {why}", Fault.UNUSABLE)

    def ask_about(self, system: str, data: Mapping[str, object], shape: type[M]) -> M:
        """Sends `data` as JSON, and returns the answer validated as `shape`."""
        ids = ShortIds("src")
        briefing = json.dumps(ids.shorten(dict(data)), ensure_ascii=False, separators=(",", ":"))
        return self.ask(
            system, briefing, shape, lambda said: shape.model_validate(ids.restore(said))
        )

    def _answer(self, exchange: _Exchange) -> Choice:
        """Runs the model's tool calls, until it gives something else."""
        deadline = exchange.toolbox.deadline if exchange.toolbox else math.inf
        while True:
            choice = self.complete(lambda quirks: self._body(exchange, quirks), deadline)
            toolbox, said = exchange.tools(self.quirks), choice.message.with_written_calls()
            if not (toolbox and said.tool_calls) or choice.finish_reason == "length":
                return choice
            toolbox.rounds -= 1
            # Whole, since a provider may refuse a turn that lacks its reasoning or signatures.
            turn = said.model_dump(exclude_none=True) | {"role": "assistant"}
            turn["content"] = said.content or ""
            if self.endpoint.dialect == "deepseek":
                turn.setdefault("reasoning_content", "")  # it answers 400 to a turn without it
            exchange.turns.append(turn)
            for call in said.tool_calls:
                result = toolbox.call(call.function.name, call.function.arguments)
                exchange.turns.append({"role": "tool", "tool_call_id": call.id, "content": result})

    def _body(self, exchange: _Exchange, quirks: Quirks) -> Body:
        body, toolbox = self.options(), exchange.tools(quirks)
        if toolbox:
            body["tools"] = toolbox.specs
        if self.endpoint.dialect == "json_schema" and not toolbox:
            schema = {"name": exchange.shape.__name__, "schema": schemas.of_answer(exchange.shape)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        # A local server's grammar would leave no room for a call.
        elif self.endpoint.dialect == "deepseek" or not toolbox:
            body["response_format"] = {"type": "json_object"}
        note = (_NO_TOOLS if exchange.lacks_tools(quirks) else "") + exchange.repair
        briefing = exchange.briefing
        if quirks.room is not None:
            rest = fitting.size([exchange.system, note, exchange.turns, body.get("tools")])
            briefing = fitting.fit(briefing, quirks.room - rest)
        asked = [{"role": "system", "content": exchange.system}]
        asked.append({"role": "user", "content": briefing + note})
        return body | {"messages": [*asked, *exchange.turns]}
