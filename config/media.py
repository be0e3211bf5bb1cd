"""The `[media]` and `[transcription]` tables."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, model_validator

from config.values import KeyName, Section, Span, Url


class Media(Section):
    quota_mb: NonNegativeInt = 2_048
    describe_pictures: bool = True
    reply_wait_seconds: Annotated[Span, Field(le=600)] = 60


class Transcription(Section):
    """Speech goes to `base_url` if that is set, else to the `voice` extra if that is installed."""

    base_url: Url | None = None
    name: Annotated[str, Field(min_length=1)] = "small"
    api_key_env: KeyName | None = None
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] | None = None
    deadline_seconds: Annotated[Span, Field(le=600)] = 180

    @model_validator(mode="after")
    def _check_endpoint(self) -> Self:
        if self.base_url and "name" not in self.model_fields_set:
            raise ValueError("a base_url needs the model's name")
        if self.api_key_env and not self.base_url:
            raise ValueError("an api_key_env needs the base_url that the key is for")
        return self
