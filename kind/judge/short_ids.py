"""Gives a model short ids, such as `s7`, in place of stored ones, which cost ten times as much."""

import re
from collections.abc import Callable
from typing import Any

_STORED = re.compile(r"[a-z]{3,4}_[0-9a-f]{12,16}")
_ID_FIELD = re.compile(r"(\w+_)?ids?|rests_on|sayable_desires")


class ShortIds:
    """The ids of one request. They are numbered as they appear, so a cached prefix keeps its own.

    Only fields that hold ids are touched, never text.
    """

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix  # of the ids to shorten
        self._short: dict[str, str] = {}

    def shorten(self, data: Any) -> Any:
        return _map_ids(data, self._short_for)

    def restore(self, data: Any) -> Any:
        """An id that was never shown is left as it is, for the rules to refuse."""
        stored = {short: key for key, short in self._short.items()}
        return _map_ids(data, lambda short: stored.get(short, short))

    def _short_for(self, key: str) -> str:
        if not (key.startswith(self._prefix) and _STORED.fullmatch(key)):
            return key
        return self._short.setdefault(key, f"{key[0]}{len(self._short) + 1}")


def _map_ids(data: Any, convert: Callable[[str], str], is_id: bool = False) -> Any:
    if isinstance(data, dict):
        return {k: _map_ids(v, convert, bool(_ID_FIELD.fullmatch(k))) for k, v in data.items()}
    if isinstance(data, list | tuple):
        return [_map_ids(each, convert, is_id) for each in data]
    return convert(data) if is_id and isinstance(data, str) else data
