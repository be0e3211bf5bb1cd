"""The shape of a chat completion, and the tokens that it used."""

import json
import re
from dataclasses import dataclass, field
from typing import Self

from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    field_validator,
)

from kind.judge import markup
from kind.judge.faults import Fault, diagnose
from kind.judge.reasoning import without_reasoning
from kind.mind.text.words import count_tokens

_REFUSED, _SERVER_ERROR = 400, 502
_PICTURE, _PICTURE_TOKENS = re.compile("data:image/[a-z]+;base64,[A-Za-z0-9+/=]+"), 1_500


class Tokens(BaseModel):
    prompt_tokens: NonNegativeInt = 0
    prompt_cache_hit_tokens: NonNegativeInt = Field(
        default=0,
        validation_alias=AliasChoices(
            "prompt_cache_hit_tokens",
            AliasPath("prompt_tokens_details", "cached_tokens"),
            "cached_tokens",
        ),
    )
    completion_tokens: NonNegativeInt = 0

    @field_validator("*", mode="before")
    @classmethod
    def _null_is_zero(cls, value: object) -> object:
        return value or 0


@dataclass
class CallUsage:
    """One call's tokens: estimated from the request and output until the server reports them."""

    asked: object
    written: list[str] = field(default_factory=list)
    usage: Tokens | None = None
    result: str = "abandoned"

    def take(self, usage: Tokens | None) -> None:
        if usage and usage.prompt_tokens:  # some servers report zeros
            self.usage = usage

    @property
    def tokens(self) -> Tokens:
        if self.usage:
            return self.usage
        words, pictures = _PICTURE.subn("", json.dumps(self.asked, ensure_ascii=False))
        return Tokens(
            prompt_tokens=count_tokens(words) + pictures * _PICTURE_TOKENS,
            completion_tokens=count_tokens("".join(self.written)),
        )


class _Whole(BaseModel):
    """Keeps the fields that only its provider knows, so that it can be sent back whole."""

    model_config = ConfigDict(extra="allow")


class _Function(_Whole):
    name: str
    arguments: str = ""


class _Call(_Whole):
    id: str = ""
    type: str = "function"
    function: _Function


class Said(_Whole):
    content: str | None = None
    tool_calls: list[_Call] | None = None

    def with_written_calls(self) -> Self:
        """Turns calls that were written as markup into real ones. The words beside them go."""
        written = [] if self.tool_calls else markup.calls_in(without_reasoning(self.content or ""))
        calls = [
            _Call(id=f"written_{number}", function=_Function(name=name, arguments=arguments))
            for number, (name, arguments) in enumerate(written)
        ]
        return self.model_copy(update={"content": "", "tool_calls": calls}) if calls else self


class Choice(BaseModel):
    message: Said = Field(default_factory=Said)  # Gemini sends none for what it filtered
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Tokens | None = None


class _Error(BaseModel):
    code: int | str | None = None


class _Failed(BaseModel):
    error: _Error


def error_within(body: bytes) -> int | None:
    """Returns the status of an error that came inside a successful response, as OpenRouter's do."""
    try:
        code = _Failed.model_validate_json(body).error.code
    except ValidationError:
        return None
    if isinstance(code, int) and 400 <= code < 600:
        return code
    has_cause = diagnose(_REFUSED, body.decode()) is not Fault.REFUSED
    return _REFUSED if has_cause else _SERVER_ERROR
