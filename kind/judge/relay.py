"""Relays a chat client's conversation to a model, and streams back the reply without reasoning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import httpx
from pydantic import BaseModel

from kind.judge import markup
from kind.judge.client import ModelClient
from kind.judge.completions import CallUsage, Tokens
from kind.judge.connection import Ending
from kind.judge.errors import ModelError, PromptWasCut
from kind.judge.faults import Fault
from kind.judge.quirks import Body, Quirks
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
    in_markup: bool = False

    def take(self, data: bytes, bill: CallUsage) -> None:
        self.bill = bill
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

    def finish(self, sent: Body, response: httpx.Response, bill: CallUsage) -> Body:
        """Takes a reply that came whole, and returns the request that it answers."""
        if "event-stream" not in response.headers.get("Content-Type", ""):
            self.take(response.content, bill)
            self.finish_reason = self.finish_reason or "stop"
        bill.result = "ok" if self.finish_reason else "malformed"
        return sent

    @property
    def ending(self) -> Ending:
        return Ending(self.finish_reason, self.bill.usage or Tokens(), bool(self.text.strip()))

    def emit(self, text: str) -> None:
        """Passes text on, up to any tool markup: no call can be made from here."""
        before, *markup_and_rest = markup.OPENING.split(text, maxsplit=1)
        text = "" if self.in_markup else before
        self.in_markup |= bool(markup_and_rest)
        if text:
            self.text += text
            self.on_text(text)


def converse(
    client: ModelClient,
    turns: Callable[[int | None], Sequence[Mapping[str, object]]],
    options: Mapping[str, object],
    on_text: Callable[[str], None],
) -> RelayedReply:
    """Passes the reply to `on_text`, and raises `ModelError` unless it completes.

    `turns` makes the conversation for the room that the model's window has, if that is known.
    """
    endpoint = client.endpoint
    trusted = endpoint.dialect == "deepseek" or endpoint.effort == "none"
    streams = bool(options.get("stream"))

    def build(quirks: Quirks) -> Body:
        body = client.options() | dict(options) | {"messages": turns(quirks.room)}
        # Reasoning uses up the limit too, so a client's small one would leave no room to speak.
        if endpoint.effort != "none":
            body["max_tokens"] = endpoint.max_tokens
        return body | ({"stream_options": {"include_usage": True}} if body.get("stream") else {})

    def ask() -> tuple[Body, RelayedReply]:
        pass_on = on_text if streams else lambda _: None
        reply = RelayedReply(ReasoningFilter(trusted=trusted), pass_on, CallUsage(""))
        sent = client.chat(build, reply.finish, reply.take)
        client.check_ending(reply.finish_reason)
        if reply.finish_reason not in _ENDED:
            message = f"{endpoint.provider} broke off before the end of the reply"
            raise ModelError(message, Fault.SERVER)
        reply.emit(reply.filter.end())
        return sent, reply

    with client.reporting():
        sent, reply = ask()
        while client.learn_from(reply.ending, build, sent):
            if streams and reply.ending.spoke:  # too late to ask again, but the next prompt fits
                message = f"the prompt did not fit the window of {endpoint.name}"
                raise PromptWasCut(message, Fault.TOO_LONG)
            sent, reply = ask()
        if not reply.text.strip():
            raise ModelError(f"{endpoint.name} wrote no reply", Fault.UNUSABLE)
    if not streams:
        on_text(reply.text)
    return reply
