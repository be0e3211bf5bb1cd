"""Relays a chat client's conversation to a model, and streams back the reply without reasoning."""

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
    filter: ReasoningFilter
    on_text: Callable[[str], None]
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
            self.filter.trusted |= bool(reasoning)
            self.finish_reason = choice.finish_reason or self.finish_reason
            self.emit(self.filter.take(said.content or ""))

    def emit(self, text: str) -> None:
        if text:
            self.text += text
            self.on_text(text)


def converse(
    client: ModelClient,
    turns: Sequence[Mapping[str, object]],
    options: Mapping[str, object],
    on_text: Callable[[str], None],
) -> RelayedReply:
    """Streams the reply to `on_text`, and raises `ModelError` unless it completes."""
    endpoint = client.endpoint
    trusted = endpoint.dialect == "deepseek" or endpoint.effort == "none"
    reply = RelayedReply(ReasoningFilter(trusted=trusted), on_text, CallUsage(turns))
    body = _request(client, turns, options)
    with client.post("chat/completions", body, reply.bill, reply.take) as response:
        if "event-stream" not in response.headers.get("Content-Type", ""):
            reply.take(response.content)
            reply.finish_reason = reply.finish_reason or "stop"
        reply.bill.result = "ok" if reply.finish_reason else "malformed"
    if reply.finish_reason == "content_filter":
        raise Filtered(f"{endpoint.provider} filtered the content")
    if reply.finish_reason not in _ENDED:
        raise ModelError(f"{endpoint.provider} broke off before the end of the reply")
    reply.emit(reply.filter.end())
    if not reply.text.strip():
        raise ModelError(f"{endpoint.name} wrote no reply")
    return reply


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
