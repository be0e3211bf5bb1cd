"""Character cards, V2 and V3, as JSON or inside a PNG, and the persona that one describes."""

import base64
import json
import re
import struct
from collections.abc import Iterator
from typing import IO, Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from config.persona import MAX_NAME, MAX_PROSE, Persona
from kind.errors import Invalid
from kind.limits import TOO_MANY_VALUES, has_too_many_values
from kind.records import describe

MAX_BYTES = 64 * 1024 * 1024

_PNG = b"\x89PNG\r\n\x1a\n"
_CHUNKS = (b"ccv3", b"chara")  # the first that is there wins
_MACRO = re.compile(
    r"\{\{\s*(char|user|original|//[^{}]*+)\s*\}\}|<(bot|char|user)>", re.IGNORECASE
)
_UNUSED = ("post_history_instructions", "alternate_greetings", "group_only_greetings", "assets")

Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class _Lenient(BaseModel):
    model_config = ConfigDict(extra="allow", str_strip_whitespace=True, coerce_numbers_to_str=True)


class _Lore(_Lenient):
    keys: list[str] | None = None
    content: Text = ""
    enabled: bool | None = True
    constant: bool | None = False


class _Book(_Lenient):
    entries: list[_Lore] = []


class Card(_Lenient):
    name: str
    nickname: Text = ""
    description: Text = ""
    personality: Text = ""
    scenario: Text = ""
    system_prompt: Text = ""
    first_mes: Text = ""
    mes_example: Text = ""
    character_book: _Book | None = None


class Piece(NamedTuple):
    field: str
    heading: str
    text: str


def read_card(file: IO[bytes]) -> Card:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Invalid("the card is larger than the limit of 64 MiB")
    try:
        content = _embedded(content) if content.startswith(_PNG) else content
        if has_too_many_values(content):
            raise Invalid(f"the card is {TOO_MANY_VALUES}")
        root: Any = json.loads(content)
    except UnicodeError:
        raise Invalid("the card is neither a PNG nor UTF-8 text; save it as UTF-8") from None
    except (RecursionError, ValueError) as error:
        raise Invalid(f"the card is not sound JSON: {error}") from None
    if not isinstance(root, dict) or not root.keys() & {"data", "first_mes"}:
        raise Invalid("this is not a character card: it has no `data`")
    try:
        return Card.model_validate(root.get("data", root))
    except ValidationError as error:
        raise Invalid(f"the card is faulty: {describe(error)}") from None


def _embedded(png: bytes) -> bytes:
    texts, start = {}, len(_PNG)
    while start + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if not kind.isalpha():
            break
        if kind == b"tEXt":
            keyword, _, text = png[start + 8 : start + 8 + length].partition(b"\0")
            texts[keyword.lower()] = text
        start += length + 12  # with the length itself, the kind and a checksum
    for keyword in _CHUNKS:
        if keyword in texts:
            return base64.b64decode(texts[keyword] + b"==")
    raise Invalid("the PNG holds no card; chat apps strip it, so use the original file")


def persona_of(card: Card, owner_name: str, nameless: str) -> tuple[Persona, list[str]]:
    """Returns the persona, and what was left out. `nameless` stands for an unnamed owner."""
    if not card.name:
        raise Invalid("the card has no name")
    left_out = [f"{key} (Kin has no use for it)" for key in _UNUSED if getattr(card, key, None)]
    character = card.nickname or card.name
    if len(character) > MAX_NAME:  # each macro would repeat it
        raise Invalid(f"the card's name is past {MAX_NAME} characters")
    names = {"char": character, "bot": character, "user": owner_name or nameless}

    def name_for(found: re.Match[str]) -> str:
        return names.get((found[1] or found[2]).lower(), "")

    def joined(pieces: list[Piece]) -> str:
        prose = ""
        for field, heading, written in pieces:
            text = _MACRO.sub(name_for, written, count=MAX_PROSE)  # no more could fit
            text = re.sub(r"(?im)^(<START>|@@.*)$\n?", "", text.replace("\r\n", "\n")).strip()
            longer = f"{prose}\n\n{heading}{text}".strip() if text else prose
            if len(longer) <= MAX_PROSE:
                prose = longer
            elif field == "description":
                raise Invalid(f"the description is past {MAX_PROSE:,} characters; shorten it")
            else:
                left_out.append(f"{field} (past the limit of {MAX_PROSE:,} characters)")
        return prose

    entries = card.character_book.entries if card.character_book else []
    if disabled := sum(entry.enabled is False for entry in entries):
        left_out.append(f"character_book entries that are switched off ({disabled})")
    who = [
        Piece("description", "", card.description),
        Piece("personality", "Personality: ", card.personality),
        Piece("scenario", "Setting: ", card.scenario),
        Piece("system_prompt", "", card.system_prompt),
        *_lore(entries),
    ]
    voice = [
        Piece("mes_example", "Examples of your voice, which never happened:\n", card.mes_example),
        Piece("first_mes", "How you might greet someone:\n", card.first_mes),
    ]
    try:
        persona = Persona(
            name=card.name, owner_name=owner_name, character=joined(who), voice=joined(voice)
        )
    except ValidationError as error:
        raise Invalid(f"the card makes no valid persona: {describe(error)}") from None
    return persona, left_out


def _lore(entries: list[_Lore]) -> Iterator[Piece]:
    """Yields lorebook entries, constant ones first, so they are the last to be dropped."""
    for number, entry in sorted(enumerate(entries, 1), key=lambda each: not each[1].constant):
        if entry.enabled is not False:
            heading = f"About {', '.join(entry.keys)}: " if entry.keys else ""
            yield Piece(f"character_book entry {number}", heading, entry.content)
