"""Reads a Matrix room's events: messages, their edits, and reactions."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

from config.language import Language
from kind.channels import bot, labels
from kind.channels.bot import Attachment, Incoming, Json, Medium, Stopped

VOICE = "org.matrix.msc3245.voice"  # marks audio that was recorded in the chat
KINDS = ("m.room.message", "m.sticker", "m.reaction")

_MEDIA: dict[str, Medium] = {
    "m.image": "picture",
    "m.video": "video",
    "m.audio": "file",
    "m.file": "file",
}
# Before Matrix 1.13, a reply began with a copy of what it quoted.
_COPIED_QUOTE = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*\n?")


class Peer(NamedTuple):
    """An account in one room. This is who Kin pairs with, so its other rooms are strangers."""

    user: str
    room: str

    @classmethod
    def of(cls, sender: str | None) -> Self:
        user, _, room = (sender or "").rpartition(" ")
        return cls(user, room)

    def __str__(self) -> str:
        return f"{self.user} {self.room}"


@dataclass(frozen=True)
class Reader:
    room: str
    language: Language
    fetch: Callable[[str, Stopped], bytes]  # by mxc:// address

    def message(self, event: Json) -> Incoming | None:
        content = event["content"]
        if not content or event["type"] not in ("m.room.message", "m.sticker"):
            return None  # a deleted message has no content
        relation, message = content.get("m.relates_to") or {}, self._blank(event)
        if relation.get("rel_type") == "m.replace":
            content, message = (
                content["m.new_content"],
                replace(message, edits=relation["event_id"]),
            )
        elif not relation.get("is_falling_back"):  # in a thread, each message cites the last
            quoted = relation.get("m.in_reply_to", {}).get("event_id", "")
            message = replace(message, reply_to=str(quoted))
        body = _COPIED_QUOTE.sub("", content.get("body", ""))
        if event["type"] == "m.sticker":
            return replace(message, text=labels.label(labels.STICKER, self.language, body))
        if content.get("msgtype") == "m.location":
            place = content.get("geo_uri", "").removeprefix("geo:").partition(";")[0]
            return replace(message, text=labels.label(labels.LOCATION, self.language, body, place))
        if medium := _MEDIA.get(content.get("msgtype")):
            name = str(content.get("filename") or body)  # a body that differs is a caption
            file = Attachment(
                "voice" if VOICE in content else medium,
                name,
                partial(self.fetch, content.get("url", "")),
                str((content.get("info") or {}).get("mimetype", "")),
            )
            return replace(message, text="" if body == name else body, attachments=(file,))
        return replace(message, text=body)

    def reaction(self, event: Json) -> Incoming | None:
        if event["type"] != "m.reaction" or not event["content"]:
            return None
        relation = event["content"]["m.relates_to"]
        text = labels.label(labels.REACTION, self.language, relation["key"])
        return replace(self._blank(event), text=text, reply_to=str(relation["event_id"]))

    def _blank(self, event: Json) -> Incoming:
        sender = str(Peer(event["sender"], self.room))
        return Incoming(event["event_id"], sender, bot.from_millis(event["origin_server_ts"]))
