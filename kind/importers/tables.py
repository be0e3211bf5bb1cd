"""Reads a WeChat table's rows, as exported or as a spreadsheet saved them again."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from unicodedata import normalize

from kind.errors import Invalid
from kind.importers.items import Skipped
from kind.importers.streams import TextFile
from kind.protocol.method import MAX_LINE_BYTES

Row = dict[str, str]  # by column, in lower case and without spaces or underscores
Needed = Callable[[list[str]], tuple[str, ...]]  # the columns that a header like this must have


def has_header(head: str, marks: set[str]) -> bool:
    """Whether an early row has a column with one of these names."""
    return not head.startswith(("{", "[")) and _separator(head, marks) is not None


def _separator(head: str, marks: set[str]) -> str | None:
    """Detects the separator from the header row, which may have titles above it."""
    for line in islice(head.splitlines(), 50):
        for separator in ",;\t|":
            if separator in line and marks & set(_names(line.split(separator))):
                return separator
    return None


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r'[\s_"]', "", cell).lower() for cell in cells]


def rows(file: TextFile, marks: set[str], needed: Needed) -> Iterator[tuple[str, Row] | Skipped]:
    csv.field_size_limit(MAX_LINE_BYTES)
    separator = _separator(file.head(), marks) or ","
    reader = csv.reader(
        _bounded(file.lines()), delimiter=separator, skipinitialspace=True, strict=True
    )
    header: list[str] = []
    names: list[str] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not names and marks & set(_names(cells)):
                header, names = cells, _columns(cells, needed)
            elif not names or cells == header or not "".join(cells).strip():
                continue
            elif "".join(cells[len(names) :]).strip():
                yield Skipped(
                    f"row {number}",
                    "more cells than columns; put the text in quotes",
                    zh="格子比表头的列多；请给文字加上英文引号",
                )
            elif set(names[len(cells) :]) & set(needed(names)):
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


def _columns(header: list[str], needed: Needed) -> list[str]:
    names = _names(header)
    if missing := [each for each in needed(names) if each not in names]:
        raise Invalid(
            f"the WeChat table has no column {', '.join(missing)}; export it again",
            zh=f"这张微信表格缺少这些列：{'、'.join(missing)}；请重新导出",
        )
    return names


def plain_number(cell: str) -> str:
    """Normalises a whole number to plain digits. Other text stays as it is."""
    text = normalize("NFKC", cell).strip()
    with suppress(ValueError):
        if (number := float(re.sub(r",(?=\d{3}\b)", "", text).replace(",", "."))).is_integer():
            return str(int(number))
    return text
