"""Methods that open the dashboard and keep it current."""

from typing import Annotated

from pydantic import Field

from kind.protocol.method import Method, Nothing, Request
from kind.records import Name, Record


class Entrance(Record):
    url: str


DASHBOARD_OPEN = Method(
    "dashboard.open",
    Nothing,
    Entrance,
    "An address that lets one browser into the dashboard, within five minutes.",
)


class WaitRequest(Request):
    since: Name | None = Field(None, description="The last answer's `mark`.")
    wait_s: Annotated[float, Field(ge=0, le=60)] = 0


class Mark(Record):
    mark: str


CHANGES_WAIT = Method(
    "changes.wait",
    WaitRequest,
    Mark,
    "Waits up to `wait_s` for anything to be written. Then the mark differs from `since`.",
)
