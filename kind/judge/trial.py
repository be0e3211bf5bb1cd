"""Tries a model with each kind of request that Kin makes. None of them holds the owner's data."""

import base64
import math
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from config.language import Language, Phrase
from config.models import Endpoint
from config.providers import PROVIDERS
from kind import http
from kind.judge.client import ModelClient
from kind.judge.completions import Tokens
from kind.judge.errors import ModelError
from kind.judge.faults import Fault, diagnose, explain
from kind.judge.reasoning import without_reasoning
from kind.judge.toolbox import Toolbox, ToolSpec

_LIST_S = 15
_TOOL_ROUNDS = 2
_WORD = "marigold"
_TASK = "# Your task: show that you are there\n\n"
_FORMAT = 'Answer with one JSON object, such as {"word": "hello"}.'
_PICTURE_SIDE = 64  # some providers refuse a smaller one


class Step(StrEnum):
    PLAIN = "plain"
    SCHEMA = "schema"
    TOOL = "tool"
    PICTURE = "picture"


_PASSED = {
    Step.PLAIN: Phrase("能回答", "answers"),
    Step.SCHEMA: Phrase("能按格式回答", "keeps to a schema"),
    Step.TOOL: Phrase("能调用工具并读懂结果", "calls a tool and reads its result"),
    Step.PICTURE: Phrase("能看图", "sees a picture"),
}
_BLIND = Phrase("看不了图；聊天不受影响", "cannot see pictures, which chat does not need")
CAUSE_AND_REMEDY = Phrase("{cause}。{remedy}", "{cause}. {remedy}")


class Finding(NamedTuple):
    step: Step
    verdict: Literal["ok", "note", "fail"]
    fault: Fault | None = None

    def describe(self, endpoint: Endpoint, language: Language) -> str:
        if self.fault:
            cause, remedy = explain(self.fault, endpoint, language)
            return CAUSE_AND_REMEDY.say(language, cause=cause, remedy=remedy)
        return (_PASSED[self.step] if self.verdict == "ok" else _BLIND).say(language)


class Answer(BaseModel):
    word: str


class Lookup(BaseModel):
    day: str


class _Unmetered:
    """A trial must reach a paused model, and must not pause a working one."""

    def admit(self) -> None: ...

    def record(self, result: str, tokens: Tokens) -> None: ...

    def pause(self, cause: str) -> None: ...

    def report(self, fault: Fault | None) -> None: ...


def try_model(
    endpoint: Endpoint, interrupted: Callable[[], bool] = lambda: False
) -> Iterator[Finding]:
    """Yields a finding as each request ends, and stops at the first failure."""
    client = ModelClient(endpoint, _Unmetered(), interrupted, {})
    for step, attempt in _ATTEMPTS.items():
        try:
            finding = attempt(client)
        except ModelError as error:
            yield Finding(step, "fail", error.fault or Fault.REFUSED)
            return
        yield finding


def _plain(client: ModelClient) -> Finding:
    _say(client, '{"say": "hello"}')
    return Finding(Step.PLAIN, "ok")


def _schema(client: ModelClient) -> Finding:
    client.ask_about(f"{_TASK}Repeat the word. {_FORMAT}", {"word": "here"}, Answer)
    return Finding(Step.SCHEMA, "ok")


def _tool(client: ModelClient) -> Finding:
    tool = ToolSpec("word_of_the_day", "Looks up a day's word.", Lookup, lambda _: _WORD)
    toolbox = Toolbox([tool], _TOOL_ROUNDS, math.inf)
    system = f"{_TASK}First call {tool.name} for the day, then give the word it returns. {_FORMAT}"
    try:
        answer = client.ask(system, '{"day": "Monday"}', Answer, Answer.model_validate, toolbox)
    except ModelError as error:
        if error.fault is not Fault.UNUSABLE or client.quirks.takes_tools:
            raise
        return Finding(Step.TOOL, "note", Fault.NO_TOOLS)  # it may say in prose that it has none
    fault = client.limitation if _WORD in answer.word.lower() else Fault.NO_TOOLS
    return Finding(Step.TOOL, "note" if fault else "ok", fault)


def _picture(client: ModelClient) -> Finding:
    url = f"data:image/png;base64,{base64.b64encode(_blue_png()).decode()}"
    parts = [
        {"type": "text", "text": "What colour is this picture? Answer with one English word."},
        {"type": "image_url", "image_url": {"url": url}},
    ]
    try:
        seen = re.search("blue|蓝", _say(client, parts), re.IGNORECASE)
    except ModelError as error:
        # Servers refuse a picture with 400, 404 or 500. These faults say nothing about sight.
        unrelated = error.fault in (Fault.OVERLOADED, Fault.TIMEOUT, Fault.UNREACHABLE)
        return Finding(Step.PICTURE, "note", error.fault if unrelated else None)
    return Finding(Step.PICTURE, "ok" if seen else "note")


_ATTEMPTS = {Step.PLAIN: _plain, Step.SCHEMA: _schema, Step.TOOL: _tool, Step.PICTURE: _picture}


def _say(client: ModelClient, content: object) -> str:
    messages = [
        {"role": "system", "content": f"{_TASK}Answer in a word."},
        {"role": "user", "content": content},
    ]
    choice = client.complete(lambda _: client.options() | {"messages": messages}, math.inf)
    return without_reasoning(choice.message.content or "")


def _blue_png() -> bytes:
    side = _PICTURE_SIDE
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0),  # 8-bit RGB
        b"IDAT" + zlib.compress((b"\0" + b"\0\0\xff" * side) * side),
        b"IEND",
    )
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


class _Listed(BaseModel):
    id: str


class _Listing(BaseModel):
    data: list[_Listed] | None  # null from an Ollama that has no models


def list_models(endpoint: Endpoint) -> list[str]:
    """Returns the names of the server's models. Raises `ModelError` if it gives no list."""
    key = endpoint.api_key.get_secret_value() if endpoint.api_key else ""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    if endpoint.base_url == PROVIDERS["anthropic"].base_url:  # its list is not the compatible API's
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
    try:
        url = f"{endpoint.base_url}/models"
        response = http.request("GET", url, headers=headers, deadline_s=_LIST_S)
        if not response.is_success:
            fault = diagnose(response.status_code, response.text)
            keyless = fault is Fault.BAD_KEY and not key
            raise ModelError(f"HTTP {response.status_code}", Fault.NO_KEY if keyless else fault)
        listed = _Listing.model_validate_json(response.content).data or []
    except http.NotSent as error:
        raise ModelError(str(error), Fault.UNREACHABLE) from None
    except (http.NoAnswer, ValidationError):
        raise ModelError("no list of models came", Fault.SERVER) from None
    if endpoint.base_url == PROVIDERS["gemini"].base_url:
        return sorted({each.id.removeprefix("models/") for each in listed})
    return sorted({each.id for each in listed})
