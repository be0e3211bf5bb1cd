"""`Phrase`: a text in each of the owner's possible languages."""

from typing import Literal, NamedTuple

Language = Literal["zh", "en"]
NAMES: dict[Language, str] = {"zh": "Chinese", "en": "English"}  # as a prompt calls them


class Phrase(NamedTuple):
    zh: str
    en: str

    def say(self, language: Language, **fields: object) -> str:
        return (self.zh if language == "zh" else self.en).format(**fields)
