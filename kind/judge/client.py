"""Asks an OpenAI-compatible endpoint for one JSON object, letting it call tools on the way."""

import json
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Protocol, TypeVar

import httpx
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from config.models import Endpoint
from kind import http
from kind.judge import schemas
from kind.judge.answers import BadAnswer, read_answer
from kind.judge.toolbox import Toolbox
from kind.mind.text.words import count_tokens

REPAIRS = 1

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
Turns = list[dict[str, Any]]

_MAX_STREAM_BYTES = 4 * http.MAX_RESPONSE_BYTES  # every token comes in an envelope of its own
_RETRY_LATER = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_LOCKED_OUT = {401: "the key was refused", 402: "the account has no balance"}
_PROBE = [
    {"role": "system", "content": "# Your task: show that you are there"},
    {"role": "user", "content": "{}"},
]


class ModelError(Exception):
    """The call failed, and may have been paid for."""


class ModelServerError(ModelError):
    """The server failed or timed out. It may be down, or failing on this request only."""


class ToolsRefused(ModelError):
    """The model or its server does not take tools."""


class ModelUnavailable(ModelError):
    """The provider cannot be reached or is overloaded. Nothing was spent."""

    def __init__(self, cause: str, retry_after_s: float = 0) -> None:
        super().__init__(cause)
        self.retry_after_s = retry_after_s


class ModelPaused(ModelError):
    """No call may be made until something changes: the key, the balance or the day."""


class Filtered(ModelError):
    """The provider will not handle this content."""


class Tokens(BaseModel):
    prompt_tokens: NonNegativeInt = 0
    prompt_cache_hit_tokens: NonNegativeInt = 0
    completion_tokens: NonNegativeInt = 0


@dataclass
class CallUsage:
    """One call's tokens: estimated from the request and output until the server reports them."""

    asked: object
    written: list[str] = field(default_factory=list)
    usage: Tokens | None = None
    result: str = "abandoned"

    def take(self, usage: Tokens | None) -> None:
        if usage and usage.prompt_tokens:  # some servers report zeros
            self.usage = usage

    @property
    def tokens(self) -> Tokens:
        return self.usage or Tokens(
            prompt_tokens=count_tokens(json.dumps(self.asked, ensure_ascii=False)),
            completion_tokens=count_tokens("".join(self.written)),
        )


class Meter(Protocol):
    def admit(self) -> None:
        """Raises `ModelPaused` if no call may be made now."""

    def record(self, result: str, tokens: Tokens) -> None: ...

    def pause(self, cause: str) -> None: ...


class _Function(BaseModel):
    name: str
    arguments: str = ""


class _Call(BaseModel):
    id: str = ""
    type: str = "function"
    function: _Function


