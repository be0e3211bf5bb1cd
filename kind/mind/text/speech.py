"""Splits what Kin says into short bubbles, and detects repetition."""

import re
from collections.abc import Iterable
from datetime import timedelta

from kind.mind.sources import Source
from kind.mind.text.words import count_tokens, distinctive_terms

MAX_BUBBLES = 4
RECENT = timedelta(hours=48)

_BUBBLE_TOKENS = count_tokens("字" * 20)
_WHOLE = re.compile(r"```|`|https?://|\n")
# A pause inside quotation marks or brackets is not a place to stop.
_CLAUSE = re.compile(
    r"(?:「[^」]*」|“[^”]*”|《[^》]*》|（[^）]*）|\"[^\"]*\"|.)+?(?:[。！？；，…]+|[.!?]+\s+|$)"
)

# How a thing is asked, as opposed to what is asked about.
_PHRASING = re.compile(
    "怎么样|怎样|咋样|如何|顺利|结果|今天|刚才|后来|感觉|觉得|问问|一下|想|得|不|没|好|"
    r"\b(?:go|goes|going|went|turn|turned|out|well|okay|ok|today|hey|hi|ask|wonder\w*|hope)\b"
)
_MIN_SIMILARITY = 0.6
_SAME_REPLY_GAP = timedelta(seconds=15)


def split(texts: Iterable[str]) -> list[str]:
    """Splits texts into bubbles at natural pauses. Code, links and explanations stay whole."""
    given = [text.strip() for text in texts if text.strip()]
    cut = [bubble for text in given for bubble in _split(text)]
    return cut if len(cut) <= MAX_BUBBLES else given


def _split(text: str) -> list[str]:
    if _WHOLE.search(text) or count_tokens(text) > _BUBBLE_TOKENS * MAX_BUBBLES:
        return [text]
    bubbles = [""]
    for clause in _CLAUSE.findall(text):
        if bubbles[-1] and count_tokens(bubbles[-1] + clause) > _BUBBLE_TOKENS:
            bubbles.append("")
        bubbles[-1] += clause
    return [bubble.strip().rstrip("，") or bubble for bubble in bubbles]


def repeats(draft: str, earlier: str) -> bool:
    """Whether two texts are about the same things, whatever their phrasing."""
    new, old = _content_terms(draft), _content_terms(earlier)
    if not new or not old:
        return draft == earlier
    if any(term.isdigit() for term in new - old):
        return False  # another number is other news
    return 2 * len(new & old) / (len(new) + len(old)) >= _MIN_SIMILARITY


def utterances(bubbles: Iterable[Source]) -> dict[str, str]:
    """Returns each bubble's text by id, and each whole reply: a repeat may split differently."""
    found: dict[str, str] = {}
    first, last, whole = "", None, ""
    for bubble in bubbles:
        if last is None or bubble.at - last > _SAME_REPLY_GAP:
            first, whole = bubble.id, ""
        last, whole = bubble.at, f"{whole} {bubble.text}".strip()
        found |= {bubble.id: bubble.text, f"{first}+": whole}
    return found


def _content_terms(text: str) -> set[str]:
    return {
        term.removesuffix("s") for term in distinctive_terms(_PHRASING.sub(" ", text.casefold()))
    }
