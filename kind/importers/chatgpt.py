"""Reads ChatGPT's export. Each conversation is a tree, and only its current branch is taken."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from kind.importers.items import LeftOut, Raw, Skipped, Spoken, as_dict, flag, name_of
from kind.importers.streams import TextFile

NAME = "ChatGPT"

_ROLES: dict[str, Literal["owner", "kin"]] = {"user": "owner", "assistant": "kin"}
_TEXT_TYPES = ("text", "multimodal_text", "code")
# U+E200 opens a widget, U+E202 parts its type and arguments, and U+E201 closes it.
_WIDGET = re.compile("( ?)\ue200([^\ue200\ue201]*)(?:\ue201|\\Z)")
_OTHER_MARKUP = re.compile(r"[\ue200-\ue206]| ?【\d+(?::\d+)?†[^【】\n]*】")
_LINKS = ("url", "link_title", "video")


def recognises(head: str) -> bool:
    return bool(re.search(r'"(mapping|current_node|conversations)"\s*:', head))


def read(file: TextFile) -> Iterator[Raw]:
    for part in file.parts(("*", "conversations.*")):
        place = f"conversation {part.indexes[0] + 1}"
        conversation = as_dict(part.value)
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
    mapping, node = as_dict(conversation.get("mapping")), conversation.get("current_node")
    branch = {}
    while node:
        if not isinstance(node, str) or node in branch or node not in mapping:
            return None
        branch[node] = as_dict(mapping[node]).get("message")
        node = as_dict(mapping[node]).get("parent")
    return dict(reversed(branch.items())) or None


def _messages(place: str, conversation: dict[str, Any], branch: dict[str, Any]) -> Iterator[Raw]:
    title, when = name_of(conversation.get("title")), conversation.get("create_time")
    chat = conversation.get("conversation_id") or conversation.get("id") or f"{title} {when}"
    for node, other in conversation["mapping"].items():
        if node not in branch and as_dict(other).get("message"):
            yield LeftOut("discarded branches")
    for number, (node, given) in enumerate((each for each in branch.items() if each[1]), 1):
        message, where = as_dict(given), f"{place}, message {number}"
        when = message.get("create_time") or when
        author = as_dict(message.get("author")).get("role")
        content = as_dict(message.get("content"))
        if not isinstance(author, str) or not content:
            yield Skipped(
                where,
                "it has no `author.role` or no `content`",
                zh="缺少 `author.role` 或 `content`",
            )
        elif cause := _why_left_out(message, author, content):
            yield LeftOut(cause)
        else:
            text = _without_markup(raw := _text(content))
            said = Spoken(where, "chatgpt", (chat, node), text, when, (chat,), _ROLES[author])
            yield said._replace(chat=title, cleaned=text != raw)


def _why_left_out(message: dict[str, Any], author: str, content: dict[str, Any]) -> str | None:
    metadata = as_dict(message.get("metadata"))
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
        each if isinstance(each, str) else as_dict(each).get("text")
        for each in (parts if isinstance(parts, list) else [parts])
    )
    return "\n".join(each for each in texts if each and isinstance(each, str))


def _without_markup(text: str) -> str:
    cleaned = _OTHER_MARKUP.sub("", _WIDGET.sub(_shown, text))
    return text if cleaned == text else cleaned.strip()


def _shown(widget: re.Match[str]) -> str:
    """Returns the name of an entity or a link. Citations and other widgets show no words."""
    kind, _, arguments = widget[2].partition("\ue202")
    name = arguments.partition("\ue202")[0]
    if kind.endswith("entity"):
        with suppress(ValueError, RecursionError):
            match json.loads(name):
                case [_, str(visible), *_] | {"name": str(visible)}:
                    return widget[1] + visible
    return widget[1] + name if kind in _LINKS else ""
