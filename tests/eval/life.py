"""A made-up life, as a file in `lives/` gives it: what the owner says, and what must follow."""

import re
import tomllib
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from config.language import Language
from config.settings import Settings
from config.values import Section

FOLDER = Path(__file__).with_name("lives")
ZONE = Settings().timezone
MONDAY = datetime(2026, 3, 9, tzinfo=ZONE)
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def moment(text):
    """Reads a time such as "Tue 15:00". Every life is lived in the same week."""
    day, clock = text.split()
    return datetime.combine(MONDAY + timedelta(_DAYS.index(day)), time.fromisoformat(clock), ZONE)


Moment = Annotated[datetime, BeforeValidator(moment)]
Pattern = Annotated[re.Pattern, BeforeValidator(lambda text: re.compile(text, re.IGNORECASE))]


class Saying(Section):
    at: Moment
    text: str
    then: str | None = None  # a second message, which arrives while the reply is being written


class Page(Section):
    title: str
    text: str


class Check(Section):
    """Looks at what came from `start` until just before `end`. See `checks.py` for the rules."""

    name: str
    rule: Literal["says", "once", "never", "short", "in_view", "file"]
    among: Literal["reply", "proactive", "reminder"] | None = None
    start: Moment = MONDAY
    end: Moment = MONDAY + timedelta(7)
    pattern: Pattern = re.compile("")
    unless: Pattern | None = None  # a message that matches this does not count
    characters: int | None = None

    @model_validator(mode="after")
    def _can_fail(self):
        if self.start >= self.end:
            raise ValueError("it ends before it starts")
        if (self.rule == "short") != (self.characters is not None):
            raise ValueError("`short`, and no other rule, takes `characters`")
        if self.rule == "in_view" and not self.pattern.pattern:
            raise ValueError("`in_view` needs a pattern")
        return self


class Life(Section):
    name: str
    about: str
    language: Language
    imported: tuple[str, ...] = ()  # what the owner said a month before
    says: Annotated[tuple[Saying, ...], Field(min_length=1)]
    until: Moment
    pages: tuple[Page, ...] = ()  # all of the web, and the result of every search
    checks: tuple[Check, ...] = ()

    @model_validator(mode="after")
    def _is_in_order(self):
        times = [*(each.at for each in self.says), self.until]
        if times != sorted(set(times)):
            raise ValueError("its times are out of order")
        for check in self.checks:
            if check.start >= self.until or check.end <= times[0]:
                raise ValueError(f'"{check.name}" looks at a time outside the life')
        return self


def names():
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load(name):
    return Life(name=name, **tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")))
