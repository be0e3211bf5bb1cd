"""Reads a bond's `state.json`: the result of the `bond` method, saved as a file."""

import io
import json
import math
import re
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import Any

from pydantic import ValidationError

from config.mistakes import Mistake
from kind.errors import Invalid
from kind.importers import dates
from kind.importers.streams import TOO_DEEP, TextFile
from kind.mind.bond.tally import MAX_COUNT
from kind.protocol.bond import SavedBond
from kind.records import describe

NAME = "Bond state.json"

_MAX_CHARS = 1024 * 1024
# Also after a comment or a code fence, so that the fault is named with its line.
_FIRST_KEY = re.compile(r'(?:[/#`].*\n)*\{\s*"(?:level|xp|stats|titles|memory|updatedAt)"\s*:')


def recognises(head: str) -> bool:
    """Checks top-level keys only, since a role-playing chat may have a nested `xp`."""
    with suppress(ValueError, RecursionError):
        value, _ = json.JSONDecoder().raw_decode(head)
        return isinstance(value, dict) and "text" not in value and bool({"xp", "stats"} & {*value})
    return bool(_FIRST_KEY.match(head))


def read(file: TextFile, zone: tzinfo, date_order: str | None) -> SavedBond:
    """Parses the file. The level is ignored, since it follows from the XP."""
    saved = _parsed(file)
    if saved.get("xp") is None:
        raise Invalid(
            "xp is missing, and the level follows from it", zh="文件里缺少 xp，等级要靠它来算"
        )
    stats, tokens = _part(saved, "stats", dict), _part(saved, "tokens", dict)
    times = {"stats.firstSeenAt": stats.get("firstSeenAt"), "updatedAt": saved.get("updatedAt")}
    order = dates.DateOrder()
    for place, when in times.items():
        order.see(place, when)
    date_order = date_order or order.settled()
    first_seen_at, updated_at = (_time(*each, date_order, zone) for each in times.items())
    try:
        return SavedBond(
            xp=_count("xp", saved["xp"]),
            tasks_done=_count("stats.tasksDone", stats.get("tasksDone")),
            failures=_count("stats.failures", stats.get("failures")),
            sessions=_count("stats.sessions", stats.get("sessions")),
            active_ms=_count("stats.activeMs", stats.get("activeMs")),
            host_tokens=_count("tokens.hosts", tokens.get("hosts")),
            first_seen_at=first_seen_at,
            updated_at=updated_at,
            titles=_texts(saved, "titles"),
            memory=_texts(saved, "memory"),
        )
    except ValidationError as error:
        raise Invalid(describe(error), zh=describe(error, "zh")) from None


def _parsed(file: TextFile) -> dict[str, Any]:
    text = io.StringIO()
    for line in file.lines():
        text.write(line)
        if text.tell() > _MAX_CHARS:
            raise Invalid(
                "a bond's state.json is limited to 1 MiB", zh="羁绊的 state.json 不能超过 1 MiB"
            )
    try:
        return dict(json.loads(text.getvalue()))
    except json.JSONDecodeError as error:
        raise Invalid(
            f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}",
            zh=f"第 {error.lineno} 行第 {error.colno} 列不是有效的 JSON；请检查引号、逗号和括号",
        ) from None
    except (RecursionError, ValueError):
        raise Invalid.of(TOO_DEEP) from None


def _part(saved: dict[str, Any], key: str, shape: type) -> Any:
    value = saved.get(key)
    if value is not None and not isinstance(value, shape):
        raise Invalid(
            f"{key}: write {'a list' if shape is list else 'an object'}",
            zh=f"{key}：要写成{'列表' if shape is list else '一组键和值'}",
        )
    return value or shape()


def _texts(saved: dict[str, Any], key: str) -> tuple[str, ...]:
    items = [each for each in _part(saved, key, list) if each is not None]
    if not all(isinstance(each, str) for each in items):
        raise Invalid(f"{key}: write a list of texts", zh=f"{key}：要写成文字的列表")
    return tuple(text for each in items if (text := " ".join(each.split())))


def _count(place: str, value: object) -> int:
    """Parses a count, rounding down. Refuses fractions as text: "1.250" may mean 1,250."""
    if value is None:
        return 0
    if isinstance(value, str) and value.strip().isdecimal():
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        written = json.dumps(value, ensure_ascii=False)[:40]
        raise Invalid(
            f"{place}: {written} is no count; write a plain number, 0 or more",
            zh=f"{place}：{written} 不是数量；请写不小于 0 的数字",
        )
    return min(int(value), MAX_COUNT)


def _time(place: str, when: object, order: str | None, zone: tzinfo) -> datetime | None:
    if not when:  # a bond that has seen nothing yet has null or 0
        return None
    try:
        at = dates.parse_time(when, order)
    except Mistake as error:
        raise Invalid(f"{place}: {error}", zh=f"{place}：{error.zh}") from None
    return at if at.tzinfo else at.replace(tzinfo=zone)
