"""Reads a OneBot v11 message, given as an array of segments or as a string with CQ codes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from config.language import Language
from kind.channels import bot, labels
from kind.channels.bot import Attachment, Incoming, Json, Medium, Stopped

_CODE = re.compile(r"\[CQ:([^,\[\]]+)((?:,[^,\[\]]*)*)\]")
_IN_TEXT = {"&#91;": "[", "&#93;": "]", "&amp;": "&"}
_IN_VALUE = _IN_TEXT | {"&#44;": ","}
_MEDIA: dict[str, Medium] = {
    "image": "picture",
    "record": "voice",
    "video": "video",
    "file": "file",
}
# Each kind's label, and the fields that say more.
_LABELLED = {
    "mface": (labels.STICKER, ("summary",)),
    "dice": (labels.DICE, ("result",)),
    "location": (labels.LOCATION, ("title", "content", "lat", "lon")),
    "contact": (labels.CONTACT, ("id",)),
    "share": (labels.CARD, ("title", "url")),
    "json": (labels.CARD, ()),
    "xml": (labels.CARD, ()),
    "forward": (labels.HISTORY, ()),
}


class Segment(NamedTuple):
    kind: str
    data: Json


@dataclass(frozen=True)
class Reader:
    language: Language
    fetch: Callable[[Segment, Stopped], bytes]
    look_up: Callable[[str], Json | None]  # a message by the server's id, if it still has it

    def message(self, event: Json) -> Incoming | None:
        if not event["message"]:  # what history has for a recalled message, or for QQ's own notice
            return None
        parts, sender = segments(event["message"]), sender_of(event)
        quoted_id = next((str(data["id"]) for kind, data in parts if kind == "reply"), "")
        reply_to, quote = self._quoted(quoted_id, sender) if quoted_id else ("", "")
        return Incoming(
            id=_incoming_id(event),
            sender=sender,
            at=bot.from_millis(int(event["time"]) * 1000),
            text=self._text(parts),
            attachments=tuple(self._attachment(each) for each in parts if each.kind in _MEDIA),
            reply_to=reply_to,
            quote=quote,
        )

    def _quoted(self, message_id: str, sender: str) -> tuple[str, str]:
        """Returns the id that Kin knows a quoted message by, and its words."""
        try:
            if found := self.look_up(message_id):
                known_as = _incoming_id(found) if sender_of(found) == sender else message_id
                return known_as, self._text(segments(found["message"]))
        except bot.PARSE_ERRORS:
            pass  # an unreadable quotation must not cost the message
        return message_id, ""

    def _text(self, parts: list[Segment]) -> str:
        return "".join(map(self._words, parts))

    def _words(self, segment: Segment) -> str:
        kind, data = segment
        if kind == "text":
            return str(data["text"])
        if kind == "face":  # only some servers name it, and its number would tell a model nothing
            raw = data.get("raw")
            name = raw.get("faceText") if isinstance(raw, dict) else None
            return labels.label(labels.FACE, self.language, str(name or "").lstrip("/"))
        if kind in _LABELLED:
            label, fields = _LABELLED[kind]
            return labels.label(label, self.language, *map(data.get, fields))
        return ""

    def _attachment(self, segment: Segment) -> Attachment:
        kind, data = segment
        name = str(data.get("name") or data.get("file") or "") if kind == "file" else ""
        media_type = {"record": "audio/mpeg", "video": "video/mp4"}.get(kind, "")
        return Attachment(_MEDIA[kind], name, partial(self.fetch, segment), media_type)


def sender_of(event: Json) -> str:
    return str(event["sender"]["user_id"])


def _incoming_id(event: Json) -> str:
    # A message id has only 32 bits, so over the years one may come again.
    return f"{int(event['time'])}:{event['message_id']}"


def without_renumbered(history: list[Json], last_heard: str) -> list[Json]:
    """Leaves out what Kin has heard under other ids, as another server or a new install gives.

    Kin knows a repeat, and what was forgotten, only by its id. So unless the history has the id of
    the message that was `last_heard`, only what was written after that one counts.
    """
    if not last_heard or last_heard in (_incoming_id(e) for e in history if "message_id" in e):
        return history
    heard_at = int(last_heard.partition(":")[0])
    return [each for each in history if int(each["time"]) > heard_at]


def segments(message: str | list[Json]) -> list[Segment]:
    if isinstance(message, str):
        return list(_from_string(message))
    return [Segment(each["type"], each.get("data") or {}) for each in message]


def _from_string(message: str) -> Iterator[Segment]:
    start = 0
    for code in _CODE.finditer(message):
        yield Segment("text", {"text": _unescaped(message[start : code.start()], _IN_TEXT)})
        pairs = (pair.partition("=") for pair in code[2].split(",")[1:])
        yield Segment(code[1], {key: _unescaped(value, _IN_VALUE) for key, _, value in pairs})
        start = code.end()
    yield Segment("text", {"text": _unescaped(message[start:], _IN_TEXT)})


def _unescaped(text: str, escapes: dict[str, str]) -> str:
    return re.sub("|".join(escapes), lambda found: escapes[found[0]], text)
