"""`Method`, which declares a socket method, and the base class of requests."""

from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from pydantic import ConfigDict, Field

from kind.records import Record

MAX_LINE_BYTES = 8 * 1024 * 1024

Limit = Annotated[int, Field(ge=1, le=1000)]


class Request(Record):
    # A length limit also makes pydantic refuse text that is not valid Unicode.
    model_config = ConfigDict(str_max_length=MAX_LINE_BYTES)


class Nothing(Request):
    pass


Q = TypeVar("Q", bound=Record)
A = TypeVar("A", bound=Record)


@dataclass(frozen=True)
class Method(Generic[Q, A]):
    name: str
    request: type[Q]
    result: type[A]
    summary: str
    tool: str | None = None  # its name over MCP, where a model may call it
