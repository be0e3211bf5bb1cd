"""Prints docs/reference/socket.md, generated from the method declarations by `make docs`."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from kind.errors import Busy, Conflict, Damaged, Invalid, NoRoom, NotFound
from kind.protocol import METHODS

Schema = dict[str, Any]

_INTRODUCTION = """\
# Socket reference

<!-- Generated from kind/protocol by `make docs`. -->

`kin.sock` in the home speaks JSON-RPC 2.0: one UTF-8 object on each line, any number of calls on
a connection. Params go by name, and an unknown one is refused. A time is ISO 8601 with a zone.
A line may be 8 MiB with about 100,000 values, and a message's text 256 KiB. At most 128
connections may be open. [Hosts](hosts.md) shows the methods in use.

An error's `message` is English. If an owner may read it, `data.zh` gives it in Chinese.

In the tables, `?` marks what may be left out of a request.
"""


def page() -> str:
    methods = METHODS.values()
    shapes: list[type[BaseModel]] = [s for each in methods for s in (each.request, each.result)]
    refs, schema = models_json_schema([(shape, "validation") for shape in shapes])
    defs: dict[str, Schema] = schema["$defs"]
    linked: dict[str, None] = {}

    def table(shape: type[BaseModel], heading: str) -> Iterator[str]:
        name = refs[shape, "validation"]["$ref"].rpartition("/")[2]
        return _table(defs[name], heading, defs, linked)

    lines = [_INTRODUCTION, "| Error code | Meaning |", "|---|---|"]
    for error in (Invalid, NotFound, Conflict, Busy, NoRoom, Damaged):
        lines.append(f"| {error.code} | {error.__doc__} |")
    for method in methods:
        tool = f" Over MCP: `{method.tool}`." if method.tool else ""
        lines += ["", f"## {method.name}", "", method.summary + tool]
        lines += [*table(method.request, "Param"), *table(method.result, "Result")]
    lines += ["", "## Types"]
    written: set[str] = set()
    while unwritten := [name for name in linked if name not in written]:
        written.add(name := unwritten[0])
        lines += ["", f"### {name}", *_table(defs[name], "Field", defs, linked)]
    return "\n".join(lines) + "\n"


def _table(
    shape: Schema, heading: str, defs: dict[str, Schema], linked: dict[str, None]
) -> Iterator[str]:
    if not shape.get("properties"):
        return
    yield from ("", f"| {heading} | Type | Notes |", "|---|---|---|")
    for name, field in shape["properties"].items():
        optional = "?" if heading != "Result" and name not in shape.get("required", ()) else ""
        notes = field.get("description", "")
        if optional and field.get("default"):
            notes += f" Default: {json.dumps(field['default'])}."
        yield f"| `{name}`{optional} | {_type(field, defs, linked)} | {notes.strip()} |"


def _type(field: Schema, defs: dict[str, Schema], linked: dict[str, None]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        if "properties" not in defs[name]:
            return _type(defs[name], defs, linked)
        linked[name] = None
        return f"[{name}](#{name.lower()})"
    if "anyOf" in field:
        return " or ".join(dict.fromkeys(_type(each, defs, linked) for each in field["anyOf"]))
    if "enum" in field:
        return ", ".join(f"`{each}`" for each in field["enum"])
    if field.get("type") == "array":
        return f"list of {_type(field.get('items', {}), defs, linked)}"
    if isinstance(values := field.get("additionalProperties"), dict):
        return f"map to {_type(values, defs, linked)}"
    if field.get("format") == "date-time":
        return "time"
    span = f" {field['minimum']}–{field['maximum']}" if {"minimum", "maximum"} <= set(field) else ""
    return f"{field.get('type', 'any')}{span}"


if __name__ == "__main__":
    print(page(), end="")
