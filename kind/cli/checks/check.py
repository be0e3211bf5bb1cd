"""One line of `kin doctor`. It is worded in both languages, since `--json` stays English."""

from typing import Literal, NamedTuple

from config.language import Phrase
from config.mistakes import Mistake
from kind.errors import KinError

DEADLINE_S = 10


class Check(NamedTuple):
    name: str
    verdict: Literal["ok", "note", "fail"]
    detail: Phrase


def explained(error: KinError | Mistake) -> Phrase:
    return Phrase(error.say("zh"), str(error))


def verbatim(text: str) -> Phrase:
    return Phrase(text, text)
