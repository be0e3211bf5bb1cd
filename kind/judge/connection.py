"""Sends requests to one model's server, adapts them to it, and meters each call."""

import math
import time
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

import httpx
from pydantic import ValidationError

from config.models import USUAL_MAX_TOKENS, Endpoint
from kind import http
from kind.judge import faults, fitting
from kind.judge.completions import CallUsage, Choice, Completion, Tokens, error_within
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelServerError, ModelUnavailable
from kind.judge.faults import Fault
from kind.judge.quirks import Body, Quirks
from kind.judge.reasoning import without_reasoning

T = TypeVar("T")
KnownQuirks = MutableMapping[tuple[str, str], Quirks]  # by address and model name

_MAX_STREAM_BYTES = 4 * http.MAX_RESPONSE_BYTES  # every token comes in an envelope of its own
_PAUSING = {
    Fault.BAD_KEY: "the key was refused",
    Fault.NO_BALANCE: "the account has no balance",
    Fault.NOT_FOUND: "there is no such model or address",
}
_PROBE = [
    {"role": "system", "content": "# Your task: show that you are there"},
    {"role": "user", "content": "{}"},
]
_PROBE_S = 30
_FEW_TOKENS = 16
_PADDING = " ".join(map(str, range(200)))  # hundreds of tokens, for any tokenizer
_SHRINK = 0.75


class _Refusal(Exception):
    """A server's answer that is an error. Its body may echo secrets, so it stays in this module."""

    def __init__(self, status: int, response: httpx.Response) -> None:
        self.status, self.response = status, response
        self.fault = faults.diagnose(status, response.text)


class Ending(NamedTuple):
    """How an answer ended."""

    finish_reason: str | None
    used: Tokens  # as the server counted them, or zeros
    spoke: bool  # with anything but reasoning


class Meter(Protocol):
    def admit(self) -> None:
        """Raises `ModelPaused` if no call may be made now."""

    def record(self, result: str, tokens: Tokens) -> None: ...

    def pause(self, cause: str) -> None: ...

    def report(self, fault: Fault | None) -> None:
        """Takes what is wrong with the model now, or None once it has answered well."""


