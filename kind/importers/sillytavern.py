"""A SillyTavern chat: a header line, then one message a line."""

import re
from collections.abc import Iterator
from typing import Any

from kind.importers.items import Identity, LeftOut, Raw, Skipped, Spoken, as_dict, flag, name_of
from kind.importers.streams import TextFile
from kind.mind.sources import SILLYTAVERN

NAME = "SillyTavern"


def recognises(head: str) -> bool:
    mark = r'^[ \t]*\{.*"(chat_metadata|character_name|mes)"\s*:'
    return bool(re.search(mark, head, re.MULTILINE))


def read(file: TextFile) -> Iterator[Raw]:
    character = _character(file)
    # The character may have many chats, but each began at its own time.
    began = next((each.get("send_date") for each in _records(file) if "mes" in each), None)
    for each in file.objects():
        if isinstance(each, Skipped):
            yield each
        elif "mes" in each[1] or not each[1].keys() & {"chat_metadata", "user_name"}:
            yield _message(*each, character, began)


def _records(file: TextFile) -> Iterator[dict[str, Any]]:
    return (each[1] for each in file.objects() if not isinstance(each, Skipped))


def _character(file: TextFile) -> str | None:
    """Returns the first non-owner speaker's name, as the header's may be "unused"."""
    replies = (
        fields
        for fields in _records(file)
        if flag(fields.get("is_user")) is False and not flag(fields.get("is_system"))
    )
    return name_of(next(replies, {}).get("name"))


def _message(place: str, fields: dict[str, Any], character: str | None, began: object) -> Raw:
    if flag(fields.get("is_system")):
        return LeftOut("system or hidden messages")
    text, by_owner = fields.get("mes"), flag(fields.get("is_user"))
    if not isinstance(text, str):
        return Skipped(place, "mes: is missing, or is not text", zh="缺少 mes，或者它不是文字")
    if by_owner is None:
        return Skipped(
            place, "is_user: is neither true nor false", zh="is_user 只能是 true 或 false"
        )
    return Spoken(
        place,
        SILLYTAVERN,
        (character, by_owner),
        text,
        fields.get("send_date"),
        (character, began),
        role="owner" if by_owner else "kin",
        speaker=name_of(fields.get("name")),
        identity=Identity.CLOCK,
        model=name_of(as_dict(fields.get("extra")).get("model")),
    )
