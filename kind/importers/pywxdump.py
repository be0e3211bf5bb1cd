"""PyWxDump's CSV of a WeChat chat, as exported or as a spreadsheet saved it again."""

import json
from collections.abc import Iterator
from contextlib import suppress

from kind.importers import tables
from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, as_dict, flag, name_of
from kind.importers.streams import TextFile
from kind.importers.tables import Row, plain_number

NAME = "PyWxDump CSV"

_MARKS = {"typename", "roomname"}
_COLUMNS = ("typename", "issender", "talker", "roomname", "createtime")
_TEXT, _REPLIES, _QUOTED = "文本", ("引用回复", "带有引用的文本消息"), "\n\n[引用]("


def recognises(head: str) -> bool:
    return tables.has_header(head, _MARKS) and tables.has_header(head, {"issender", "msgsvrid"})


def read(file: TextFile) -> Iterator[Raw]:
    for each in tables.rows(file, _MARKS, _needed):
        yield each if isinstance(each, Skipped) else _message(*each)


def _needed(names: list[str]) -> tuple[str, ...]:
    return (*_COLUMNS, "content" if "content" in names else "msg")


def _message(place: str, row: Row) -> Raw:
    kind, by_owner = row["typename"].strip(), flag(plain_number(row["issender"]))
    if not kind:
        return Skipped(place, "type_name is missing", zh="缺少 type_name")
    if kind != _TEXT and kind not in _REPLIES:
        return LeftOut(f"messages of type {kind[:20]}")
    if by_owner is None:
        return Skipped(place, "is_sender: is neither 0 nor 1", zh="is_sender 只能是 0 或 1")
    if (text := _text(row)) is None:
        return Skipped(place, "content: is not JSON with a `msg`", zh="content 里没有 `msg`")
    chat, talker = name_of(row["roomname"]), name_of(row["talker"])
    # MsgSvrID is of no use: a spreadsheet rounds its 19 digits.
    return Spoken(
        place,
        "wechat",
        (chat, by_owner or talker),
        (text if kind == _TEXT else text.partition(_QUOTED)[0]).strip(),
        row["createtime"],
        (chat,),
        role="owner" if by_owner else "kin",
        speaker=None if by_owner else talker,
        chat=chat,
        identity=Identity.CLOCK,
    )


def _text(row: Row) -> str | None:
    """Older versions put `msg` in a cell of JSON."""
    if "content" not in row:
        return row["msg"]
    with suppress(ValueError, RecursionError):
        if isinstance(text := as_dict(json.loads(row["content"])).get("msg"), str):
            return text
    return None
