"""persona.toml: who the companion is, in the owner's words. Kin never rewrites it."""

from typing import Annotated

from pydantic import Field

from config.values import Section

MAX_NAME = 100
MAX_PROSE = 20_000

Name = Annotated[str, Field(max_length=MAX_NAME)]
Prose = Annotated[str, Field(max_length=MAX_PROSE)]


class Persona(Section):
    name: Name = "Kin"
    owner_name: Name = ""
    character: Prose = ""
    voice: Prose = ""
