"""Edits kin.toml, and keeps the owner's comments and layout."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from kind import disk
from kind.home import Home


def read(home: Home) -> Any:
    return tomlkit.parse(home.settings.read_text(encoding="utf-8-sig"))


def update(heading: str, values: Mapping[str, object], home: Home) -> None:
    """Sets keys of a table such as `figure` or `channels.wechat`, which need not be there yet."""
    document, tail = read(home), ""
    outer, _, name = heading.rpartition(".")
    parent = document.get(outer, {}) if outer else document
    if name in parent:
        parent[name].update(values)
    elif isinstance(parent, InlineTable):
        parent[name] = values
    else:  # at the end, since among dotted keys a heading would capture those after it
        tail = f"\n[{heading}]\n{tomlkit.dumps(values)}"
    disk.write_atomic(home.settings, (tomlkit.dumps(document) + tail).encode())
