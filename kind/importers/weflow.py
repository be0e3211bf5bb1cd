"""WeFlow's JSON: one WeChat `session`, and its `messages`."""

import re
from collections.abc import Iterator
from typing import Any

from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, as_dict, flag, name_of
from kind.importers.streams import TextFile
from kind.importers.tables import plain_number
from kind.importers.wechat import left_out

NAME = "WeFlow JSON"

_TEXT, _REPLY = ("1", "文本消息"), ("244813135921", "引用消息")
_QUOTED = "[引用 "


def recognises(head: str) -> bool:
    # `isSend` serves where the keys were sorted, so that the messages come first.
    return head.startswith("{") and bool(re.search(r'"(weflow|isSend)"\s*:', head))


def read(file: TextFile) -> Iterator[Raw]:
    session = next((as_dict(part.value) for part in file.parts(("session",))), {})
    for part in file.parts(("messages.*",)):
        yield _message(f"message {part.indexes[0] + 1}", as_dict(part.value), session)


def _message(place: str, fields: dict[str, Any], session: dict[str, Any]) -> Raw:
    number, label = plain_number(str(fields.get("localType") or "")), name_of(fields.get("type"))
    if not (kind := number or label):
        return Skipped(place, "localType: is missing", zh="缺少 localType")
    is_reply = number in _REPLY or label in _REPLY
    if kind not in _TEXT and not is_reply:
        return LeftOut(left_out(kind))
    text, by_owner = fields.get("content"), flag(fields.get("isSend"))
    if not isinstance(text, str):
        return Skipped(
            place, "content: is missing, or is not text", zh="缺少 content，或者它不是文字"
        )
    if by_owner is None:
        return Skipped(place, "isSend: is neither 0 nor 1", zh="isSend 只能是 0 或 1")
    title, account = name_of(session.get("displayName")), name_of(fields.get("senderUsername"))
    chat = name_of(session.get("wxid")) or title
    # `localId` is of no use: it starts from 1 in each export.
    return Spoken(
        place,
        "wechat",
        (chat, by_owner or account),
        (text.partition(_QUOTED)[0] if is_reply else text).strip(),
        fields.get("createTime") or fields.get("formattedTime"),
        (chat,),
        role="owner" if by_owner else "kin",
        speaker=name_of(fields.get("senderDisplayName")) or account,
        chat=title,
        identity=Identity.INSTANT,
    )
