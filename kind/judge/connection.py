"""Adapts chat requests to one model's server, from its refusals and its answers."""

import math
import threading
import time
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import httpx

from config.models import USUAL_MAX_TOKENS, Endpoint
from kind.judge import fitting
from kind.judge.completions import CallUsage, Choice, Completion, Tokens
from kind.judge.errors import Filtered, ModelError, ModelServerError, ModelUnavailable
from kind.judge.faults import Fault
from kind.judge.quirks import Body, Quirks
from kind.judge.reasoning import without_reasoning
from kind.judge.transport import Meter, Refusal, Transport, take_event

T = TypeVar("T")
KnownQuirks = MutableMapping[tuple[str, str], Quirks]  # by address and model name

_PROBE = [
    {"role": "system", "content": "# Your task: show that you are there"},
    {"role": "user", "content": "{}"},
]
_PROBE_S = 30
_FEW_TOKENS = 16
_PADDING = " ".join(map(str, range(200)))  # hundreds of tokens, for any tokenizer
_NEARLY = 100  # tokens: far fewer than the padding has
_SHRINK = 0.75
_SHARING = threading.Lock()  # roles learn on threads of their own


class Ending(NamedTuple):
    """How an answer ended."""

    finish_reason: str | None
    used: Tokens  # as the server counted them, or zeros
    spoke: bool  # with anything but reasoning


class Connection(Transport):
    def __init__(
        self, endpoint: Endpoint, meter: Meter, interrupted: Callable[[], bool], known: KnownQuirks
    ) -> None:
        super().__init__(endpoint, meter, interrupted)
        self._known, self._key = known, (endpoint.base_url, endpoint.name)
        quirks = known.get(self._key, Quirks())
        if window := endpoint.context_window:
            room = window - max(fitting.ANSWER_TOKENS, window // 8)
            quirks = replace(quirks, room=min(room, quirks.room or room))
        self.quirks = self._remembered = quirks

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
        except ModelError as error:
            if error.fault in (Fault.REFUSED, Fault.FILTERED):
                return  # it is there: a reasoning model may refuse to answer in so few tokens
            if error.fault:
                self._meter.report(error.fault)
            if isinstance(error, ModelServerError):
                raise ModelUnavailable(str(error), fault=error.fault) from None
            raise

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
        quirks = self.quirks
        while True:
            body = self._adapted(build, quirks)
            cost = CallUsage([body["messages"], body.get("tools", "")])
            events = partial(take_event, on_event, cost) if on_event else None
            try:
                with self._post("chat/completions", body, cost, events, deadline) as response:
                    answer = read(body, response, cost)
            except Refusal as refusal:
                if any(cost.written):  # part of a stream has gone out, and would go twice
                    learnt = None
                elif refusal.fault is Fault.TOO_LONG:
                    learnt = self._with_less_room(build, quirks, body)
                    learnt = learnt or quirks.with_shorter_answer(body, refusal.words)
                elif refusal.fault in (Fault.REFUSED, Fault.SERVER, Fault.NOT_FOUND):
                    learnt = quirks.after_refusal(body, refusal.words)
                else:
                    learnt = None
                if learnt is None or self._adapted(build, learnt) == body:
                    raise self._failure(refusal) from None
                quirks = learnt
            else:
                self._remember(quirks)
                return answer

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
            learnt = self._with_less_room(build, self.quirks, sent, window - fitting.ANSWER_TOKENS)
            if learnt is None:
                message = f"{self.endpoint.name} has room for {window} tokens"
                raise ModelError(message, Fault.TOO_LONG)
            self._remember(learnt)
            return True
        if ran_out and not ending.spoke:
            learnt = self.quirks.adding("reasoning_effort", "none")
            if self._adapted(build, learnt) != sent:
                self.quirks = learnt
                return True
        return False

    def _remember(self, learnt: Quirks) -> None:
        """Shares only what is new, since another role may have learnt more meanwhile."""
        with _SHARING:
            shared = self._known.get(self._key, Quirks())
            self._known[self._key] = shared.with_change(self._remembered, learnt)
        self.quirks = self._remembered = learnt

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
        longer: Body = {name: body[name] for name in ("tools", "response_format") if name in body}
        longer |= {"messages": turns, "max_tokens": _FEW_TOKENS}  # a server may count all three
        try:
            *_, counted = self._complete_once(lambda _: longer, deadline)
        except ModelError:  # a server that refuses a long prompt does not cut it
            return None
        again = counted.prompt_tokens  # far fewer, from a server that leaves out what it had cached
        if abs(again - read) < _NEARLY or (again < read and fitting.window_at(again) == window):
            return window
        self._has_read(again)
        return None

    def _has_read(self, tokens: int) -> None:
        """A count below this one is then no sign of a cut."""
        if tokens - 1 > self.quirks.read_whole:
            self._remember(replace(self.quirks, read_whole=tokens - 1))

    def _with_less_room(
        self, build: Callable[[Quirks], Body], quirks: Quirks, sent: Body, most: float = math.inf
    ) -> Quirks | None:
        """Returns quirks under which the prompt is shorter, or None if it cannot be."""
        room = int(min(_SHRINK * _prompt_size(sent), most))
        # Some servers count the longest answer against the window too.
        learnt = replace(quirks, room=room, most_tokens=max(room // 2, fitting.ANSWER_TOKENS))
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


def _prompt_size(body: Body) -> int:
    return fitting.size([body["messages"], body.get("tools")])
