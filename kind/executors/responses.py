"""Makes one metered call to the Responses API, and forwards its events."""

from collections.abc import Callable, Mapping
from typing import Any

from config.models import Endpoint
from kind.executors.briefs import json_object
from kind.judge.client import ModelClient
from kind.judge.completions import CallUsage, Tokens
from kind.judge.errors import ModelError

# Other fields are dropped: they could read the account's stored data, or pick a costlier tier.
_PASSED = ("input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "include")


def stream(client: ModelClient, request: Mapping[str, Any], send: Callable[[bytes], None]) -> None:
    """Sends each event's data, and raises `ModelError` unless the response was completed."""
    body = _request(client.endpoint, request)
    cost = CallUsage(body)

    def on_event(data: bytes) -> None:
        _count(json_object(data), cost)
        send(data)

    with client.post("responses", body, cost, on_event):
        if cost.result != "ok":
            raise ModelError(f"{client.endpoint.provider} broke off before the end of its response")


def _request(endpoint: Endpoint, request: Mapping[str, Any]) -> dict[str, object]:
    body = {name: request[name] for name in _PASSED if name in request}
    body |= {"model": endpoint.name, "max_output_tokens": endpoint.max_tokens}
    if endpoint.effort:
        body["reasoning"] = {"effort": endpoint.effort}
    return body | {"stream": True, "store": False}


def _count(event: Mapping[str, Any], cost: CallUsage) -> None:
    if event.get("type") == "response.completed":
        cost.result = "ok"
    match event:
        case {"delta": str(text)}:
            cost.written.append(text)
        case {
            "response": {"usage": {"input_tokens": int(read), "output_tokens": int(written)}}
        } if read > 0 and written >= 0:
            cost.usage = Tokens(prompt_tokens=read, completion_tokens=written)
            match event["response"]["usage"].get("input_tokens_details"):
                case {"cached_tokens": int(cached)} if cached > 0:
                    cost.usage.prompt_cache_hit_tokens = cached
