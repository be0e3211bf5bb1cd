"""WeChatMsg's CSV in both of its layouts, as exported or as a spreadsheet saved it again."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from kind.importers import tables
from kind.importers.dates import parse_time
from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, flag, name_of, opening
from kind.importers.streams import TextFile
from kind.importers.tables import Row, plain_number

NAME = "WeChat CSV"

_OLDER, _NEWER = ("type", "issender", "strcontent"), ("类型", "发送人", "时间", "内容")
_MARKS = {"strcontent", "issender", "发送人", "消息id"}
_TEXT, _REPLY, _QUOTED = "文本", "引用消息", "\n引用："
_KINDS = {
    "3": "pictures",
    "34": "voice messages",
    "43": "videos",
    "47": "stickers",
    "49": "links, files and quotations",
    "10000": "service messages",
}


def recognises(head: str) -> bool:
    return tables.has_header(head, _MARKS)


def read(file: TextFile) -> Iterator[Raw]:
    rows = (each for each in tables.rows(file, _MARKS, _needed) if not isinstance(each, Skipped))
    newer = takewhile(lambda each: "strcontent" not in each[1], rows)
    pair, first_words = opening(_newer(*each, (), "") for each in newer)
    for each in tables.rows(file, _MARKS, _needed):
        if isinstance(each, Skipped):
            yield each
        else:
            yield _older(*each) if "strcontent" in each[1] else _newer(*each, pair, first_words)


def left_out(kind: str) -> str:
    """Names a type of message that is not text, by WeChat's number for it."""
    return _KINDS.get(kind, f"messages of type {kind[:20]}")


def _needed(names: list[str]) -> tuple[str, ...]:
    return _OLDER if {"strcontent", "issender"} & set(names) else _NEWER


def _newer(place: str, row: Row, pair: tuple[str, ...], first_words: str) -> Raw:
    kind, speaker = plain_number(row.get("类型", "")), name_of(row.get("发送人"))
    if not kind:
        return Skipped(place, "类型 is missing", zh="缺少「类型」")
    if kind not in (_TEXT, _REPLY, "1"):
        return LeftOut(f"messages of type {kind[:20]}")
    if not speaker:
        return Skipped(place, "发送人 is missing", zh="缺少「发送人」")
    text = row["内容"].partition(_QUOTED)[0] if kind == _REPLY else row["内容"]
    # 消息ID is of no use: it has 19 digits, of which a spreadsheet keeps as few as three.
    key, when, thread = (*pair, speaker), row.get("时间"), (*pair, first_words)
    return Spoken(
        place, "wechat", key, text.strip(), when, thread, speaker=speaker, identity=Identity.CLOCK
    )


def _older(place: str, row: Row) -> Raw:
    kind = plain_number(row.get("type", ""))
    by_owner = flag(plain_number(row.get("issender", "")))
    if not kind.isdigit():
        return Skipped(place, "Type: is not a number", zh="Type 不是数字")
    if kind != "1":
        return LeftOut(left_out(kind))
    if by_owner is None:
        return Skipped(place, "IsSender: is neither 0 nor 1", zh="IsSender 只能是 0 或 1")
    chat = plain_number(row.get("talkerid", ""))
    return Spoken(
        place,
        "wechat",
        (chat, plain_number(row.get("localid", "")), by_owner),
        row["strcontent"].strip(),
        _time(row),
        (chat,),
        role="owner" if by_owner else "kin",
        speaker=name_of(row.get("remark")) or name_of(row.get("nickname")),
        identity=Identity.INSTANT,
    )


def _time(row: Row) -> str | None:
    """Prefers CreateTime, which needs no zone, unless a spreadsheet has rounded it."""
    with suppress(ValueError):
        parse_time(row.get("createtime"), None)
        return row["createtime"]
    return row.get("strtime") or row.get("createtime")
