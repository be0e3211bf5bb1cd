"""Chooses the persona's lore for one turn: the entries whose keys were just mentioned."""

import re
from collections.abc import Sequence
from itertools import groupby
from unicodedata import normalize

from config.persona import Lore, Persona
from kind.mind.sources import Source
from kind.mind.text.transcript import Line
from kind.mind.text.words import count_tokens

# Of Latin, Greek and Cyrillic, which put spaces between words. Chinese does not.
_LETTER = "[0-9A-Za-z\u00c0-\u052f]"


def for_turn(persona: Persona, recent: Sequence[Source], subject: Sequence[str]) -> list[str]:
    """Chooses by Kin's own record of the conversation. The subject is the latest turn."""
    turns = [[each.text for each in turn] for _, turn in groupby(recent, lambda each: each.role)]
    return _chosen(persona, [*turns, subject] if subject else turns)


def for_chat(persona: Persona, chat: Sequence[Line]) -> list[str]:
    """Chooses by a chat that an app holds, which may be a story or older than Kin's record."""
    spoken = (line for line in chat if line.role != "system")
    turns = groupby(spoken, lambda line: line.role)
    return _chosen(persona, [[line.text for line in turn] for _, turn in turns])


def _chosen(persona: Persona, turns: Sequence[Sequence[str]]) -> list[str]:
    """Returns the texts that apply and fit `lore_tokens`."""
    if not persona.lore:
        return []
    said = _plain(" | ".join(text for turn in turns[-persona.lore_turns :] for text in turn))
    lowered = said.casefold()
    texts = (persona.expanded(each.text) for each in persona.lore if _applies(each, said, lowered))
    chosen, room = [], persona.lore_tokens
    for text in dict.fromkeys(texts):
        if 0 < (tokens := count_tokens(text)) <= room:
            chosen.append(text)
            room -= tokens
    return chosen


def _applies(entry: Lore, said: str, lowered: str) -> bool:
    def any_of(keys: Sequence[str]) -> bool:
        if entry.case_sensitive:
            return any(_mentions(said, _plain(key)) for key in keys)
        return any(_mentions(lowered, _plain(key).casefold()) for key in keys)

    return any_of(entry.keys) and not any_of(entry.unless) and any_of(entry.also or entry.keys)


def _mentions(said: str, key: str) -> bool:
    if not key or key not in said:
        return False
    before = f"(?<!{_LETTER})" if re.match(_LETTER, key[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, key[-1]) else ""
    return re.search(before + re.escape(key) + after, said) is not None


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text).split())
