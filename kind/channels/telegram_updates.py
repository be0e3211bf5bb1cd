"""Reads Telegram's updates: messages, their edits, and reactions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from zlib import crc32

from config.language import Language
from kind.channels import bot, labels
from kind.channels.bot import Attachment, Incoming, Json, Medium, Stopped
from kind.channels.telegram_text import blocks_of, name_of, text_of

KINDS = ("message", "edited_message", "message_reaction")

# Each field that holds a file, with the type that Telegram implies when it states none.
_MEDIA: dict[str, tuple[Medium, str]] = {
    "photo": ("picture", "image/jpeg"),
    "voice": ("voice", "audio/ogg"),
    "voice_note": ("voice", "audio/ogg"),
    "video": ("video", "video/mp4"),
    "video_note": ("video", "video/mp4"),
    "animation": ("video", "video/mp4"),
    "audio": ("file", ""),
    "document": ("file", ""),
}
# These are listed, and not their opposite, so that a new kind of content is never dropped unseen.
_SERVICE = re.compile(
    r"pinned_message|connected_website|write_access_allowed|web_app_data|passport_data|boost_added"
    r"|(?:new|left|delete)_chat_\w+|chat_(?:background|owner)_\w+|migrate_\w+|\w+_payment"
    r"|(?:\w+_)?(?:forum_topic|video_chat|community_chat|poll_option|checklist_tasks)_[a-z]+"
    r"|(?:unique_)?gift\w*|giveaway_completed|suggested_post_(?!info)\w+|video_chat_\w+"
    r"|\w+_(?:created|changed|shared|triggered)"
)
_ADDRESSED = re.compile(r"^(/\w+)@\w+", re.ASCII)
# Enough to read a screenshot by. A model is shown no more, and larger sizes only fill the home.
_LONG_SIDE, _SHORT_SIDE = 1280, 720


@dataclass(frozen=True)
class Reader:
    account: str
    language: Language
    fetch: Callable[[str, Stopped], bytes]  # by file id

    def message(self, update: Json) -> Incoming | None:
        message = update.get("message") or update.get("edited_message")
        if not message or message["chat"]["type"] != "private" or _is_service(message):
            return None
        sender, text = message["from"]["id"], self._text(message)
        key, at, edits = self._id(sender, message), message["date"], ""
        if "edited_message" in update:
            # Telegram also calls it an edit when a live location moves, or a preview loads.
            if "location" in message or "edit_date" not in message:
                return None
            at, edits = message["edit_date"], key
            key = f"{key}:{at}:{crc32(text.encode(errors='replace'))}"
        reply_to, quote = self._quoted(message)
        return Incoming(
            id=key,
            sender=str(sender),
            at=_time(at),
            text=text,
            attachments=tuple(self._attachments(message)),
            reply_to=reply_to,
            quote=quote,
            edits=edits,
        )

    def reaction(self, update: Json) -> Incoming | None:
        change = update.get("message_reaction")
        if not change or change["chat"]["type"] != "private":
            return None
        added = [each for each in change["new_reaction"] if each not in change["old_reaction"]]
        if not added:
            return None
        sender, emoji = change["user"]["id"], "".join(each.get("emoji", "") for each in added)
        return Incoming(
            id=f"{self._id(sender, change)}:{change['date']}:{emoji}",
            sender=str(sender),
            at=_time(change["date"]),
            text=labels.label(labels.REACTION, self.language, emoji),
            reply_to=str(change["message_id"]),
        )

    def _id(self, sender: object, message: Json) -> str:
        return f"{self.account}:{sender}:{message['message_id']}"

    def _text(self, message: Json) -> str:
        try:
            text = text_of(message, self.language)
        except bot.PARSE_ERRORS:  # a shape that has changed must not cost the whole message
            text = str(message.get("text") or message.get("caption") or "")
        if "forward_origin" not in message:
            return _ADDRESSED.sub(r"\1", text)
        origin = message["forward_origin"]
        who = origin.get("sender_user") or origin.get("sender_chat") or origin.get("chat") or {}
        name = name_of(who) or origin.get("sender_user_name")
        heading = labels.label(labels.FORWARDED, self.language, name) if name else ""
        return labels.quoted(labels.lines(heading, text))

    def _quoted(self, message: Json) -> tuple[str, str]:
        """Returns the quoted message's id, and the words that the owner picked or else all."""
        picked, earlier = message.get("quote", {}).get("text", ""), message.get("reply_to_message")
        if not earlier or _is_service(earlier):  # in a topic, each message answers its opening
            return "", picked
        sender = message["from"]["id"]
        is_own = earlier.get("from", {}).get("id") == sender
        key = self._id(sender, earlier) if is_own else str(earlier["message_id"])
        return key, picked or self._text(earlier)

    def _attachments(self, message: Json) -> Iterator[Attachment]:
        live = [] if "photo" in message else [message.get("live_photo", {})]
        for holder in (message, *live, *blocks_of(message.get("rich_message", {}))):
            for key in filter(holder.get, _MEDIA):
                if key == "document" and "animation" in holder:  # the same file, for old bots
                    continue
                medium, implied = _MEDIA[key]
                if medium == "voice" and "forward_origin" in message:
                    medium = "file"  # a voice note's words would count as the owner's
                file = _best_size(holder[key]) if key == "photo" else holder[key]
                yield self._attachment(medium, file, implied)
        sticker = message.get("sticker", {})
        if not sticker.get("emoji") and (still := sticker.get("thumbnail")):
            yield self._attachment("picture", still, "image/webp")

    def _attachment(self, medium: Medium, file: Json, implied: str) -> Attachment:
        name, media_type = str(file.get("file_name", "")), str(file.get("mime_type", implied))
        return Attachment(medium, name, partial(self.fetch, file["file_id"]), media_type)


def _is_service(message: Json) -> bool:
    return any(map(_SERVICE.fullmatch, message))


def _time(seconds: int) -> datetime:
    return bot.from_millis(int(seconds) * 1000)


def _best_size(sizes: list[Json]) -> Json:
    """Returns the smallest size that is large enough, or else the largest, which is last."""
    for size in sizes:
        short, long = sorted((size.get("width", 0), size.get("height", 0)))
        if long >= _LONG_SIDE and short >= _SHORT_SIDE:
            return size
    return sizes[-1]
