"""persona.toml: who the companion is, in the owner's words. Only the owner changes it."""

from typing import Annotated

from pydantic import Field

from config import macros
from config.language import Language, Phrase
from config.values import Section

MAX_NAME = 100
MAX_PROSE = 20_000
MAX_LORE = 1_000
LORE_TOKENS, LORE_TURNS = 2_000, 4
OWNER_MACRO = "{{user}}"  # in the greeting, as in a character card
_FRIEND = Phrase("朋友", "friend")

Name = Annotated[str, Field(max_length=MAX_NAME)]
Prose = Annotated[str, Field(max_length=MAX_PROSE)]


class Lore(Section):
    """A text that a model is told only while one of its keys is being talked about."""

    keys: Annotated[tuple[Name, ...], Field(min_length=1)]
    also: tuple[Name, ...] = ()  # if there are any, one of these must be mentioned too
    unless: tuple[Name, ...] = ()
    case_sensitive: bool = False
    text: Prose


class Persona(Section):
    name: Name = "Kin"
    owner_name: Name = ""
    character: Prose = ""
    voice: Prose = ""
    greeting: Prose = ""  # shown in an empty chat; never stored as a message, or told to a model
    lore_tokens: Annotated[int, Field(ge=0)] = LORE_TOKENS
    lore_turns: Annotated[int, Field(ge=1)] = LORE_TURNS
    lore: Annotated[tuple[Lore, ...], Field(max_length=MAX_LORE)] = ()  # the most important first

    def greet(self, language: Language) -> str:
        return self.greeting.replace(OWNER_MACRO, self.owner_name or _FRIEND.say(language))

    def describe(self) -> str:
        """Returns the persona as a model is told it, without the lore."""
        called = f"The owner likes to be called {self.owner_name}." if self.owner_name else ""
        parts = (f"Your name is {self.name}.", self.character, self.voice, called)
        return "\n\n".join(filter(None, map(self.expanded, parts)))

    def expanded(self, text: str) -> str:
        """Replaces macros, which the owner may have pasted in, or an older import have left."""
        return macros.expand(text, self.name, self.owner_name or macros.NAMELESS.en).strip()
