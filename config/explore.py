"""The `[explore]` table: which executors run, and for how long."""

from typing import Annotated, Literal

from pydantic import Field

from config.values import Command, Section

ExecutorName = Literal["builtin", "codex", "kimi", "command"]


class Explore(Section):
    executors: tuple[ExecutorName, ...] = ("command", "builtin")
    command: Command = ()
    command_env: tuple[str, ...] = ()  # the daemon's variables that the command may see
    minutes: Annotated[float, Field(gt=0, le=20)] = 20
