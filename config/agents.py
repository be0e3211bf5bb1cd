"""The `[agents]` table: Codex CLI and Kimi Code CLI as executors."""

from typing import Annotated

from pydantic import Field

from config.values import Section

_Path = Annotated[str, Field(pattern=r"^[^\x00]+$")]


class Agents(Section):
    codex: _Path = "codex"
    kimi: _Path = "kimi"
    kimi_home: _Path = "~/.kimi-code"
    allow_kimi: bool = False
    allow_unconfined: bool = False
