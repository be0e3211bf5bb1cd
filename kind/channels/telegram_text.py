"""Turns a Telegram message's content into plain text. Only formatting with a meaning is kept."""

from collections.abc import Iterator
from typing import Any

from config.language import Language
from kind.channels import labels
from kind.channels.bot import Json
from kind.channels.labels import label, lines, link, quoted

_QUOTATIONS = ("blockquote", "expandable_blockquote", "pullquote")
# Where a rich text or block keeps its words, in reading order.
_INLINE = ("text", "alternative_text", "expression", "button")
_PARTS = ("summary", *_INLINE, "buttons", "blocks", "caption", "credit")


def text_of(message: Json, language: Language) -> str:
    rich = message.get("rich_message", {}).get("blocks", ())
    words = message.get("text") or message.get("caption") or ""
    entities = message.get("entities") or message.get("caption_entities") or []
    body = lines(*(_block(each, language) for each in rich)) or _marked(words, entities)
    return lines(_shared(message, language), body)


def blocks_of(holder: Json) -> Iterator[Json]:
    """Yields every block of a rich message, however deep it lies."""
    for block in (*holder.get("blocks", ()), *holder.get("items", ())):
        yield block
        yield from blocks_of(block)


def name_of(who: Json) -> str:
    """Returns the name of a user, a contact or a chat."""
    return who.get("title") or " ".join(filter(None, map(who.get, ("first_name", "last_name"))))


def _shared(message: Json, language: Language) -> str:
    match message:
        case {"sticker": sticker}:
            return label(labels.STICKER, language, sticker.get("emoji"))
        case {"venue": venue}:
            place = venue["title"], venue.get("address"), _coordinates(venue["location"])
            return label(labels.LOCATION, language, *place)
        case {"location": location}:
            return label(labels.LOCATION, language, _coordinates(location))
        case {"contact": contact}:
            return label(labels.CONTACT, language, name_of(contact), contact.get("phone_number"))
        case {"dice": dice}:
            return label(labels.DICE, language, f"{dice['emoji']} {dice['value']}")
        case {"poll": poll}:
            options = " / ".join(each["text"] for each in poll["options"])
            return label(labels.POLL, language, poll["question"], options)
        case {"checklist": checklist}:
            tasks = (f"{_box(t.get('completion_date'))} {t['text']}" for t in checklist["tasks"])
            return lines(label(labels.CHECKLIST, language, checklist["title"]), *tasks)
        case {"story": story}:
            return label(labels.STORY, language, name_of(story["chat"]))
    return ""


def _coordinates(location: Json) -> str:
    return f"{location['latitude']}, {location['longitude']}"


def _box(checked: object) -> str:
    return "[x]" if checked else "[ ]"


def _marked(text: str, entities: list[Json]) -> str:
    """Writes out hidden links, deletions and quotations. Offsets count UTF-16 units."""
    units = text.encode("utf-16-le", "surrogatepass")

    def between(start: int, end: int) -> str:
        return units[2 * start : 2 * end].decode("utf-16-le", "replace")

    marks = [(len(units) // 2, "")]
    for entity in entities:
        start, end = entity["offset"], entity["offset"] + entity["length"]
        if entity["type"] == "text_link" and entity["url"] != between(start, end):
            marks.append((end, f" ({entity['url']})"))
        elif entity["type"] == "strikethrough":
            marks += [(start, "~~"), (end, "~~")]
        elif entity["type"] in _QUOTATIONS:
            breaks = (at + 1 for at in range(start, end - 1) if between(at, at + 1) == "\n")
            marks[:0] = [(at, "> ") for at in (start, *breaks)]
    pieces, done = [], 0
    for at, mark in sorted(marks, key=lambda each: each[0]):
        pieces += [between(done, at), mark]
        done = at
    return "".join(pieces)


def _inline(text: Any) -> str:
    if isinstance(text, list):
        return "".join(map(_inline, text))
    if not isinstance(text, dict):
        return text or ""
    words = "".join(_inline(text.get(key)) for key in _INLINE)
    return f"~~{words}~~" if text.get("type") == "strikethrough" else link(words, text.get("url"))


def _block(block: Json, language: Language) -> str:
    """Returns a block's lines. One of an unknown type still gives its words."""
    parts = []
    for key in filter(block.get, _PARTS):
        if key == "blocks":
            parts += [_block(each, language) for each in block[key]]
        elif key == "buttons":
            parts += map(_inline, block[key])
        else:
            parts.append(_inline(block[key]))
            if key == "caption" and isinstance(block[key], dict):
                parts.append(_inline(block[key].get("credit")))
    words = lines(*parts)
    match block.get("type"):
        case "list":
            return lines(*(_item(each, language) for each in block["items"]))
        case "table":
            return lines(words, *(" | ".join(map(_inline, row)) for row in block["cells"]))
        case "map":
            return lines(_shared(block, language), words)
        case "pre":
            return f"```{block.get('language', '')}\n{words}\n```"
        case kind if kind in _QUOTATIONS:
            return quoted(words)
    return words


def _item(item: Json, language: Language) -> str:
    box = _box(item.get("is_checked")) if item.get("has_checkbox") else ""
    words = _block(item, language).replace("\n", "\n  ")
    return " ".join(filter(None, (item.get("label") or "-", box, words)))
