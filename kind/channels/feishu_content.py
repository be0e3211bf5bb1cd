"""Turns the content of each kind of Feishu message into plain text, and finds its files."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from config.language import Language, Phrase
from kind.channels import bot, labels
from kind.channels.bot import Json, Medium
from kind.channels.labels import label, lines

BUNDLE = "merge_forward"  # its content is a fixed sentence, and not JSON

# By a message's type, or the tag of a part of a post.
_MEDIA: dict[str, Medium] = {
    "image": "picture",
    "img": "picture",
    "audio": "voice",
    "media": "video",
    "file": "file",
}
_MEDIUM_LABELS: dict[Medium, Phrase] = {
    "picture": labels.PICTURE,
    "voice": labels.VOICE,
    "video": labels.VIDEO,
    "file": labels.FILE,
}
# Each kind that is told by a label, and the field that names it.
_LABELLED: dict[str, tuple[Phrase, str]] = {
    "sticker": (labels.STICKER, ""),
    "share_user": (labels.CONTACT, ""),
    "share_chat": (labels.GROUP, ""),
    "hongbao": (labels.RED_PACKET, ""),
    "folder": (labels.FOLDER, "file_name"),
    "video_chat": (labels.MEETING, "topic"),
    "calendar": (labels.EVENT, "summary"),
    "general_calendar": (labels.EVENT, "summary"),
    "share_calendar_event": (labels.EVENT, "summary"),
    BUNDLE: (labels.HISTORY, ""),
}
_MENTION = re.compile(r"@_user_\d+")


def parse(kind: str, content: str) -> Json:
    return {} if kind == BUNDLE else dict(json.loads(content))


def text_of(kind: str, content: Json, mentions: Iterable[Json] | None, language: Language) -> str:
    names = {each["key"]: f"@{each['name']}" for each in mentions or () if each.get("name")}
    try:
        text = _text(kind, content, language)
    except bot.PARSE_ERRORS:  # a shape that has changed must not cost the whole message
        text = lines(*_strings(content))
    return _MENTION.sub(lambda key: names.get(key[0], key[0]), text)


def files_of(kind: str, content: Json) -> Iterator[tuple[Medium, Json]]:
    if kind in _MEDIA:
        yield _MEDIA[kind], content
    elif kind == "post":
        parts = (part for line in content.get("content") or () for part in line)
        yield from ((_MEDIA[part["tag"]], part) for part in parts if part.get("tag") in _MEDIA)
        listed = content.get("files") or ()
        yield from (("file", each) for each in listed if not each.get("is_folder"))


def history(items: list[Json], language: Language) -> str:
    """Writes out a forwarded bundle. Feishu lets no bot fetch the files in it."""
    speakers: dict[str, str] = {}
    said = []
    for item in (each for each in items if each.get("upper_message_id")):
        kind, sender = item["msg_type"], item.get("sender", {})
        # A bot is seldom told names, so speakers are told apart by number.
        number = speakers.setdefault(sender.get("id", ""), f"#{len(speakers) + 1}")
        try:
            content = parse(kind, item["body"]["content"])
        except bot.PARSE_ERRORS:  # as for one that was recalled
            continue
        files = (
            label(_MEDIUM_LABELS[medium], language, file.get("file_name"))
            for medium, file in files_of(kind, content)
        )
        words = lines(*files, text_of(kind, content, item.get("mentions"), language))
        when = _time(item.get("create_time"))
        said.append(f"{when} {sender.get('sender_name') or number}: {words}".strip())
    return lines(*said)


def _text(kind: str, content: Json, language: Language) -> str:
    if kind in _LABELLED:
        phrase, name = _LABELLED[kind]
        times = filter(None, map(_time, map(content.get, ("start_time", "end_time"))))
        return label(phrase, language, content.get(name), " - ".join(times))
    match kind:
        case "post":
            return _post(content)
        case "interactive":  # a card is written by an app, so the owner only passes it on
            return lines(label(labels.CARD, language), labels.quoted(lines(*_strings(content))))
        case "location":
            place = f"{content['latitude']}, {content['longitude']}"
            return label(labels.LOCATION, language, content.get("name"), place)
        case "vote":
            options = " / ".join(content.get("options") or ())
            return label(labels.POLL, language, content.get("topic"), options)
        case "todo":
            due = _time(content.get("due_time"))
            return label(labels.TASK, language, _post(content["summary"]), due)
    return str(content.get("text", ""))


def _post(post: Json) -> str:
    rows = ("".join(map(_part, line)) for line in post.get("content") or ())
    return lines(post.get("title"), *rows)


def _part(part: Json) -> str:
    text = str(part.get("text", ""))
    match part.get("tag"):
        case "at":
            return f"@{name}" if (name := part.get("user_name")) else str(part.get("user_id", ""))
        case "emotion":
            return f"[{part['emoji_type']}]"
        case "code_block":
            return f"```{part.get('language', '').lower()}\n{text.rstrip()}\n```"
    text = labels.link(text, part.get("href"))
    return f"~~{text}~~" if "lineThrough" in (part.get("style") or ()) else text


def _strings(node: Any) -> Iterator[str]:
    """Yields the words in content of any layout, as cards have had several."""
    if isinstance(node, list):
        for each in node:
            yield from _strings(each)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in ("title", "text", "content") and isinstance(value, str):
                yield labels.link(value, node.get("href"))
            else:
                yield from _strings(value)


def _time(milliseconds: str | None) -> str:
    is_set = milliseconds and int(milliseconds)
    return f"{bot.from_millis(milliseconds or 0):%Y-%m-%d %H:%M} UTC" if is_set else ""
