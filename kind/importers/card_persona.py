"""Makes the persona that a character card describes."""

import re
from functools import partial
from typing import NamedTuple

from pydantic import ValidationError

from config import macros
from config.language import Language, Phrase
from config.persona import MAX_NAME, MAX_PROSE, OWNER_MACRO, Persona
from kind.errors import Invalid
from kind.importers import card_lore
from kind.importers.cards import Book, Card
from kind.records import describe

_MAX_TEXT = 2_000_000  # characters in all, checked before any macro is expanded
_OLD_MACRO = re.compile("<(bot|char|user)>", re.IGNORECASE)
_MARKER = re.compile(r"^[ \t]*(<START>[ \t]*|@@.*)$\n?", re.IGNORECASE | re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNUSED = {
    "post_history_instructions": "历史后指令",
    "alternate_greetings": "备选开场白",
    "group_only_greetings": "群聊开场白",
    "assets": "附带的素材",
}
_HEADINGS = {
    "personality": Phrase("性格：", "Personality: "),
    "scenario": Phrase("背景：", "Setting: "),
    "mes_example": Phrase(
        "你说话的示例（这些对话没有发生过）：\n", "Examples of your voice, which never happened:\n"
    ),
    "first_mes": Phrase("你可能会这样打招呼：\n", "How you might greet someone:\n"),
}


class Piece(NamedTuple):
    field: str
    heading: str
    text: str


def persona_of(card: Card, owner_name: str, language: Language) -> tuple[Persona, list[Phrase]]:
    """Returns the persona, and what was left out."""
    book = card.character_book or Book()
    name, nickname = _names(card)
    _check_size(card, book)
    held = dict(card) | {"assets": [each for each in card.assets or () if each != card.icon]}
    left_out = [
        Phrase(f"{zh}（Kin 用不上）", f"{key} (Kin has no use for it)")
        for key, zh in _UNUSED.items()
        if held.get(key)
    ]

    def plain(text: str, unnamed: str = macros.NAMELESS.say(language)) -> str:
        text = _OLD_MACRO.sub(r"{{\1}}", text.replace("\r\n", "\n"))
        text = macros.expand(text, nickname or name, owner_name or unnamed, language)
        return _MARKER.sub("", text).strip()

    def piece(field: str) -> Piece:
        heading = _HEADINGS[field].say(language) if field in _HEADINGS else ""
        return Piece(field, heading, plain(getattr(card, field)))

    taken = card_lore.take(book, plain)
    left_out += taken.left_out
    who = [
        *map(piece, ("description", "personality", "scenario", "system_prompt")),
        *(Piece(f"character_book entry {n}", "", plain(text)) for n, text in taken.constant),
    ]
    joined = partial(_joined, left_out=left_out)
    try:
        persona = Persona(
            name=name,
            owner_name=owner_name,
            character=joined(who),
            voice=joined([piece("mes_example"), piece("first_mes")]),
            greeting=joined([Piece("first_mes", "", plain(card.first_mes, OWNER_MACRO))]),
            lore=tuple(taken.lore),
            lore_tokens=taken.tokens,
            lore_turns=taken.turns,
        )
    except ValidationError as error:
        raise Invalid(
            f"the card makes no valid persona: {describe(error)}",
            zh=f"这张角色卡成不了人设：{describe(error, 'zh')}",
        ) from None
    return persona, list(dict.fromkeys(left_out))


def _names(card: Card) -> tuple[str, str]:
    if max(len(card.name), len(card.nickname)) > MAX_NAME:  # each macro would repeat it
        raise Invalid(
            f"the card's name is past {MAX_NAME} characters",
            zh=f"角色卡的名字超过了 {MAX_NAME} 个字",
        )
    if not (name := _one_line(macros.expand(card.name, "", ""))):
        raise Invalid("the card has no name", zh="角色卡上没有名字")
    return name, _one_line(macros.expand(card.nickname, name, ""))


def _one_line(name: str) -> str:
    """A name is shown in terminals, titles and prompts, where a control character would act."""
    return " ".join(_CONTROL.sub(" ", _COLOUR.sub("", name)).split())


def _check_size(card: Card, book: Book) -> None:
    texts = [card.description, card.system_prompt, *(getattr(card, key) for key in _HEADINGS)]
    texts += [text for e in book.entries for text in (e.content, *e.keys, *e.secondary_keys)]
    if sum(map(len, texts)) > _MAX_TEXT:
        raise Invalid(
            f"the card's texts are past {_MAX_TEXT:,} characters; shorten them",
            zh=f"角色卡的文字超过了 {_MAX_TEXT:,} 个字，请缩短",
        )


def _joined(pieces: list[Piece], left_out: list[Phrase]) -> str:
    """Joins the pieces that fit one field, and adds the others to `left_out`."""
    prose = ""
    for field, heading, text in pieces:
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
