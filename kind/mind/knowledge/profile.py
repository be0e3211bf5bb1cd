"""The profile: the owner's instructions and lasting facts, as many as its budget holds."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from config.language import Phrase
from kind.mind.context import block_tokens, quote
from kind.mind.knowledge.claims import FactKind, Subject

INSTRUCTIONS = "instructions"
HEADINGS: dict[str, Phrase] = {
    INSTRUCTIONS: Phrase("你的要求", "What you have asked"),
    "identity": Phrase("你是谁", "Who you are"),
    "people": Phrase("身边的人", "People and pets"),
    "health": Phrase("健康", "Health"),
    "work": Phrase("工作和学业", "Work and study"),
    "home": Phrase("住处", "Home"),
    "tastes": Phrase("喜好", "Likes and dislikes"),
    "habits": Phrase("习惯", "Habits"),
    "other": Phrase("其他", "Other"),
}

_OPEN = (
    '<kin_profile note="What the owner has said of themselves, quoted. Keep to their instructions '
    'on how to talk with them; of two that conflict, the later holds.">'
)
_CLOSE = "</kin_profile>"
_DATED_AFTER = timedelta(days=180)
_SHORTEST_LINE = 16  # in tokens


class ProfileLine(NamedTuple):
    id: str
    text: str
    kind: FactKind
    subject: Subject
    said_at: datetime

    @property
    def heading(self) -> str:
        return INSTRUCTIONS if self.kind == "instruction" else self.subject

    def dated(self, now: datetime) -> str:
        """An old line says how old it is, since "I'm 29" does not stay true."""
        old = self.kind == "fact" and now - self.said_at > _DATED_AFTER
        return f"{self.text} ({self.said_at:%Y})" if old else self.text


def within(lines: Iterable[ProfileLine], budget: int, now: datetime) -> list[ProfileLine]:
    """The lines that fit, given the most needed first. A line goes in whole or not at all."""
    room, kept, headings = budget - block_tokens(f"{_OPEN}\n{_CLOSE}\n"), [], set[str]()
    for line in lines:
        heading = "" if line.heading in headings else f"{line.heading}:\n"
        if (cost := block_tokens(f"{heading}{quote(line.dated(now))}\n")) <= room:
            room -= cost
            kept.append(line)
            headings.add(line.heading)
        elif room < _SHORTEST_LINE:
            break
    return kept


def by_heading(lines: Sequence[ProfileLine], now: datetime) -> dict[str, list[str]]:
    """Oldest first under each, so that a new line leaves a provider's cached prefix whole."""
    ordered = sorted(lines, key=lambda line: line.said_at, reverse=True)[::-1]
    groups = {key: [each.dated(now) for each in ordered if each.heading == key] for key in HEADINGS}
    return {heading: texts for heading, texts in groups.items() if texts}


def render(lines: Sequence[ProfileLine], now: datetime) -> str:
    """For a host's model. It is empty if nothing is known."""
    groups = by_heading(lines, now).items()
    body = [each for heading, texts in groups for each in (f"{heading}:", *map(quote, texts))]
    return "\n".join([_OPEN, *body, _CLOSE]) if body else ""
