"""Reads ChatGPT's export. Each conversation is a tree, and only its current branch is taken."""

import re
import zlib
from collections.abc import Iterator
from os import SEEK_END
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from kind.errors import Invalid
from kind.importers.items import LeftOut, Raw, Skipped, Spoken, flag, name_of
from kind.importers.streams import TextFile

NAME = "ChatGPT"

_MEMBER = re.compile(r"(.*/)?conversations(-\d+)?\.json", re.IGNORECASE)
_ZIP_MAGIC = "PK\x03\x04"
_MAX_UNPACKED = 8 * 1024**3
# Chats compress about tenfold. A small archive may do better, and is harmless.
_MAX_RATIO, _SMALL = 200, 16 * 1024**2
_ROLES: dict[str, Literal["owner", "kin"]] = {"user": "owner", "assistant": "kin"}
_TEXT_TYPES = ("text", "multimodal_text", "code")


def recognises(head: str) -> bool:
    has_key = re.search(r'"(mapping|current_node|conversations)"\s*:', head)
    return head.startswith(_ZIP_MAGIC) or bool(has_key)


def read(file: TextFile) -> Iterator[Raw]:
    if not file.head().startswith(_ZIP_MAGIC):
        yield from _conversations(file, "")
        return
    try:
        with ZipFile(file.binary) as archive:
            for member in _members(archive, file.binary.seek(0, SEEK_END)):
                with archive.open(member) as binary:
                    yield from _conversations(TextFile(binary), f"{member.filename}, ")
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error) as error:
        raise Invalid(
            f"the ZIP is damaged, cut short or locked ({error})",
            zh="ZIP 损坏、不完整或者加了密码；请重新下载",
        ) from None


def _members(archive: ZipFile, size: int) -> list[ZipInfo]:
    members = [each for each in archive.infolist() if _MEMBER.fullmatch(each.filename)]
    if "xl/workbook.xml" in archive.namelist():
        raise Invalid(
            'this is an Excel workbook; save it as "CSV UTF-8" and import that',
            zh="这是 Excel 工作簿；请另存为「CSV UTF-8」再导入",
        )
    if not members:
        raise Invalid(
            "the ZIP has no conversations.json; unpack it, and import the chat's file",
            zh="ZIP 里没有 conversations.json；请先解压，再导入里面的聊天记录",
        )
    unpacked = sum(each.file_size for each in members)
    packed = min(sum(each.compress_size for each in members), size)  # the ZIP may lie
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
        # zipfile bounds what one read unpacks for these two alone.
        raise Invalid(
            "the ZIP is packed in an unusual way; unpack it, and import the chat's file",
            zh="ZIP 的压缩方式不常见；请先解压，再导入里面的聊天记录",
        )
    if unpacked > min(_MAX_UNPACKED, max(_SMALL, packed * _MAX_RATIO)):
        raise Invalid(
            "the ZIP unpacks past the limit of 8 GiB or 200 times its size",
            zh="ZIP 解压后超过了上限（8 GiB，或它本身的 200 倍）",
        )
    return sorted(members, key=lambda each: each.filename)


def _conversations(file: TextFile, member: str) -> Iterator[Raw]:
    for part in file.parts(("*", "conversations.*")):
        place = f"{member}conversation {part.indexes[0] + 1}"
        conversation = _as_dict(part.value)
        if flag(conversation.get("is_do_not_remember")):
            yield LeftOut("conversations marked not to be remembered")
        elif (branch := _branch(conversation)) is None:
            yield Skipped(
                place,
                "`mapping` does not lead from `current_node` back to a start",
                zh="对话不完整：`mapping` 里从 `current_node` 找不回开头",
            )
        else:
            yield from _messages(place, conversation, branch)


def _branch(conversation: dict[str, Any]) -> dict[str, Any] | None:
    """Returns the current branch's messages by node, oldest first, or None if it is broken."""
    mapping, node = _as_dict(conversation.get("mapping")), conversation.get("current_node")
    branch = {}
    while node:
        if not isinstance(node, str) or node in branch or node not in mapping:
            return None
        branch[node] = _as_dict(mapping[node]).get("message")
        node = _as_dict(mapping[node]).get("parent")
    return dict(reversed(branch.items())) or None


def _messages(place: str, conversation: dict[str, Any], branch: dict[str, Any]) -> Iterator[Raw]:
    title, when = name_of(conversation.get("title")), conversation.get("create_time")
    chat = conversation.get("conversation_id") or conversation.get("id") or f"{title} {when}"
    for node, other in conversation["mapping"].items():
        if node not in branch and _as_dict(other).get("message"):
            yield LeftOut("discarded branches")
    for number, (node, given) in enumerate((each for each in branch.items() if each[1]), 1):
        message, where = _as_dict(given), f"{place}, message {number}"
        when = message.get("create_time") or when
        author = _as_dict(message.get("author")).get("role")
        content = _as_dict(message.get("content"))
        if not isinstance(author, str) or not content:
            yield Skipped(
                where,
                "it has no `author.role` or no `content`",
                zh="缺少 `author.role` 或 `content`",
            )
        elif cause := _why_left_out(message, author, content):
            yield LeftOut(cause)
        else:
            text = _text(content)
            yield Spoken(where, "chatgpt", (chat, node), text, when, _ROLES[author], chat=title)


def _why_left_out(message: dict[str, Any], author: str, content: dict[str, Any]) -> str | None:
    metadata = _as_dict(message.get("metadata"))
    if any(flag(each.get("is_do_not_remember")) for each in (message, metadata)):
        return "messages marked not to be remembered"
    if flag(metadata.get("is_visually_hidden_from_conversation")):
        return "hidden messages"
    if author not in _ROLES or message.get("recipient") not in (None, "all"):
        return "system and tool messages"
    if content.get("content_type", "text") not in _TEXT_TYPES:
        return "reasoning and other inner workings"
    return None


def _text(content: dict[str, Any]) -> str:
    parts = content.get("parts") or content.get("text")
    # Of the objects among the parts, only a voice message's transcript has text.
    texts = (
        each if isinstance(each, str) else _as_dict(each).get("text")
        for each in (parts if isinstance(parts, list) else [parts])
    )
    return "\n".join(each for each in texts if each and isinstance(each, str))


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
