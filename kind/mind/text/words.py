"""Cuts Chinese and English into terms. Chinese has no spaces, so its terms are characters
and pairs of them, which finds 猫 and 北京 inside a sentence with no dictionary."""

import re
from itertools import pairwise
from unicodedata import normalize

from config.language import Language

HAN = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_RUNS = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")

_COMMON_WORDS = """
    a about after again all also am an and any are as at be been before being but by can could d
    did do does doing for from had has have he her here hers him his how i if in into is it its
    just ll m me my of on or our re s she should so some t than that the their them then there
    these they this those to too up us ve very was we were what when where which who whom why
    will with would you your
"""
COMMON = frozenset(
    [*_COMMON_WORDS.split(), *"的了吗呢吧啊呀啦哦嘛么我你他她它们是在有和也就都还这那个"]
)


def fold(text: str) -> str:
    """Normalizes text by removing differences of case, width, spacing and punctuation."""
    return " ".join(han or word for han, word in runs(text)) or text


def terms(text: str) -> list[str]:
    found: list[str] = []
    for han, word in runs(text):
        found += [*han, *map("".join, pairwise(han))] if han else [word]
    return found


def distinctive_terms(text: str) -> set[str]:
    """Returns the terms, minus common ones and pairs that contain a common character."""
    uncommon = set(terms(text)) - COMMON
    return {term for term in uncommon if term.isascii() or COMMON.isdisjoint(term)}


def topic_terms(text: str) -> set[str]:
    """Returns the distinctive terms longer than one character, which can link two texts."""
    return {term for term in distinctive_terms(text) if len(term) > 1}


def query_terms(text: str) -> list[str]:
    """Returns the distinct terms to search for: the uncommon ones, if there are any."""
    distinct = list(dict.fromkeys(terms(text)))
    return [term for term in distinct if term not in COMMON] or distinct


def language_of(text: str, otherwise: Language) -> Language:
    found = runs(text)
    if any(han for han, _ in found):
        return "zh"
    return "en" if sum(word.isalpha() for _, word in found) > 1 else otherwise


def count_tokens(text: str) -> int:
    """Overestimates tokens: one for 3 ASCII characters, and one for 2 bytes of anything else."""
    plain = len(text.encode("ascii", errors="ignore"))
    return -(-plain // 3) - (-(len(text.encode()) - plain) // 2)


def runs(text: str) -> list[tuple[str, str]]:
    """Splits text, with each run of Chinese as (run, "") and each other word as ("", word)."""
    return _RUNS.findall(narrow_lower(text))


def narrow_lower(text: str) -> str:
    # This is NFKC, which takes ten times as long over Chinese when it is asked for in one step.
    return normalize("NFC", normalize("NFKD", text)).casefold()


def clip(text: str, chars: int) -> str:
    """Shortens a text in the middle: a long paste often ends with the question about it."""
    return text if len(text) <= chars else f"{text[: chars - chars // 3]}…{text[-(chars // 3) :]}"
