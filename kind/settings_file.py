"""Edits kin.toml, and keeps the owner's comments and layout."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit
from tomlkit.items import InlineTable

from kind import disk
from kind.errors import Invalid
from kind.home import Home


def text(home: Home) -> str:
    return home.settings.read_text(encoding="utf-8-sig")


def read(home: Home) -> Any:
    return tomlkit.parse(text(home))


def write(content: str, home: Home) -> None:
    disk.write_atomic(home.settings, content.encode())


def update(heading: str, values: Mapping[str, object], home: Home) -> None:
    write(edited(text(home), heading, values), home)


def is_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        return False
    return True


def require_zone(name: str) -> None:
    if not is_zone(name):
        raise Invalid(
            f'"{name}" is not a time zone such as Asia/Shanghai',
            zh=f"“{name}”不是时区的名字，时区要写成 Asia/Shanghai 这样",
        )


def edited(content: str, heading: str, values: Mapping[str, object]) -> str:
    """Sets keys of a table such as `figure` or `channels.wechat`, which need not be there yet.

    An empty heading is the top of the file. A value of None removes its key.
    """
    document = tomlkit.parse(content)
    given: Mapping[str, object] = {key: value for key, value in values.items() if value is not None}
    table: Any = document
    missing = heading.split(".") if heading else []
    while missing and missing[0] in table:
        table = table[missing.pop(0)]
    if missing and not isinstance(table, InlineTable):
        # At the end, since among dotted keys a heading would capture those after it.
        lines = tomlkit.dumps({key: _inline(value) for key, value in given.items()})
        return f"{content}\n[{heading}]\n{lines}"
    for name in reversed(missing):
        given = {name: given}
    for key, value in given.items():
        table[key] = _inline(value)
    for key in values.keys() - given.keys() if not missing else ():
        table.pop(key, None)
    return tomlkit.dumps(document)


def _inline(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table
