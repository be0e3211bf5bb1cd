"""Sends one request to a model's server, meters it, and names its failure."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

import httpx
from pydantic import ValidationError

from config.models import Endpoint
from kind import http
from kind.judge import faults
from kind.judge.completions import CallUsage, Tokens, error_within
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelServerError, ModelUnavailable
from kind.judge.faults import Fault
from kind.judge.quirks import Body

_MAX_STREAM_BYTES = 4 * http.MAX_RESPONSE_BYTES  # every token comes in an envelope of its own
_PAUSING = {
    Fault.BAD_KEY: "the key was refused",
    Fault.NO_BALANCE: "the account has no balance",
    Fault.NOT_FOUND: "there is no such model or address",
}


class Refusal(Exception):
    """An error from the server. Its words may echo a secret, so they are never shown or logged."""

    def __init__(self, status: int, response: httpx.Response) -> None:
        self.status, self.response = status, response
        self.words = faults.own_words(response.text)
        self.fault = faults.diagnose(status, self.words)


class Meter(Protocol):
    def admit(self) -> None:
        """Raises `ModelPaused` if no call may be made now."""

    def record(self, result: str, tokens: Tokens) -> None: ...

    def pause(self, cause: str) -> None: ...

    def report(self, fault: Fault | None) -> None:
        """Takes what is wrong with the model now, or None once it has answered well."""


class Transport:
    def __init__(self, endpoint: Endpoint, meter: Meter, interrupted: Callable[[], bool]) -> None:
        self.endpoint = endpoint
        self._meter, self._interrupted = meter, interrupted

    @contextmanager
    def post(
        self, path: str, body: Body, cost: CallUsage, on_event: Callable[[bytes], None]
    ) -> Iterator[httpx.Response]:
        """Yields a successful response to a request that is sent as it is."""
        try:
            with self._post(path, body, cost, on_event, math.inf) as response:
                yield response
        except Refusal as refusal:
            if refusal.fault is Fault.NOT_FOUND:  # it may serve chat all the same, so no pause
                refusal.fault = Fault.REFUSED
            raise self._failure(refusal) from None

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
                raise Refusal(status, response)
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
            cause = f"the key for {self.endpoint.provider} holds a character that no key has"
            raise self._pause(cause, Fault.BAD_KEY)
        return {"Authorization": f"Bearer {key}"} if key else {}

    def _pause(self, cause: str, fault: Fault) -> ModelPaused:
        self._meter.pause(cause)
        self._meter.report(fault)
        return ModelPaused(cause, fault)

    def _failure(self, refusal: Refusal) -> ModelError:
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


def take_event(on_event: Callable[[bytes, CallUsage], None], cost: CallUsage, data: bytes) -> None:
    if b'"error"' in data and (status := error_within(data)):
        cost.result = f"http_{status}"
        raise Refusal(status, httpx.Response(status, content=data))
    on_event(data, cost)
