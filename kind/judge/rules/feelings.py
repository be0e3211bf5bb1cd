"""Turns the feelings that the owner states into moves of Kin's scores."""

from collections.abc import Iterator
from typing import NamedTuple

from config.dimensions import Dimension
from config.language import Language
from kind.judge.rules import signals, tables
from kind.judge.rules.matching import Passage
from kind.judge.rules.tables import Feeling
from kind.mind.proposal import ScoreMove
from kind.mind.state import Mind


class Felt(NamedTuple):
    feeling: Feeling
    word: str
    source_id: str


def read(passage: Passage, source_id: str, cautious: bool) -> Iterator[Felt]:
    """Yields each feeling once, however often named. Danger overrides all the others."""
    if alarm := signals.danger(passage):
        yield Felt(tables.feelings()["danger"], alarm.word, source_id)
        return
    for feeling in tables.feelings().values():
        if not (feeling.zh or feeling.en) or (cautious and feeling.light):
            continue
        for hit in passage.hits(feeling):
            if (hit.current and hit.of_owner) if feeling.own else not (hit.denied or hit.supposed):
                yield Felt(feeling, hit.word[:80], source_id)
                break


def moves(felt: list[Felt], mind: Mind, language: Language) -> list[ScoreMove]:
    """Returns a move per dimension, each a share of the remaining range, so scores saturate."""
    values: dict[Dimension, float] = {}
    causes: dict[Dimension, list[Felt]] = {}
    for each in felt:
        for dimension, percent in each.feeling.moves.items():
            value = values.get(dimension, mind.score(dimension))
            values[dimension] = value + (100 - value if percent > 0 else value) * percent / 100
            causes.setdefault(dimension, []).append(each)
    return [
        ScoreMove(
            dimension=dimension,
            value=round(value, 1),
            evidence_ids=cited(causes[dimension]),
            reason=explain(causes[dimension], language),
        )
        for dimension, value in values.items()
    ]


def cited(felt: list[Felt]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.source_id for each in felt))[-100:]


def explain(felt: list[Felt], language: Language) -> str:
    words = {each.feeling.meaning.say(language): each.word for each in felt}
    return tables.say("and", language).join(
        tables.say("felt", language, meaning=meaning, word=word) for meaning, word in words.items()
    )
