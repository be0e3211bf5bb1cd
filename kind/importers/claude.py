"""Claude's conversations.json: a list of conversations, each with its `chat_messages`."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from kind.importers.items import LeftOut, Raw, Skipped, Spoken, as_dict, name_of
from kind.importers.streams import TextFile

NAME = "Claude"

_ROLES: dict[str, Literal["owner", "kin"]] = {"human": "owner", "assistant": "kin"}


def recognises(head: str) -> bool:
    return head.startswith(("[", "{")) and bool(re.search(r'"chat_messages"\s*:', head))


def read(file: TextFile) -> Iterator[Raw]:
    is_list = file.head().startswith("[")
    for part in file.parts(("*",) if is_list else ("",)):
        place = f"conversation {part.indexes[0] + 1 if is_list else 1}"
        conversation = as_dict(part.value)
        if isinstance(conversation.get("chat_messages"), list):
            yield from _messages(place, conversation)
        else:
            yield Skipped(place, "it has no `chat_messages`", zh="缺少 `chat_messages`")


def _messages(place: str, conversation: dict[str, Any]) -> Iterator[Raw]:
    title, when = name_of(conversation.get("name")), conversation.get("created_at")
    chat = conversation.get("uuid") or f"{title} {when}"
    messages = [as_dict(each) for each in conversation["chat_messages"]]
    discarded = _discarded(messages)
    for number, message in enumerate(messages, 1):
        where, uuid = f"{place}, message {number}", name_of(message.get("uuid"))
        when = message.get("created_at") or when
        if uuid in discarded:
            yield LeftOut("discarded branches")
        elif not message.keys() & {"text", "content"}:
            yield Skipped(where, "it has no `text` or `content`", zh="缺少 `text` 或 `content`")
        elif role := _ROLES.get(str(message.get("sender")).strip().lower()):
            key = (chat, uuid or number)
            yield Spoken(where, "claude", key, _text(message), when, (chat,), role, chat=title)
        else:
            yield Skipped(
                where,
                "sender: is neither human nor assistant",
                zh="sender 只能是 human 或 assistant",
            )


def _discarded(messages: list[dict[str, Any]]) -> set[str]:
    """Returns what branches off the way to the last message. Older exports name no parents."""
    links = ((name_of(m.get("uuid")), name_of(m.get("parent_message_uuid"))) for m in messages)
    parents = {uuid: parent for uuid, parent in links if uuid and parent}
    kept: set[str] = set()
    node = next(reversed(parents), None)
    while node and node not in kept:
        kept.add(node)
        node = parents.get(node)
    discarded: set[str] = set()
    for uuid, parent in parents.items():
        if uuid not in kept and (parent in kept or parent in discarded):
            discarded.add(uuid)
    return discarded


def _text(message: dict[str, Any]) -> str:
    """Prefers the blocks, since `text` also holds the thinking and a notice for each tool."""
    blocks = message.get("content")
    if isinstance(blocks, list) and blocks:
        texts = [each.get("text") for each in map(as_dict, blocks) if each.get("type") == "text"]
    else:
        texts = [message.get("text")]
    return "\n\n".join(filter(None, map(name_of, texts)))
