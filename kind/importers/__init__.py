"""Reads files of past messages. Each format is a module, listed in `FORMATS`.

A file is read twice: `survey` settles who the owner is and how dates are written, and then
`messages` makes what `upload` hands to the daemon.
"""

from collections.abc import Iterator
from typing import Protocol

from kind.errors import Invalid
from kind.importers import bond, chatgpt, kin_jsonl, sillytavern, telegram, wechat
from kind.importers.items import Raw
from kind.importers.streams import TextFile


class Format(Protocol):
    NAME: str

    def recognises(self, head: str) -> bool: ...

    def read(self, file: TextFile) -> Iterator[Raw]: ...


# The first that recognises a file reads it, so the least particular comes last.
FORMATS: tuple[Format, ...] = (wechat, sillytavern, chatgpt, telegram, kin_jsonl)


def format_of(file: TextFile) -> Format:
    head = file.head()
    if not head:
        raise Invalid("the file is empty", zh="文件是空的，请重新导出")
    for each in FORMATS:
        if each.recognises(head):
            return each
    if head.startswith("\ufffdPNG") or '"chara_card' in head:
        raise Invalid(
            "this is no chat; for a character card, use `kin persona import`",
            zh="这不是聊天记录；角色卡请用 `kin persona import` 导入",
        )
    if "\ufffd" in head:
        raise file.encoding_question()
    if head.startswith("["):
        raise Invalid(
            "a JSON list, but not ChatGPT's; write one message a line, with no brackets",
            zh="这是 JSON 列表，但不是 ChatGPT 导出的；请改成每行一条消息，去掉方括号",
        )
    names = ", ".join([*(each.NAME for each in FORMATS), bond.NAME])
    raise Invalid(
        f"the file is in none of these formats: {names}",
        zh=f"认不出这个文件的格式；能导入的有：{names}",
    )
