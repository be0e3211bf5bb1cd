"""What a model's server has shown that it needs, learnt from its refusals.

There is no list of providers here: a server that refuses a parameter names it, whoever runs it.
"""

import re
from dataclasses import dataclass, fields, replace
from typing import Any

Body = dict[str, Any]

# A request means much the same without these.
_OPTIONAL = (
    "reasoning_effort",
    "thinking",
    "temperature",
    "top_p",
    "stop",
    "seed",
    "frequency_penalty",
    "presence_penalty",
    "stream_options",
)
_FEWEST_TOKENS = 1_000
_REASONING_ROOM = 4  # a server that wants `max_completion_tokens` counts reasoning in it
_FORMAT = re.compile("response_format|json_schema|json_object|json mode|grammar")
# About tools as such, and not about one call that the model got wrong.
_TOOL_USE = r"\b(tools|tool[ _](use|choice|calling)|function[ _]call(s|ing)?)\b"
_TOOLS = re.compile(
    rf"{_TOOL_USE}.{{0,60}}(support|requires|not (allowed|enabled|permitted))"
    rf"|(support|unknown (field|name|param)|unrecognized).{{0,40}}{_TOOL_USE}"
)
_ONE_PICTURE = re.compile(r"\b(size|pixels?|dimensions?|width|too (large|small))\b")
_PICTURES = re.compile(
    r"(?=.*(image|vision|multi-?modal|vlm|图))(?=.*(support|unknown|not a |missing|支持))"
    r"|(?=.*content)(?=.*(must be a|valid|expected( a)?) string)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Quirks:
    dropped: frozenset[str] = frozenset()  # parameters, and types of `response_format`
    added: tuple[tuple[str, Any], ...] = ()
    limit_name: str = "max_tokens"
    most_tokens: int | None = None
    takes_tools: bool = True
    takes_pictures: bool = True
    reasons_with_tools: bool = True
    room: int | None = None  # the largest prompt to send, by `fitting.size`
    read_whole: int = 0  # the most prompt tokens that it has been shown to read

    def adapt(self, body: Body, *, may_raise_limit: bool = False) -> Body:
        body = dict(self.added) | body
        if "tools" in body and not self.reasons_with_tools:
            body["reasoning_effort"] = "none"
        for kind, weaker in (("json_schema", {"type": "json_object"}), ("json_object", None)):
            if kind in self.dropped and (body.get("response_format") or {}).get("type") == kind:
                body["response_format"] = weaker
        limit = body.pop("max_tokens")
        if may_raise_limit and self.limit_name != "max_tokens":
            limit *= _REASONING_ROOM
        body[self.limit_name] = min(limit, self.most_tokens or limit)
        return {k: v for k, v in body.items() if k not in self.dropped and v is not None}

    def after_refusal(self, sent: Body, error: str) -> "Quirks | None":
        """Returns what to try next, or None if the error names nothing that could change."""
        error = error.lower()
        if "max_completion_tokens" in error and "max_tokens" in sent:
            return replace(self, limit_name="max_completion_tokens")
        if self.limit_name in error and (shorter := self.with_shorter_answer(sent, error)):
            return shorter
        if "enable_thinking" in error and "enable_thinking" not in sent:
            return self.adding("enable_thinking", False)
        about_tools = "tools" in sent and _TOOLS.search(error)
        if about_tools and "reasoning_effort" in error and self.reasons_with_tools:
            return replace(self, reasons_with_tools=False)
        if "response_format" in sent and _FORMAT.search(error):
            return replace(self, dropped=self.dropped | {sent["response_format"]["type"]})
        if name := next(
            (n for n in _OPTIONAL if n in sent and re.search(rf"\b{n}\b", error)), None
        ):
            return replace(self, dropped=self.dropped | {name})
        in_parts = any(isinstance(turn.get("content"), list) for turn in sent["messages"])
        if in_parts and self.takes_pictures and _PICTURES.match(error):
            return None if _ONE_PICTURE.search(error) else replace(self, takes_pictures=False)
        # A server that has already made a call takes tools, whatever it now complains of.
        if about_tools and all(turn["role"] != "tool" for turn in sent["messages"]):
            return replace(self, takes_tools=False)
        return None

    def with_shorter_answer(self, sent: Body, error: str) -> "Quirks | None":
        """Halves the limit on the answer, if the error speaks of it."""
        limit = sent[self.limit_name]
        named = re.search("max_tokens|completion", error, re.IGNORECASE)
        return replace(self, most_tokens=limit // 2) if named and limit > _FEWEST_TOKENS else None

    def with_change(self, before: "Quirks", after: "Quirks") -> "Quirks":
        """Adds what was learnt between `before` and `after`, and keeps the rest."""
        new = {each.name: getattr(after, each.name) for each in fields(self)}
        new = {name: value for name, value in new.items() if value != getattr(before, name)}
        new["dropped"] = self.dropped | (after.dropped - before.dropped)
        added = (each for each in after.added if each not in before.added)
        new["added"] = tuple((dict(self.added) | dict(added)).items())
        return replace(self, **new)

    def adding(self, name: str, value: object) -> "Quirks":
        return replace(self, added=tuple((dict(self.added) | {name: value}).items()))
