"""Leaves out of the persona what a chat app sends itself, from its copy of the same card.

Texts are compared a sentence at a time, so that one which the owner has added or changed stays.
"""

import re
from collections.abc import Callable, Sequence, Set
from itertools import pairwise, takewhile

from config import macros
from config.persona import Persona
from kind.mind.text.transcript import Line
from kind.mind.text.words import runs

_SENTENCE_END = re.compile(r"(?<=[。！？：\n])|(?<=[.!?:] )")


def without_sent(persona: Persona, lines: Sequence[Line]) -> Persona:
    # Only what comes before the chat can change the prose, which is in the cached prefix.
    in_opening = _finder(persona, list(takewhile(lambda line: line.role != "user", lines)))
    anywhere = _finder(persona, lines)
    unsent = {
        "character": _unsent(persona.expanded(persona.character), in_opening),
        "voice": _unsent(persona.expanded(persona.voice), in_opening),
        "lore": tuple(
            entry
            for entry in persona.lore
            if not all(map(anywhere, _SENTENCE_END.split(persona.expanded(entry.text))))
        ),
    }
    return persona.model_copy(update=unsent)


def _finder(persona: Persona, lines: Sequence[Line]) -> Callable[[str], bool]:
    """Returns a test of whether the lines hold a sentence, whatever they call its two people."""
    sent = _letters(" ".join(macros.without_comments(line.text) for line in lines))
    names = [persona.owner_name, persona.name, *(say for each in macros.STAND_INS for say in each)]
    name = re.compile("|".join(re.escape(each) for each in names if each))
    return lambda sentence: all(_letters(part) in sent for part in name.split(sentence))


def _unsent(prose: str, is_sent: Callable[[str], bool]) -> str:
    paragraphs = []
    for paragraph in prose.split("\n\n"):
        sentences = _SENTENCE_END.split(paragraph)
        said = [each for each in sentences if not _is_heading(each)]
        unsent = {each for each in said if not is_sent(each)}
        size, left = len(_letters("".join(said))), len(_letters("".join(unsent)))
        if not size or left > size / 2:  # a few words in common are chance
            paragraphs.append(paragraph)
        elif left:
            paragraphs.append(_with_headings(unsent, sentences))
    return "\n\n".join(paragraphs)


def _with_headings(kept: Set[str], sentences: Sequence[str]) -> str:
    """Joins the kept sentences, each after its own heading, and all under the paragraph's."""
    return "".join(
        each
        for n, (each, after) in enumerate(pairwise([*sentences, ""]))
        if each in kept or (_is_heading(each) and (n == 0 or after in kept))
    ).strip()


def _is_heading(sentence: str) -> bool:
    return sentence.rstrip().endswith((":", "："))


def _letters(text: str) -> str:
    return "".join(han or word for han, word in runs(text))
