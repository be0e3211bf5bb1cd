"""Trims JSON schemas for a model. Its answer is still validated by the full pydantic model."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

# Local servers unroll bounds into too large a grammar, and refuse most patterns.
_UNSENT = ("maxLength", "maxItems", "pattern")
_OBVIOUS: tuple[tuple[str, object], ...] = (
    ("minLength", 1),
    ("default", ""),
    ("default", []),
)


@cache  # a proposal's takes longer to build than all the rest of an appraisal
def of_answer(shape: type[BaseModel]) -> Schema:
    return _rewritten(shape.model_json_schema(), _unbounded)


@cache
def of_arguments(shape: type[BaseModel]) -> Schema:
    """Returns a tool's schema without the obvious, since every reply pays its tokens."""
    return _rewritten(shape.model_json_schema(), _lean)


def _unbounded(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if key not in _UNSENT}


def _lean(schema: Schema) -> Schema:
    match schema:
        # To send null for these is to leave them out.
        case {"anyOf": [given, {"type": "null"}], "default": None, **rest}:
            schema = given | rest
    kept = _unbounded(schema).items()
    return {key: value for key, value in kept if key != "title" and (key, value) not in _OBVIOUS}


def _rewritten(schema: Schema, rewrite: Callable[[Schema], Schema]) -> Schema:
    def within(key: str, value: Any) -> Any:
        if key in ("properties", "$defs"):  # their keys are names, and a field may be a `title`
            return {name: _rewritten(each, rewrite) for name, each in value.items()}
        if key in ("anyOf", "oneOf", "prefixItems"):
            return [_rewritten(each, rewrite) for each in value]
        if key in ("items", "additionalProperties") and isinstance(value, dict):
            return _rewritten(value, rewrite)
        return value

    return rewrite({key: within(key, value) for key, value in schema.items()})
