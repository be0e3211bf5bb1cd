"""Passes a chat client's conversation to a model, and its words back without their reasoning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from kind.judge.client import CallUsage, Filtered, ModelClient, ModelError, Tokens
from kind.judge.reasoning import ReasoningFilter

_ENDED = ("stop", "length")


class _Said(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(BaseModel):
    delta: _Said | None = None
    message: _Said | None = None
    finish_reason: str | None = None


class _Part(BaseModel):
    """One event of a stream, or a whole completion."""

    choices: list[_Choice]
    usage: Tokens | None = None


@dataclass
class RelayedReply:
    words: ReasoningFilter
    tell: Callable[[str], None]
    bill: CallUsage
    text: str = ""
    finish_reason: str | None = None

    def take(self, data: bytes) -> None:
        if data in (b"", b"[DONE]"):
            return
        part = _Part.model_validate_json(data)
        self.bill.take(part.usage)
        for choice in part.choices[:1]:
            said = choice.delta or choice.message or _Said()
            reasoning = said.reasoning_content or said.reasoning or ""
            self.bill.written += [reasoning, said.content or ""]  # reasoning is paid for too
            self.words.trusted |= bool(reasoning)
            self.finish_reason = choice.finish_reason or self.finish_reason
            self.say(self.words.take(said.content or ""))

    def say(self, text: str) -> None:
        if text:
            self.text += text
            self.tell(text)


def converse(
    client: ModelClient,
    turns: Sequence[Mapping[str, object]],
    options: Mapping[str, object],
    tell: Callable[[str], None],
) -> RelayedReply:
    """Tells the reply as it comes, and raises `ModelError` unless it came to its end."""
    endpoint = client.endpoint
    trusted = endpoint.dialect == "deepseek" or endpoint.effort == "none"
    heard = RelayedReply(ReasoningFilter(trusted=trusted), tell, CallUsage(turns))
    body = _request(client, turns, options)
    with client.post("chat/completions", body, heard.bill, heard.take) as response:
        if "event-stream" not in response.headers.get("Content-Type", ""):
            heard.take(response.content)
            heard.finish_reason = heard.finish_reason or "stop"
        heard.bill.result = "ok" if heard.finish_reason else "malformed"
    if heard.finish_reason == "content_filter":
        raise Filtered(f"{endpoint.provider} filtered the content")
    if heard.finish_reason not in _ENDED:
        raise ModelError(f"{endpoint.provider} broke off before the end of the reply")
    heard.say(heard.words.end())
    if not heard.text.strip():
        raise ModelError(f"{endpoint.name} wrote no reply")
    return heard


def _request(
    client: ModelClient, turns: Sequence[Mapping[str, object]], options: Mapping[str, object]
) -> dict[str, object]:
    endpoint = client.endpoint
    body = {**options, "model": endpoint.name, "messages": turns}
    # Reasoning uses up the limit too, so a client's small one would leave no room to speak.
    if endpoint.effort != "none" or "max_tokens" not in body:
        body["max_tokens"] = endpoint.max_tokens
    if body.get("stream"):
        body["stream_options"] = {"include_usage": True}
    return body | client.effort()
