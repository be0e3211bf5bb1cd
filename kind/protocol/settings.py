"""Methods behind the dashboard's Settings. None returns a key, or takes a path or a variable."""

from typing import Annotated

from pydantic import Field

from config.language import Language
from kind.protocol.method import Method, Nothing, Request
from kind.records import Name, Record


class Chosen(Record):
    language: Language
    timezone: str
    daily_tokens: int
    daily_backup: bool
    backups_kept: int


class ChangeRequest(Request):
    language: Language | None = None
    timezone: Name | None = Field(None, description="Such as `Asia/Shanghai`.")
    daily_tokens: Annotated[int, Field(ge=1, le=10**12)] | None = None
    daily_backup: bool | None = None
    backups_kept: Annotated[int, Field(ge=1, le=365)] | None = None


READ = Method("settings.read", Nothing, Chosen, "The settings that the dashboard can change.")
CHANGE = Method(
    "settings.change",
    ChangeRequest,
    Chosen,
    "Writes the given settings to kin.toml, keeping its comments, and applies them.",
)


class BeginRequest(Request):
    language: Language | None = Field(None, description="The browser's, which a new home takes.")


class GuideState(Record):
    due: bool


GUIDE_BEGIN = Method(
    "guide.begin",
    BeginRequest,
    GuideState,
    "Whether to show the first visit's guide: only until it is ended, and only in a home with no "
    "message, model, channel or persona of its own.",
)
GUIDE_END = Method("guide.end", Nothing, Nothing, "The guide is not offered again.")
