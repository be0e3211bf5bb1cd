"""Builds events without a model: a sitting is a run of messages, and its summary quotes them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from hashlib import sha256

from config.language import Phrase
from config.settings import Settings
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Role, Source

LONGEST_SITTING = 200
_QUOTED_LINES = 3
_LINE_CHARS = 120
_MONTH_ID = "month_"

_SITTING = Phrase("{at:%Y-%m-%d %H:%M} 的聊天", "Talk of {at:%Y-%m-%d %H:%M}")
_MONTH = Phrase("{at.year} 年 {at.month} 月", "{at:%B %Y}")
_OWNER_SAID = Phrase("「{text}」", "“{text}”")
_OTHER_SAID = Phrase("{name}：「{text}」", "{name}: “{text}”")


def sittings(sources: Sequence[Source], gap: timedelta) -> list[list[Source]]:
    """Splits sources, given oldest first, wherever they are more than `gap` apart."""
    runs: list[list[Source]] = []
    for source in sources:
        if not runs or source.at - runs[-1][-1].at > gap:
            runs.append([])
        runs[-1].append(source)
    return runs


def month_id(at: datetime, settings: Settings) -> str:
    return f"{_MONTH_ID}{at.astimezone(settings.timezone):%Y-%m}"


def is_by_rules(node: Node) -> bool:
    return node.kind is NodeKind.SITTING or node.id.startswith(_MONTH_ID)


def dated_name(node: Node, settings: Settings) -> str:
    phrase = _MONTH if node.kind is NodeKind.VOLUME else _SITTING
    return phrase.say(settings.language, at=node.first_at.astimezone(settings.timezone))


def key_lines(sources: Sequence[Source]) -> list[Source]:
    """Returns the owner's most informative messages, in the order in which they were said."""
    spoken = [source for source in sources if source.role is Role.OWNER] or sources
    fullest = sorted(
        (each for each in spoken if each.text),
        key=lambda source: -len(set(source.text[:_LINE_CHARS])),
    )
    return sorted(fullest[:_QUOTED_LINES], key=lambda source: (source.at, source.seq))


def quoted(lines: Iterable[Source], settings: Settings) -> str:
    def line(source: Source) -> str:
        text = " ".join(source.text.split())
        text = text if len(text) <= _LINE_CHARS else text[:_LINE_CHARS] + "…"
        phrase = _OWNER_SAID if source.role is Role.OWNER else _OTHER_SAID
        name = " ".join((source.other_name or "Kin").split())
        return phrase.say(settings.language, name=name, text=text)

    return "\n".join(map(line, lines))


def basis(sources: Iterable[Source]) -> str:
    return sha256(" ".join(sorted(source.id for source in sources)).encode()).hexdigest()[:16]
