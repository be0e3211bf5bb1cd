"""The request, response and error types of OpenAI's chat API."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator
from starlette.responses import JSONResponse

from kind.judge.completions import Tokens
from kind.mind.sources import STORY
from kind.mind.text.transcript import Line, without_notice

MIND, PLAIN = "kin", "kin-plain"
MAX_MESSAGES = 10_000

_FORWARDED = {
    "stream",
    "temperature",
    "top_p",
    "frequency_penalty",
    "presence_penalty",
    "stop",
    "response_format",
}


class _Schema(BaseModel):
    # Unknown fields are ignored, since clients send many that do not apply here.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        """Clients write null for whatever they leave unset."""
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


class Attachment(_Schema):
    model_config = ConfigDict(extra="allow")


class Part(_Schema):
    """Kin reads only its text. The rest is for the model, whatever its type."""

    model_config = ConfigDict(extra="allow")

    type: str
    text: str | None = None
    image_url: Attachment | str | None = None
    input_audio: Attachment | None = None
    file: Attachment | None = None


class ChatMessage(_Schema):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] | None = None

    @property
    def texts(self) -> list[str]:
        if isinstance(self.content, list):
            return [part.text for part in self.content if part.text]
        return [self.content] if self.content else []

    @property
    def line(self) -> Line | None:
        """The message as text. Only a user's first part was typed; the rest are attachments."""
        if self.role == "user":
            return Line("user", "".join(self.texts[:1]))
        if self.role in ("tool", "function") or not self.texts:
            return None
        text = "\n".join(self.texts)
        if self.role == "assistant":
            return Line("assistant", without_notice(text))
        return Line("system", text)


class StreamOptions(_Schema):
    include_usage: bool = False


class ChatRequest(_Schema):
    model: str = MIND
    messages: Annotated[list[ChatMessage], Field(min_length=1, max_length=MAX_MESSAGES)]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None
    temperature: float | None = None
    top_p: float | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    stop: str | list[str] | None = None
    max_tokens: NonNegativeInt | None = None
    max_completion_tokens: NonNegativeInt | None = None
    response_format: dict[str, Any] | None = None

    @property
    def lines(self) -> list[Line]:
        return [line for message in self.messages if (line := message.line)]

    def asks_for(self, model: str) -> bool:
        """The name may be typed by hand, and a slip would have fiction remembered as life."""
        return self.model.strip().casefold() == model

    @property
    def is_story(self) -> bool:
        return self.asks_for(STORY)

    @property
    def wants_no_mind(self) -> bool:
        """Whether to skip the mind: the plain model was chosen, or a program wants JSON."""
        return self.asks_for(PLAIN) or (self.response_format or {}).get("type", "text") != "text"

    @property
    def options(self) -> dict[str, object]:
        limit = self.max_completion_tokens or self.max_tokens  # 0 means no limit
        passed = self.model_dump(include=_FORWARDED, exclude_none=True)
        return passed | ({"max_tokens": limit} if limit else {})


@dataclass(frozen=True)
class Done:
    finish_reason: str
    tokens: Tokens

    @property
    def usage(self) -> dict[str, int]:
        counts = self.tokens.model_dump(include={"prompt_tokens", "completion_tokens"})
        return counts | {"total_tokens": sum(counts.values())}


@dataclass(frozen=True)
class Failure:
    status: int
    code: str
    message: str
    retry: bool = False

    @property
    def body(self) -> dict[str, object]:
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        return {"error": {"message": self.message, "type": kind, "param": None, "code": self.code}}

    def response(self) -> JSONResponse:
        # By default OpenAI's libraries try every 5xx three times, and each try may be billed.
        headers = {"X-Should-Retry": str(self.retry).lower()}
        if self.status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        return JSONResponse(self.body, self.status, headers)
