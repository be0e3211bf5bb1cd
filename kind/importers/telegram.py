"""Telegram Desktop's result.json: one chat, or all of an account's."""

import re
from collections.abc import Iterator
from typing import Any

from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, name_of
from kind.importers.streams import TextFile

NAME = "Telegram JSON"

_CHATS = ("", "chats.list.*.", "left_chats.list.*.")
_OWNER = "personal_information.user_id"


def recognises(head: str) -> bool:
    mark = r'"(messages"\s*:\s*\[|(chats|personal_information|contacts)"\s*:\s*\{)'
    return head.startswith("{") and bool(re.search(mark, head))


def read(file: TextFile) -> Iterator[Raw]:
    # In a pass of their own, since nothing says that a chat's name precedes its messages.
    labels = [_OWNER, *(chat + key for chat in _CHATS for key in ("id", "name"))]
    known = {(part.path, part.indexes): part.value for part in file.parts(labels)}
    owner = known.get((_OWNER, ()))
    for path, indexes, fields in file.parts([f"{chat}messages.*" for chat in _CHATS]):
        within, chat_index = path.removesuffix("messages.*"), indexes[:-1]
        name = name_of(known.get((f"{within}name", chat_index)))
        chat_id = known.get((f"{within}id", chat_index))
        chat = name or str(chat_id or "unnamed")
        place = (f"{chat}, " if within else "") + f"message {indexes[-1] + 1}"
        found = _message(place, fields, chat_id or name)
        if isinstance(found, Spoken):
            found = found._replace(chat=chat)
            if owner and found.account:
                found = found._replace(role="owner" if found.account == f"user{owner}" else "kin")
        yield found


def _message(place: str, fields: Any, chat_key: object) -> Raw:
    if not isinstance(fields, dict):
        return Skipped(place, "not a JSON object", zh="不是 JSON 对象")
    if fields.get("type") == "service":
        return LeftOut("service messages")
    if "forwarded_from" in fields:
        return LeftOut("forwarded messages, which are someone else's words")
    if (text := _text(fields.get("text"))) is None:
        return Skipped(place, "text: is missing, or is not text", zh="缺少 text，或者它不是文字")
    account, number = fields.get("from_id"), fields.get("id")
    # Older exports give a person's id as a bare number.
    account = f"user{account}" if str(account).isdigit() else name_of(account)
    return Spoken(
        place,
        "telegram",
        (chat_key, account, number),
        text,
        fields.get("date_unixtime") or fields.get("date"),
        (chat_key,),
        speaker=name_of(fields.get("from")),
        account=account,
        identity=Identity.INSTANT if number is None else Identity.KEY,
    )


def _text(value: object) -> str | None:
    parts = value if isinstance(value, list) else [value]
    texts: list[Any] = [each.get("text") if isinstance(each, dict) else each for each in parts]
    return "".join(texts) if all(isinstance(each, str) for each in texts) else None
