"""The base classes and field types of all of Kin's records."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)
from pydantic_core import to_json

from config.language import Language
from config.mistakes import Mistake, in_chinese, in_english
from kind.errors import Invalid

MAX_TEXT_BYTES = 256 * 1024
BLANK = "…"  # replaces forgotten text
_NOT_UNICODE = "is not valid Unicode: it may have been cut in the middle of an emoji"

_EARLIEST, _TOO_LATE = datetime(1900, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
_YEAR = re.compile(r"\d{4}-")
_SURROGATE = re.compile("[\ud800-\udfff]")


def _iso(value: object) -> object:
    # Left alone, pydantic would read a number as seconds since 1970.
    if isinstance(value, datetime) or (isinstance(value, str) and _YEAR.match(value)):
        return value
    raise Mistake(
        "write an ISO 8601 time with its zone, such as 2026-03-01T15:00:00+08:00",
        zh="时间要带时区，写法如 2026-03-01T15:00:00+08:00",
    )


def _utc(value: datetime) -> datetime:
    if not _EARLIEST <= value < _TOO_LATE:  # in UTC, as it will be stored and read again
        raise Mistake("the year must be between 1900 and 2999", zh="年份要在 1900 到 2999 之间")
    return value.astimezone(UTC)


def _as_written(value: datetime) -> datetime:
    _utc(value)
    return value


def within_limit(value: str) -> str:
    if _SURROGATE.search(value):
        raise Mistake(_NOT_UNICODE, zh="不是有效的文字，可能有一个表情被截断了")
    if len(value.encode()) > MAX_TEXT_BYTES:
        raise Mistake("longer than the limit of 256 KiB", zh="超过了 256 KiB 的上限")
    return value


def _not_blank(value: str) -> str:
    if not value.strip():
        raise Mistake("is blank", zh="不能是空的")
    return value


Time = Annotated[AwareDatetime, BeforeValidator(_iso), AfterValidator(_utc)]
# Keeps its offset, since UTC would turn a 02:30 that daylight saving skips into 03:30 for good.
WallTime = Annotated[AwareDatetime, BeforeValidator(_iso), AfterValidator(_as_written)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=256)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]
MessageText = Annotated[str, AfterValidator(within_limit), AfterValidator(_not_blank)]
Citations = Annotated[tuple[Name, ...], Field(min_length=1, max_length=100)]
Confidence = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def replace(self, **changes: Any) -> Self:
        """Returns a copy with some fields changed. It is not validated until it is saved."""
        return self.model_copy(update=changes)

    def require_valid(self) -> None:
        """Raises `Invalid` if the record could not be read back after being stored."""
        try:
            self.model_validate_json(to_json(vars(self)))
        except ValidationError as error:
            raise Invalid(
                f"{type(self).__name__}: {describe(error)}", zh=describe(error, "zh")
            ) from None

    def non_null(self, *names: str) -> dict[str, Any]:
        """Returns those of the named fields that are not None."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class Entry(Record):
    """A row of a ledger: derived from sources, and kept with every revision."""

    id: str
    revision: int = 0
    reason: str = ""
    judge: str = ""
    needs_review: bool = False
    evidence_ids: tuple[str, ...] = ()


class Cited(Record):
    """A claim, with the sources that it rests on."""

    evidence_ids: Citations
    reason: Line


class Basis(StrEnum):
    EXPLICIT = "explicit"
    INFERRED = "inferred"
    INTERNAL_THOUGHT = "internal_thought"


_CAUSES = {
    "extra_forbidden": "unknown key",
    "missing": "is required",
    "string_unicode": _NOT_UNICODE,
    "timezone_aware": "the time has no zone; end it with Z or an offset such as +08:00",
}


def describe(error: ValidationError, language: Language = "en") -> str:
    """Formats the first few errors as "location: cause", without echoing the input."""
    messages = []
    colon, semicolon = ("：", "；") if language == "zh" else (": ", "; ")
    for detail in error.errors(include_input=False)[:5]:
        location = ".".join(str(part)[:80] for part in detail["loc"] if part != "[key]")
        cause = _CAUSES.get(detail["type"], in_english(detail))
        if language == "zh":
            cause = in_chinese(detail)
        messages.append(f"{location}{colon}{cause}" if location else cause)
    return semicolon.join(messages)
