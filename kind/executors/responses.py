"""One metered call to the Responses API, passed on event by event."""

from collections.abc import Callable, Mapping
from typing import Any

from config.models import Endpoint
from kind.executors.briefs import json_object
from kind.judge.client import CallUsage, ModelClient, ModelError, Tokens

# Left out are the fields that reach what the account has stored, or choose a dearer service.
_PASSED = ("input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "include")


def stream(client: ModelClient, asked: Mapping[str, Any], send: Callable[[bytes], None]) -> None:
    """Sends each event's data, and raises `ModelError` unless the response was completed."""
    body = _request(client.endpoint, asked)
    bill = CallUsage(body)

    def take(data: bytes) -> None:
        _count(json_object(data), bill)
        send(data)

    with client.post("responses", body, bill, take):
        if bill.result != "ok":
            raise ModelError(f"{client.endpoint.provider} broke off before the end of its response")


def _request(endpoint: Endpoint, asked: Mapping[str, Any]) -> dict[str, object]:
    body = {name: asked[name] for name in _PASSED if name in asked}
    body |= {"model": endpoint.name, "max_output_tokens": endpoint.max_tokens}
    if endpoint.effort:
        body["reasoning"] = {"effort": endpoint.effort}
    return body | {"stream": True, "store": False}


def _count(event: Mapping[str, Any], bill: CallUsage) -> None:
    if event.get("type") == "response.completed":
        bill.result = "ok"
    match event:
        case {"delta": str(text)}:
            bill.written.append(text)
        case {
            "response": {"usage": {"input_tokens": int(read), "output_tokens": int(written)}}
        } if read > 0 and written >= 0:
            bill.usage = Tokens(prompt_tokens=read, completion_tokens=written)
            match event["response"]["usage"].get("input_tokens_details"):
                case {"cached_tokens": int(cached)} if cached > 0:
                    bill.usage.prompt_cache_hit_tokens = cached
