"""The `[embedding]` table. Vectors come from `base_url` if set, else from the `embed` extra."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from config.mistakes import Mistake
from config.values import KeyName, Section, Span, Url

LOCAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class OptionallyServed(Section):
    """A model that runs at `base_url` if that is set, and else on this computer."""

    base_url: Url | None = None
    api_key_env: KeyName | None = None

    @model_validator(mode="after")
    def _check_endpoint(self) -> Self:
        if self.base_url and "name" not in self.model_fields_set:
            raise Mistake(
                "a base_url needs the model's name", zh="写了 base_url，还要用 name 写上模型的名字"
            )
        if self.api_key_env and not self.base_url:
            raise Mistake(
                "an api_key_env needs the base_url that the key is for",
                zh="写了 api_key_env，还要用 base_url 写上这个密钥用在哪个地址",
            )
        return self


class Embedding(OptionallyServed):
    name: Annotated[str, Field(min_length=1)] = LOCAL_MODEL
    deadline_seconds: Annotated[Span, Field(le=60)] = 1
