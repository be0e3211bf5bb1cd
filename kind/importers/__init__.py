"""Reads files of past messages. Each format is a module, listed in `FORMATS`.

A file is read twice: `survey` settles who the owner is and how dates are written, and then
`messages` makes what `upload` hands to the daemon.
"""

import re
from collections.abc import Iterator
from typing import Protocol
from zipfile import is_zipfile

from kind.errors import Invalid
from kind.importers import (
    archives,
    bond,
    chatgpt,
    claude,
    kin_jsonl,
    pywxdump,
    sillytavern,
    telegram,
    wechat,
    weflow,
    whatsapp,
)
from kind.importers.items import LeftOut, Raw
from kind.importers.streams import TextFile


class Format(Protocol):
    NAME: str

    def recognises(self, head: str) -> bool: ...

    def read(self, file: TextFile) -> Iterator[Raw]: ...


# The first that recognises a file reads it, so the least particular comes last.
FORMATS: tuple[Format, ...] = (
    pywxdump,
    wechat,
    weflow,
    whatsapp,
    sillytavern,
    claude,
    chatgpt,
    telegram,
    kin_jsonl,
)

_CARD = re.compile(r'"spec"\s*:\s*"chara_card|"first_mes"\s*:')
_BINARY = re.compile(r"^%PDF|[\x00-\x08]")


class _Zipped:
    """Reads each of a ZIP's files that is in one format."""

    def __init__(self, inner: Format) -> None:
        self.NAME, self._inner = inner.NAME, inner

    def recognises(self, head: str) -> bool:
        return archives.recognises(head)

    def read(self, file: TextFile) -> Iterator[Raw]:
        with archives.opened(file) as archive:
            for name, member in archive.files():
                if archives.is_conversations(name) or self._inner.recognises(member.head()):
                    for each in self._inner.read(member):
                        if isinstance(each, LeftOut):
                            yield each
                        else:
                            yield each._replace(place=f"{name}, {each.place}")


def format_of(file: TextFile) -> Format:
    head = file.head()
    if not head:
        raise Invalid("the file is empty", zh="文件是空的，请重新导出")
    # A CHARX may have a picture in front of its ZIP.
    if archives.recognises(head) or (_BINARY.search(head) and is_zipfile(file.binary)):
        return _Zipped(_format_within(file))
    is_card = head.startswith("{") and _CARD.search(head) and not sillytavern.recognises(head)
    if is_card or head.startswith("\ufffdPNG"):
        raise _card()
    for each in FORMATS:
        if each.recognises(head):
            return each
    # Of the formats, only a table's header cannot be recognised in the wrong encoding.
    if "\ufffd" in head and re.search(r"[,;\t|]", head) and not _BINARY.search(head):
        raise file.encoding_question()
    if head.startswith("[") and re.search(r'"role"\s*:', head):
        raise _unknown(
            ". For Kin JSON Lines, write one message a line, with no brackets",
            "。Kin JSON Lines 要每行写一条消息，不加方括号",
        )
    raise _unknown()


def _format_within(file: TextFile) -> Format:
    with archives.opened(file) as archive:
        if "card.json" in archive.names:
            raise _card()
        if "xl/workbook.xml" in archive.names:
            raise Invalid(
                'this is an Excel workbook; save it as "CSV UTF-8" and import that',
                zh="这是 Excel 工作簿；请另存为「CSV UTF-8」再导入",
            )
        for name, member in archive.files():
            if archives.is_conversations(name):
                return claude if claude.recognises(member.head()) else chatgpt
            if whatsapp.recognises(member.head()):
                return whatsapp
    raise _unknown(
        ". The ZIP has no conversations.json or WhatsApp chat; unpack any other chat first",
        "。ZIP 里没有 conversations.json 或 WhatsApp 聊天；其他聊天记录请先解压",
    )


def _card() -> Invalid:
    return Invalid(
        "this is no chat; for a character card, use `kin persona import`",
        zh="这不是聊天记录；角色卡请用 `kin persona import` 导入",
    )


def _unknown(hint: str = "", hint_zh: str = "") -> Invalid:
    names = [*(each.NAME for each in FORMATS), bond.NAME]
    return Invalid(
        f"the file is in none of these formats: {', '.join(names)}{hint}",
        zh=f"认不出这个文件的格式；能导入的有：{'、'.join(names)}{hint_zh}",
    )
