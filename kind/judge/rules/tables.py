"""The tables in `data/`, each read once, when it is first needed."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal

from config.dimensions import Dimension
from config.language import Language, Phrase
from kind.mind.affect.signals import SignalKind
from kind.mind.concerns import ConcernKind
from kind.mind.knowledge.claims import Importance, Subject
from kind.mind.requests import RequestStatus
from kind.records import Record

# Not \b, which finds no boundary in 好nervous.
_WORD_START = "(?<![a-z])(?:^|(?=[a-z0-9@]))"


class Cue(Record):
    """Regular expressions over plain text. English ones match whole words only."""

    zh: tuple[str, ...] = ()
    en: tuple[str, ...] = ()
    # Longer phrases in which the cue means something else.
    idioms: "Cue | None" = None

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # A space between words stands for any number of them.
        english = re.sub(r" (?![)?\]])", " +", "|".join(self.en))
        whole_words = [f"{_WORD_START}(?:{english})(?![a-z])"] if english else []
        return re.compile("|".join([*self.zh, *whole_words]))

    def occurs(self, text: str) -> bool:
        return next(self.spans(text), None) is not None

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        idioms = self.idioms.spans(text) if self.idioms else iter(())
        idiom = (0, 0)
        for match in self.pattern.finditer(text):
            while idiom[1] <= match.start():
                idiom = next(idioms, (len(text), len(text) + 1))
            if match.end() <= idiom[0]:
                yield match.span()


class StatementCue(Cue):
    subject: Subject
    importance: Importance
    single: bool = False


class Grammar(Record):
    """What the words around a cue do to it. `data/grammar.toml` explains each."""

    denial: Cue
    double_denial: Cue
    dismissal: Cue
    question: Cue
    asking: Cue
    request: Cue
    supposition: Cue
    owner: Cue
    kin: Cue
    others: Cue
    formerly: Cue
    habit: Cue
    until: Cue


class Feeling(Cue):
    meaning: Phrase
    # How far each score goes, in percent of the way from where it is to 100, or to 0.
    moves: dict[Dimension, int]
    own: bool = True
    light: bool = False


class SignalCue(Cue):
    kind: SignalKind
    minutes: int
    until_morning: bool = False


class Event(Cue):
    hours: float = 2
    kind: ConcernKind = ConcernKind.CARE
    intensity: float = 60
    tone: Literal["plain", "general", "journey", "treat", "grave", "mourning"] = "plain"
    # Ways of telling the outcome that do not name the event.
    outcome: Cue | None = None
    under_way: Cue | None = None


class Events(Record):
    events: dict[str, Event]
    ended_before: Cue
    ended_after: Cue
    answered: Cue
    unfinished: Cue
    cancelled: Cue
    moved: Cue
    put_off: Cue
    early: Cue
    corrected: Cue
    unnamed: Cue
    past: Cue
    preparing: Cue
    having: Cue
    date_filler: Cue


@cache
def grammar() -> Grammar:
    return Grammar.model_validate(_read("grammar"))


@cache
def feelings() -> dict[str, Feeling]:
    return {name: Feeling.model_validate(row) for name, row in _read("feelings").items()}


@cache
def signals() -> dict[str, SignalCue]:
    return {name: SignalCue.model_validate(row) for name, row in _read("signals").items()}


@cache
def any_signal() -> re.Pattern[str]:
    cues = signals().values()
    return Cue(zh=sum((cue.zh for cue in cues), ()), en=sum((cue.en for cue in cues), ())).pattern


@cache
def events() -> Events:
    return Events.model_validate(_read("events"))


@cache
def answers() -> dict[RequestStatus, Cue]:
    return {RequestStatus(name): Cue.model_validate(row) for name, row in _read("answers").items()}


@cache
def statements() -> dict[str, StatementCue]:
    table = _read("statements")

    def spelt_out(pattern: str) -> str:
        for macro, meaning in table["macros"].items():
            pattern = pattern.replace(macro, f"(?:{meaning})")
        return pattern

    return {
        name: StatementCue(**row | {key: [*map(spelt_out, row[key])] for key in ("zh", "en")})
        for name, row in table["rows"].items()
    }


def say(template: str, language: Language, **fields: object) -> str:
    """Fields are filled in once, so braces in the owner's words stay as they are."""
    return _templates()[template].say(language, **fields)


@cache
def _templates() -> dict[str, Phrase]:
    return {name: Phrase(**row) for name, row in _read("templates").items()}


def _read(name: str) -> dict[str, Any]:
    table = files("kind.judge.rules") / "data" / f"{name}.toml"
    return tomllib.loads(table.read_text(encoding="utf-8"))