class Connection:
    def __init__(
        self, endpoint: Endpoint, meter: Meter, interrupted: Callable[[], bool], known: KnownQuirks
    ) -> None:
        self.endpoint = endpoint
        self._meter, self._interrupted, self._known = meter, interrupted, known
        window = endpoint.context_window
        given = Quirks(room=window and window - max(fitting.ANSWER_TOKENS, window // 8))
        self._key = (endpoint.base_url, endpoint.name)
        self.quirks = self._remembered = known.get(self._key, given)

    @property
    def limitation(self) -> Fault | None:
        """What the model has shown that it lacks, although it answers."""
        if not self.quirks.takes_tools:
            return Fault.NO_TOOLS
        return Fault.SMALL_WINDOW if (self.quirks.room or math.inf) < fitting.COMFORTABLE else None

    def probe(self) -> None:
        """Raises `ModelUnavailable` unless the model answers a request with no user data."""
        body = {"messages": _PROBE, "max_tokens": _FEW_TOKENS}
        try:
            self._complete_once(lambda _: body, time.monotonic() + _PROBE_S)
        except ModelServerError as error:
            raise ModelUnavailable(str(error), fault=error.fault) from None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Tells the meter how a whole exchange went."""
        try:
            yield
        except ModelError as error:
            if error.fault not in (None, Fault.FILTERED):
                self._meter.report(error.fault)
            raise
        self._meter.report(self.limitation)

    def chat(
        self,
        build: Callable[[Quirks], Body],
        read: Callable[[Body, httpx.Response, CallUsage], T],
        on_event: Callable[[bytes, CallUsage], None] | None = None,
        deadline: float = math.inf,
    ) -> T:
        """Sends a chat request, and adapts it for as long as the server's refusals say how.

        What was learnt is remembered only once it has worked, since an error may mislead.
        """
        while True:
            body = self._adapted(build, self.quirks)
            cost = CallUsage([body["messages"], body.get("tools", "")])
            events = partial(_take_event, on_event, cost) if on_event else None
            try:
                with self._post("chat/completions", body, cost, events, deadline) as response:
                    answer = read(body, response, cost)
            except _Refusal as refusal:
                if any(cost.written):  # part of a stream has gone out, and would go twice
                    learnt = None
                elif refusal.fault is Fault.TOO_LONG:
                    learnt = self._with_less_room(build, body)
                elif refusal.fault in (Fault.REFUSED, Fault.SERVER, Fault.NOT_FOUND):
                    learnt = self.quirks.after_refusal(body, refusal.response.text)
                else:
                    learnt = None
                if learnt is None or self._adapted(build, learnt) == body:
                    raise self._failure(refusal) from None
                self.quirks = learnt
            else:
                self._remember()
                return answer

    @contextmanager
    def post(
        self, path: str, body: Body, cost: CallUsage, on_event: Callable[[bytes], None]
    ) -> Iterator[httpx.Response]:
        """Yields a successful response to a request that is sent as it is."""
        try:
            with self._post(path, body, cost, on_event, math.inf) as response:
                yield response
        except _Refusal as refusal:
            if refusal.fault is Fault.NOT_FOUND:  # it may serve chat all the same, so no pause
                refusal.fault = Fault.REFUSED
            raise self._failure(refusal) from None

    def options(self) -> Body:
        """Returns the chat request fields that come from the settings."""
        endpoint, body = self.endpoint, Body(max_tokens=self.endpoint.max_tokens)
        if endpoint.dialect == "deepseek":
            body["thinking"] = {"type": "disabled" if endpoint.effort == "none" else "enabled"}
        if endpoint.effort and (endpoint.dialect, endpoint.effort) != ("deepseek", "none"):
            body["reasoning_effort"] = endpoint.effort
        if endpoint.temperature is not None:
            body["temperature"] = endpoint.temperature
        return body

    def complete(self, build: Callable[[Quirks], Body], deadline: float) -> Choice:
        """Completes a request, and sends it again if the answer shows how to get a better one."""
        while True:
            body, choice, used = self._complete_once(build, deadline)
            text = without_reasoning(choice.message.content or "")
            ending = Ending(
                choice.finish_reason, used, bool(text.strip() or choice.message.tool_calls)
            )
            if not self.learn_from(ending, build, body, deadline):
                return choice

    def learn_from(
        self,
        ending: Ending,
        build: Callable[[Quirks], Body],
        sent: Body,
        deadline: float = math.inf,
    ) -> bool:
        """Adapts to a window that was too small, or to reasoning that left no room to speak."""
        used, ran_out = ending.used, ending.finish_reason == "length"
        window = self._cut_at(sent, used, deadline)
        if window is None and ran_out and used.completion_tokens < sent[self.quirks.limit_name]:
            window = fitting.window_at(used.prompt_tokens + used.completion_tokens)
        if window is not None:
            learnt = self._with_less_room(build, sent, window - fitting.ANSWER_TOKENS)
            if learnt is None:
                message = f"{self.endpoint.name} has room for {window} tokens"
                raise ModelError(message, Fault.TOO_LONG)
            self.quirks = learnt
            self._remember()
            return True
        if ran_out and not ending.spoke:
            learnt = self.quirks.adding("reasoning_effort", "none")
            if self._adapted(build, learnt) != sent:
                self.quirks = learnt
                return True
        return False

    def _remember(self) -> None:
        if self.quirks != self._remembered:  # or it could undo what another role learnt
            self._known[self._key] = self._remembered = self.quirks

    def _cut_at(self, body: Body, used: Tokens, deadline: float) -> int | None:
        """Returns the window, if the server silently dropped part of the prompt.

        A count at the size of a usual window may be chance, so it is asked to count a longer one.
        """
        window, read = fitting.window_at(used.prompt_tokens), used.prompt_tokens
        if window is None or read <= self.quirks.read_whole:
            self._has_read(read)
            return None
        *turns, last = body["messages"]
        in_parts = isinstance(last["content"], list)  # as with a picture
        padding = [{"type": "text", "text": _PADDING}] if in_parts else f"\n{_PADDING}"
        turns.append(last | {"content": last["content"] + padding})
        longer = {"messages": turns, "tools": body.get("tools"), "max_tokens": _FEW_TOKENS}
        try:
            *_, counted = self._complete_once(lambda _: longer, deadline)
        except ModelError:  # a server that refuses a long prompt does not cut it
            return None
        if 0 < counted.prompt_tokens < read + 100:
            return window
        self._has_read(counted.prompt_tokens)
        return None

    def _has_read(self, tokens: int) -> None:
        """A count below this one is then no sign of a cut."""
        if tokens - 1 > self.quirks.read_whole:
            self.quirks = replace(self.quirks, read_whole=tokens - 1)
            self._remember()

    def _with_less_room(
        self, build: Callable[[Quirks], Body], sent: Body, most: float = math.inf
    ) -> Quirks | None:
        """Returns quirks under which the prompt is shorter, or None if it cannot be."""
        room = int(min(_SHRINK * _prompt_size(sent), most))
        # Some servers count the longest answer against the window too.
        learnt = replace(self.quirks, room=room, most_tokens=max(room // 2, fitting.ANSWER_TOKENS))
        shorter = _prompt_size(self._adapted(build, learnt)) < _prompt_size(sent)
        return learnt if shorter else None

    def _complete_once(
        self, build: Callable[[Quirks], Body], deadline: float
    ) -> tuple[Body, Choice, Tokens]:
        """Returns the request as it was sent, the answer, and the server's count of tokens."""

        def read(
            body: Body, response: httpx.Response, cost: CallUsage
        ) -> tuple[Body, Choice, Tokens]:
            completion = Completion.model_validate_json(response.content)
            choice = completion.choices[0]
            cost.result, cost.written = "ok", [choice.message.content or ""]
            cost.take(completion.usage)
            return body, choice, cost.usage or Tokens()

        body, choice, used = self.chat(build, read, deadline=deadline)
        self.check_ending(choice.finish_reason)
        return body, choice, used

    def check_ending(self, finish_reason: str | None) -> None:
        provider = self.endpoint.provider
        finish_reason = (finish_reason or "").partition(":")[0]  # Gemini adds which filter it was
        if finish_reason in ("content_filter", "sensitive", "refusal"):
            raise Filtered(f"{provider} filtered the content", Fault.FILTERED)
        if finish_reason in ("insufficient_system_resource", "aborted", "error", "network_error"):
            raise ModelServerError(f"{provider} gave up: {finish_reason}", Fault.SERVER)

    def _adapted(self, build: Callable[[Quirks], Body], quirks: Quirks) -> Body:
        endpoint = self.endpoint
        body = endpoint.extra_body | build(quirks) | {"model": endpoint.name}
        return quirks.adapt(body, may_raise_limit=body["max_tokens"] == USUAL_MAX_TOKENS)

    @contextmanager
    def _post(
        self,
        path: str,
        body: Body,
        cost: CallUsage,
        on_event: Callable[[bytes], None] | None,
        deadline: float,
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
            status = error_within(response.content) if response.is_success else response.status_code
            if status:
                cost.result, cost.usage = f"http_{status}", Tokens()
                raise _Refusal(status, response)
            yield response
        except http.NotSent as error:
            cost.result, cost.usage = "unreachable", Tokens()
            message = f"{endpoint.provider}: {error}"
            raise ModelUnavailable(message, fault=Fault.UNREACHABLE) from None
        except http.NoAnswer as error:
            fault = Fault.TIMEOUT if isinstance(error, http.TimedOut) else Fault.SERVER
            raise ModelServerError(f"{endpoint.provider}: {error}", fault) from None
        except ValidationError:
            cost.result = "malformed"
            message = f"{endpoint.provider} did not answer with a completion"
            raise ModelServerError(message, Fault.SERVER) from None
        finally:
            self._meter.record(cost.result, cost.tokens)

    def _headers(self) -> dict[str, str]:
        key = self.endpoint.api_key.get_secret_value() if self.endpoint.api_key else ""
        if not (key.isascii() and key.isprintable()):  # httpx would quote the key in its error
            cause = f"{self.endpoint.api_key_env} holds a character that no key has"
            raise self._pause(cause, Fault.BAD_KEY)
        return {"Authorization": f"Bearer {key}"} if key else {}

    def _pause(self, cause: str, fault: Fault) -> ModelPaused:
        self._meter.pause(cause)
        self._meter.report(fault)
        return ModelPaused(cause, fault)

    def _failure(self, refusal: _Refusal) -> ModelError:
        fault, provider = refusal.fault, self.endpoint.provider
        cause = f"{provider} answered HTTP {refusal.status}"
        if fault in _PAUSING:
            keyless = fault is Fault.BAD_KEY and self.endpoint.api_key is None
            return self._pause(f"{cause}: {_PAUSING[fault]}", Fault.NO_KEY if keyless else fault)
        if fault is Fault.OVERLOADED:
            return ModelUnavailable(cause, http.retry_after_s(refusal.response), fault)
        if fault is Fault.FILTERED:
            return Filtered(f"{provider} filtered the content", fault)
        if fault is Fault.TOO_LONG:
            cause += ": the prompt does not fit the model's context window"
        return (ModelServerError if fault is Fault.SERVER else ModelError)(cause, fault)


def _take_event(on_event: Callable[[bytes, CallUsage], None], cost: CallUsage, data: bytes) -> None:
    if b'"error"' in data and (status := error_within(data)):
        cost.result = f"http_{status}"
        raise _Refusal(status, httpx.Response(status, content=data))
    on_event(data, cost)


def _prompt_size(body: Body) -> int:
    return fitting.size([body["messages"], body.get("tools")])
