"""WeChatMsg's CSV in both of its layouts, as exported or as a spreadsheet saved it again."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from unicodedata import normalize

from kind.errors import Invalid
from kind.importers.dates import parse_time
from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, flag, name_of
from kind.importers.streams import TextFile
from kind.protocol.method import MAX_LINE_BYTES

NAME = "WeChat CSV"

Row = dict[str, str]

_OLDER, _NEWER = ("type", "issender", "strcontent"), ("类型", "发送人", "时间", "内容")
_HEADER_NAMES = {"strcontent", "issender", "发送人", "消息id"}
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
    return not head.startswith(("{", "[")) and _separator(head) is not None


def read(file: TextFile) -> Iterator[Raw]:
    pair = _first_speakers(file)
    for each in _rows(file):
        if isinstance(each, Skipped):
            yield each
        else:
            yield _older(*each) if "strcontent" in each[1] else _newer(*each, pair)


def _separator(head: str) -> str | None:
    """Detects the separator from the header row, which may have titles above it."""
    for line in islice(head.splitlines(), 50):
        for separator in ",;\t|":
            if separator in line and _HEADER_NAMES & set(_names(line.split(separator))):
                return separator
    return None


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r'[\s_"]', "", cell).lower() for cell in cells]


def _rows(file: TextFile) -> Iterator[tuple[str, Row] | Skipped]:
    csv.field_size_limit(MAX_LINE_BYTES)
    separator = _separator(file.head()) or ","
    reader = csv.reader(
        _bounded(file.lines()), delimiter=separator, skipinitialspace=True, strict=True
    )
    header: list[str] = []
    names: list[str] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not names and _HEADER_NAMES & set(_names(cells)):
                header, names = cells, _columns(cells)
            elif not names or cells == header or not "".join(cells).strip():
                continue
            elif "".join(cells[len(names) :]).strip():
                yield Skipped(
                    f"row {number}",
                    "more cells than columns; put the text in quotes",
                    zh="格子比表头的列多；请给文字加上英文引号",
                )
            elif {*_OLDER, *_NEWER} & set(names[len(cells) :]):
                yield Skipped(
                    f"row {number}", "the row ends before its message does", zh="这一行不完整"
                )
            else:
                yield f"row {number}", dict(zip(names, cells, strict=False))
    except csv.Error as error:
        cause = f"a quotation mark is unmatched, or a cell is past 8 MiB ({error})"
        raise Invalid(
            f"row {number + 1}: {cause}",
            zh=f"第 {number + 1} 行：有引号没配对，或者有一格超过了 8 MiB",
        ) from None


def _bounded(lines: Iterator[str]) -> Iterator[str]:
    """Refuses overlong lines: one of only separators takes many times its size as cells."""
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_BYTES:
            raise Invalid(
                f"line {number} is longer than the limit of 8 MiB",
                zh=f"第 {number} 行超过了 8 MiB 的上限",
            )
        yield line


def _columns(header: list[str]) -> list[str]:
    names = _names(header)
    needed = _OLDER if {"strcontent", "issender"} & set(names) else _NEWER
    if missing := [each for each in needed if each not in names]:
        raise Invalid(
            f"the WeChat table has no column {', '.join(missing)}; export it again",
            zh=f"这张微信表格缺少这些列：{'、'.join(missing)}；请重新导出",
        )
    return names


def _first_speakers(file: TextFile) -> tuple[str, ...]:
    """Returns the first two speakers, which identify the chat in the newer layout."""
    speakers: set[str] = set()
    for each in _rows(file):
        if isinstance(each, Skipped):
            continue
        if "strcontent" in each[1]:
            break
        if isinstance(found := _newer(*each, ()), Spoken):
            speakers.add(str(found.speaker))
        if len(speakers) == 2:
            break
    return tuple(sorted(speakers))


def _newer(place: str, row: Row, pair: tuple[str, ...]) -> Raw:
    kind, speaker = _plain_number(row.get("类型", "")), name_of(row.get("发送人"))
    if not kind:
        return Skipped(place, "类型 is missing", zh="缺少「类型」")
    if kind not in (_TEXT, _REPLY, "1"):
        return LeftOut(f"messages of type {kind[:20]}")
    if not speaker:
        return Skipped(place, "发送人 is missing", zh="缺少「发送人」")
    text = row["内容"].partition(_QUOTED)[0] if kind == _REPLY else row["内容"]
    # 消息ID is of no use: it has 19 digits, of which a spreadsheet keeps as few as three.
    key, when = (*pair, speaker), row.get("时间")
    return Spoken(place, "wechat", key, text.strip(), when, None, speaker, identity=Identity.CLOCK)


def _older(place: str, row: Row) -> Raw:
    kind = _plain_number(row.get("type", ""))
    by_owner = flag(_plain_number(row.get("issender", "")))
    if not kind.isdigit():
        return Skipped(place, "Type: is not a number", zh="Type 不是数字")
    if kind != "1":
        return LeftOut(_KINDS.get(kind, f"messages of type {kind[:20]}"))
    if by_owner is None:
        return Skipped(place, "IsSender: is neither 0 nor 1", zh="IsSender 只能是 0 或 1")
    return Spoken(
        place,
        "wechat",
        (_plain_number(row.get("talkerid", "")), _plain_number(row.get("localid", "")), by_owner),
        row["strcontent"].strip(),
        _time(row),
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


def _plain_number(cell: str) -> str:
    """Normalises a whole number to plain digits. Other text stays as it is."""
    text = normalize("NFKC", cell).strip()
    with suppress(ValueError):
        if (number := float(re.sub(r",(?=\d{3}\b)", "", text).replace(",", "."))).is_integer():
            return str(int(number))
    return text
