"""The `[speech]` table: an OpenAI-compatible endpoint that gives Kin a voice."""

from typing import Annotated

from pydantic import Field

from config.values import KeyName, Section, Span, Url


class Speech(Section):
    base_url: Url
    name: Annotated[str, Field(min_length=1)]
    voice: Annotated[str, Field(min_length=1)]
    api_key_env: KeyName | None = None
    deadline_seconds: Annotated[Span, Field(le=30)] = 15  # other sends wait for as long