class _Said(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Tokens | None = None


class ModelClient:
    def __init__(self, endpoint: Endpoint, meter: Meter, interrupted: Callable[[], bool]) -> None:
        self.endpoint = endpoint
        self._meter = meter
        self._interrupted = interrupted

    def ask(
        self,
        system: str,
        user: str,
        shape: type[BaseModel],
        parse: Callable[[Any], T],
        toolbox: Toolbox | None = None,
    ) -> T:
        """Returns the parsed answer. Retries once if the answer is unusable."""
        turns: Turns = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        deadline = toolbox.deadline if toolbox else math.inf
        choice = self._use_tools(turns, shape, toolbox) if toolbox else None
        fault = ""
        for _ in range(1 + REPAIRS):
            choice = choice or self._complete(self._body(turns, shape), deadline)
            try:
                if choice.finish_reason == "length":
                    raise BadAnswer("it was cut off, so be brief")
                return read_answer(choice.message.content or "", parse)
            except BadAnswer as error:
                choice, fault = None, str(error)
            repair = f"\n\nYour last answer could not be used: {fault}. Send one JSON object only."
            turns[1]["content"] = user + repair
        raise ModelError(f"{self.endpoint.name} gave no usable answer: {fault}")

    def ask_about(self, system: str, data: Mapping[str, object], shape: type[M]) -> M:
        """Sends `data` as JSON, and returns the answer validated as `shape`."""
        return self.ask(system, json.dumps(data, ensure_ascii=False), shape, shape.model_validate)

    def probe(self) -> None:
        """Raises `ModelUnavailable` unless the model answers a request with no user data."""
        try:
            self._complete({"model": self.endpoint.name, "messages": _PROBE, "max_tokens": 8})
        except ModelServerError as error:
            raise ModelUnavailable(str(error)) from None

    @contextmanager
    def post(
        self,
        path: str,
        body: Mapping[str, object],
        cost: CallUsage,
        on_event: Callable[[bytes], None] | None = None,
        deadline: float = math.inf,
    ) -> Iterator[httpx.Response]:
        """Yields a successful response, and meters `cost` however the call ends."""
        self._meter.admit()
        endpoint, headers = self.endpoint, self._headers()
        try:
            response = http.request(
                "POST",
                f"{endpoint.base_url}/{path}",
                json=body,
                headers=headers,
                deadline_s=min(endpoint.deadline_seconds, max(deadline - time.monotonic(), 0)),
                interrupted=self._interrupted,
                max_bytes=_MAX_STREAM_BYTES if on_event else http.MAX_RESPONSE_BYTES,
                on_event=on_event,
            )
            if not response.is_success:
                cost.result, cost.usage = f"http_{response.status_code}", Tokens()
                # A stream's tools are its client's, and Kin could not go on without them.
                raise self._failure(response, with_tools="tools" in body and not on_event)
            yield response
        except http.NotSent as error:
            cost.result, cost.usage = "unreachable", Tokens()
            raise ModelUnavailable(f"{endpoint.provider}: {error}") from None
        except http.NoAnswer as error:
            raise ModelServerError(f"{endpoint.provider}: {error}") from None
        except ValidationError:
            cost.result = "malformed"
            raise ModelServerError(
                f"{endpoint.provider} did not answer with a completion"
            ) from None
        finally:
            self._meter.record(cost.result, cost.tokens)

    def effort(self) -> dict[str, object]:
        """Returns the chat request fields that set the reasoning effort."""
        endpoint, body = self.endpoint, dict[str, object]()
        if endpoint.dialect == "deepseek":
            body["thinking"] = {"type": "disabled" if endpoint.effort == "none" else "enabled"}
        if endpoint.effort and (endpoint.dialect, endpoint.effort) != ("deepseek", "none"):
            body["reasoning_effort"] = endpoint.effort
        return body

    def _use_tools(self, turns: Turns, shape: type[BaseModel], toolbox: Toolbox) -> _Choice | None:
        """Runs tool calls, adding them to `turns`. Returns the answer, if one came."""
        while toolbox.is_open:
            toolbox.rounds -= 1
            body = self._body(turns, shape) | {"tools": toolbox.specs}
            if self.endpoint.dialect != "deepseek":
                del body["response_format"]  # a local server's grammar leaves no room for a call
            try:
                choice = self._complete(body, toolbox.deadline)
            except ToolsRefused:
                return None
            said = choice.message
            if not said.tool_calls or choice.finish_reason == "length":
                return choice
            turn = {"role": "assistant", **said.model_dump(exclude_none=True)}
            turn["content"] = said.content or ""
            if self.endpoint.dialect == "deepseek":
                turn.setdefault("reasoning_content", "")  # it answers 400 to a turn without it
            turns.append(turn)
            for call in said.tool_calls:
                result = toolbox.call(call.function.name, call.function.arguments)
                turns.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return None

    def _complete(self, body: dict[str, object], deadline: float = math.inf) -> _Choice:
        endpoint, cost = self.endpoint, CallUsage(body["messages"])
        with self.post("chat/completions", body, cost, deadline=deadline) as response:
            completion = _Completion.model_validate_json(response.content)
            choice = completion.choices[0]
            cost.result, cost.written = "ok", [choice.message.content or ""]
            cost.take(completion.usage)
        if choice.finish_reason == "content_filter":
            raise Filtered(f"{endpoint.provider} filtered the content")
        if choice.finish_reason in ("insufficient_system_resource", "aborted"):
            raise ModelServerError(f"{endpoint.provider} gave up: {choice.finish_reason}")
        return choice

    def _body(self, turns: Turns, shape: type[BaseModel]) -> dict[str, object]:
        endpoint = self.endpoint
        body: dict[str, object] = {
            "model": endpoint.name,
            "messages": turns,
            "max_tokens": endpoint.max_tokens,
            "response_format": {"type": "json_object"},
        }
        if endpoint.dialect == "json_schema":
            schema = {"name": shape.__name__, "schema": schemas.of_answer(shape)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body | self.effort()

    def _headers(self) -> dict[str, str]:
        key = self.endpoint.api_key.get_secret_value() if self.endpoint.api_key else ""
        if not (key.isascii() and key.isprintable()):  # httpx would quote the key in its error
            raise self._pause(f"{self.endpoint.api_key_env} holds a character that no key has")
        return {"Authorization": f"Bearer {key}"} if key else {}

    def _pause(self, cause: str) -> ModelPaused:
        self._meter.pause(cause)
        return ModelPaused(cause)

    def _failure(self, response: httpx.Response, with_tools: bool) -> ModelError:
        # The body is left out: providers echo keys and prompts in it.
        status = response.status_code
        cause = f"{self.endpoint.provider} answered HTTP {status}"
        if status in _LOCKED_OUT:
            return self._pause(f"{cause}: {_LOCKED_OUT[status]}")
        if status in _RETRY_LATER:
            return ModelUnavailable(cause, http.retry_after_s(response))
        body = response.text.lower()
        if "content exists risk" in body or "content_filter" in body:
            return Filtered(f"{self.endpoint.provider} filtered the content")
        if "context" in body and ("length" in body or "size" in body):
            return ModelError(f"{cause}: the prompt does not fit the model's context window")
        if with_tools and ("tool" in body or "function" in body):  # servers agree on no status
            return ToolsRefused(cause)
        return ModelServerError(cause) if response.is_server_error else ModelError(cause)
