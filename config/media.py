"""The `[media]` and `[transcription]` tables."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from config.embedding import OptionallyServed
from config.values import Section, Span


class Media(Section):
    quota_mb: NonNegativeInt = 2_048
    describe_pictures: bool = True
    reply_wait_seconds: Annotated[Span, Field(le=600)] = 60


class Transcription(OptionallyServed):
    """Speech goes to `base_url` if that is set, else to the `voice` extra if that is installed."""

    name: Annotated[str, Field(min_length=1)] = "small"
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] | None = None
    deadline_seconds: Annotated[Span, Field(le=600)] = 180
