"""Splits what Kin says into short bubbles, and detects repetition."""

import re
from collections.abc import Iterable
from datetime import timedelta
from itertools import pairwise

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
# A full stop after one of these may not end the sentence. To miss a pause costs only a longer
# bubble, so the doubtful ones are here too.
_ABBREVIATION = re.compile(
    r"""(?<![A-Za-z0-9'’])(?:
        Mr|Mrs|Ms|Mx|Dr|Drs|Prof|Rev|Fr|Sr|Jr|Hon|Gen|Col|Maj|Capt|Lt|Sgt|Gov|Sen|Rep|Pres
        |Mme|Mlle|St|Mt|Ave|Rd|Blvd|Inc|Ltd|Co|Corp|Bros|Univ
        |(?i:vs|cf|etc|approx|incl|esp|dept|appt|dr|mr|mrs|prof|ph\.d)
        |[A-Z]  # an initial
        |[0-9]*(?:[A-Za-z]\.)+[A-Za-z]  # e.g., U.S., 9a.m.
    )\.\s+$""",
    re.VERBOSE,
)
# "No. 5" and "Jan. 3", but "No. I mean it" and "We sat. Then it rained".
_BEFORE_NUMBER = re.compile(
    r"(?<![a-z])(?:nos?|pp?|vol|ch|fig|sec|art|apt|rm|ext|tel|ca|min|max"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri|sat|sun)\.\s+$",
    re.IGNORECASE,
)
_ITEM_LABEL = re.compile(r"(?<![A-Za-z0-9.:$/'’-])([0-9]{1,2}|[a-z])\.\s+")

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
    for clause in _clauses(text):
        if bubbles[-1] and count_tokens(bubbles[-1] + clause) > _BUBBLE_TOKENS:
            bubbles.append("")
        bubbles[-1] += clause
    return [bubble.strip().rstrip("，") or bubble for bubble in bubbles]


def _clauses(text: str) -> list[str]:
    """Cuts a text at its pauses. An abbreviation is none, and a label stays with its item."""
    labels = _item_labels(text)
    stops = {match.end() for match in _CLAUSE.finditer(text)} - {each.end() for each in labels}
    pauses = {stop for stop in stops if not _is_abbreviated(text[:stop], text[stop:])}
    cuts = sorted({0, *pauses, len(text)})
    return [text[start:end] for start, end in pairwise(cuts)]


def _is_abbreviated(before: str, after: str) -> bool:
    if _ABBREVIATION.search(before) or (after[:1].isdigit() and _BEFORE_NUMBER.search(before)):
        return True
    # Any other shows in a writer of capitals who goes on without one: "2 tbsp. of oil".
    goes_on = after[:1].islower() and not _ITEM_LABEL.match(after)
    return goes_on and before[:1].isupper() and before.rstrip().endswith(".")


def _item_labels(text: str) -> list[re.Match[str]]:
    """Finds a list's "1." and "b.", as opposed to the number that ends "She is 12."."""
    found = list(_ITEM_LABEL.finditer(text))
    numbers = {int(each[1]) for each in found if each[1].isdigit()}

    def is_label(match: re.Match[str]) -> bool:
        if not match[1].isdigit():
            return True
        lead, number = text[: match.start()].rstrip(), int(match[1])
        opens_clause = not lead or not lead[-1].isalnum()
        return opens_clause or number == 1 or bool(numbers & {number - 1, number + 1})

    return list(filter(is_label, found))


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
