"""The `[reach]` table: what the built-in executor may search and read."""

from typing import Annotated

from pydantic import Field

from config.values import Command, Folders, Section, Url


class Reach(Section):
    searxng: Url | None = None
    roots: Folders = ()
    exclude: tuple[str, ...] = ()
    window_command: Command = ()
    tool_calls: Annotated[int, Field(ge=1, le=200)] = 30
    fetch_seconds: Annotated[float, Field(gt=0, le=300)] = 30
