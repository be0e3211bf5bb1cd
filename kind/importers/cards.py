"""Character cards, V2 and V3, as JSON or inside a PNG, and the persona that one describes."""

import base64
import json
import re
import struct
from collections.abc import Iterator
from typing import IO, Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from config.language import Phrase
from config.persona import MAX_NAME, MAX_PROSE, OWNER_MACRO, Persona
from kind.errors import Invalid
from kind.limits import TOO_MANY_VALUES, has_too_many_values
from kind.records import describe

MAX_BYTES = 64 * 1024 * 1024

_PNG = b"\x89PNG\r\n\x1a\n"
_CHUNKS = (b"ccv3", b"chara")  # the first that is there wins
_MACRO = re.compile(
    r"\{\{\s*(char|user|original|//[^{}]*+)\s*\}\}|<(bot|char|user)>", re.IGNORECASE
)
_UNUSED = {
    "post_history_instructions": "历史后指令",
    "alternate_greetings": "备选开场白",
    "group_only_greetings": "群聊开场白",
    "assets": "附带的素材",
}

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


def read_limited(file: IO[bytes]) -> bytes:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Invalid(
            "the card is larger than the limit of 64 MiB", zh="角色卡超过了 64 MiB 的上限"
        )
    return content


def picture_of(content: bytes) -> bytes | None:
    """Returns the card's picture, undecoded. One that a card only links to is never fetched."""
    return content if content.startswith(_PNG) else None


def read_card(content: bytes) -> Card:
    try:
        content = _embedded(content) if content.startswith(_PNG) else content
        if has_too_many_values(content):
            raise Invalid(
                f"the card is {TOO_MANY_VALUES}", zh="角色卡里的值超过了约 100,000 个的上限"
            )
        root: Any = json.loads(content)
    except UnicodeError:
        raise Invalid(
            "the card is neither a PNG nor UTF-8 text; save it as UTF-8",
            zh="角色卡既不是 PNG，也不是 UTF-8 文本；请另存为 UTF-8",
        ) from None
    except (RecursionError, ValueError) as error:
        raise Invalid(
            f"the card is not sound JSON: {error}", zh="角色卡的 JSON 损坏或不完整，请重新下载"
        ) from None
    if not isinstance(root, dict) or not root.keys() & {"data", "first_mes"}:
        raise Invalid(
            "this is not a character card: it has no `data`", zh="这不是角色卡：里面没有 `data`"
        )
    try:
        return Card.model_validate(root.get("data", root))
    except ValidationError as error:
        raise Invalid(
            f"the card is faulty: {describe(error)}", zh=f"角色卡有错：{describe(error, 'zh')}"
        ) from None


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
    raise Invalid(
        "the PNG holds no card; chat apps strip it, so use the original file",
        zh="这张 PNG 里没有角色卡；聊天软件会把它去掉，请用原始文件",
    )


def persona_of(card: Card, owner_name: str, nameless: str) -> tuple[Persona, list[Phrase]]:
    """Returns the persona, and what was left out. `nameless` stands for an unnamed owner."""
    if not card.name:
        raise Invalid("the card has no name", zh="角色卡上没有名字")
    left_out = [
        Phrase(f"{zh}（Kin 用不上）", f"{key} (Kin has no use for it)")
        for key, zh in _UNUSED.items()
        if getattr(card, key, None)
    ]
    character = card.nickname or card.name
    if len(character) > MAX_NAME:  # each macro would repeat it
        raise Invalid(
            f"the card's name is past {MAX_NAME} characters",
            zh=f"角色卡的名字超过了 {MAX_NAME} 个字",
        )

    def joined(pieces: list[Piece], unnamed: str = nameless) -> str:
        names = {"char": character, "bot": character, "user": owner_name or unnamed}

        def name_for(found: re.Match[str]) -> str:
            return names.get((found[1] or found[2]).lower(), "")

        prose = ""
        for field, heading, written in pieces:
            text = _MACRO.sub(name_for, written, count=MAX_PROSE)  # no more could fit
            text = re.sub(r"(?im)^(<START>|@@.*)$\n?", "", text.replace("\r\n", "\n")).strip()
            longer = f"{prose}\n\n{heading}{text}".strip() if text else prose
            if len(longer) <= MAX_PROSE:
                prose = longer
            elif field == "description":
                raise Invalid(
                    f"the description is past {MAX_PROSE:,} characters; shorten it",
                    zh=f"角色描述超过了 {MAX_PROSE:,} 个字，请缩短",
                )
            else:
                zh = f"{field}（超出了 {MAX_PROSE:,} 个字的上限）"
                left_out.append(Phrase(zh, f"{field} (past the limit of {MAX_PROSE:,} characters)"))
        return prose

    entries = card.character_book.entries if card.character_book else []
    if disabled := sum(entry.enabled is False for entry in entries):
        zh = f"世界书里已关闭的条目（{disabled} 条）"
        left_out.append(Phrase(zh, f"character_book entries that are switched off ({disabled})"))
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
            name=card.name,
            owner_name=owner_name,
            character=joined(who),
            voice=joined(voice),
            greeting=joined([Piece("first_mes", "", card.first_mes)], OWNER_MACRO),
        )
    except ValidationError as error:
        raise Invalid(
            f"the card makes no valid persona: {describe(error)}",
            zh=f"这张角色卡成不了人设：{describe(error, 'zh')}",
        ) from None
    return persona, list(dict.fromkeys(left_out))


def _lore(entries: list[_Lore]) -> Iterator[Piece]:
    """Yields lorebook entries, constant ones first, so they are the last to be dropped."""
    for number, entry in sorted(enumerate(entries, 1), key=lambda each: not each[1].constant):
        if entry.enabled is not False:
            heading = f"About {', '.join(entry.keys)}: " if entry.keys else ""
            yield Piece(f"character_book entry {number}", heading, entry.content)
