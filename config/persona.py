"""persona.toml: who the companion is, in the owner's words. Only the owner changes it."""

from typing import Annotated

from pydantic import Field

from config.language import Language, Phrase
from config.values import Section

MAX_NAME = 100
MAX_PROSE = 20_000
OWNER_MACRO = "{{user}}"  # in the greeting, as in a character card
_FRIEND = Phrase("朋友", "friend")

Name = Annotated[str, Field(max_length=MAX_NAME)]
Prose = Annotated[str, Field(max_length=MAX_PROSE)]


class Persona(Section):
    name: Name = "Kin"
    owner_name: Name = ""
    character: Prose = ""
    voice: Prose = ""
    greeting: Prose = ""  # shown in an empty chat; never stored as a message, or told to a model

    def greet(self, language: Language) -> str:
        return self.greeting.replace(OWNER_MACRO, self.owner_name or _FRIEND.say(language))

    def describe(self) -> str:
        """Returns the persona as a model is told it."""
        called = f"The owner likes to be called {self.owner_name}." if self.owner_name else ""
        parts = (f"Your name is {self.name}.", self.character, self.voice, called)
        return "\n\n".join(part.strip() for part in parts if part.strip())
