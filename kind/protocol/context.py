"""The method that returns a model's context for one turn."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from config.mistakes import Mistake
from kind.protocol.memory import Query, Said
from kind.protocol.method import Method, Request
from kind.records import Record


def _absolute(path: str) -> str:
    if not path.startswith("/") or "\0" in path:
        raise Mistake(
            "give the folder's whole path: the daemon does not share your directory",
            zh="请给出文件夹的完整路径",
        )
    return path


Workspace = Annotated[str, Field(max_length=4096), AfterValidator(_absolute)]


class ContextRequest(Request):
    query: Query
    purpose: Literal["chat", "new_window", "proactive", "work"] = "chat"
    workspace: Workspace | None = Field(
        None, description="A folder whose memory file is given too."
    )


class Context(Record):
    text: str
    tokens: int
    source_ids: list[str]
    omitted: list[str] = Field(description="The ids of items that did not fit the budget.")
    profile: str = Field(description="Instructions and lasting facts, within `context.profile`.")
    persona: str = Field(description="Who the companion is, outside the budget.")
    lore: list[str] = Field([], description="The persona's lore that this turn calls for.")
    recent: list[Said] = Field(description="The last four exchanges, outside the budget.")
    memory_files: str = Field(description="The memory files, outside the budget.")


CONTEXT = Method(
    "context",
    ContextRequest,
    Context,
    "What a model should know for one turn: state, hints, concerns and memories, within a budget.",
    tool="read_context",
)
