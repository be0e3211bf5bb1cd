"""Methods for explorations and creations."""

from pydantic import Field

from kind.mind.explorations import Exploration, Finding
from kind.protocol.method import Limit, Method, Request
from kind.records import Name, Record


class ShownFinding(Finding):
    shared: bool


class Stake(Record):
    title: str = Field(description="The plan's.")
    step: int = Field(description="The number of the step that the run is for.")
    later_steps: list[int] = Field(description="Those that depend on it, and would go with it.")
    ends_plan: bool = Field(description="Whether no other step would be left to do.")


class ShownExploration(Exploration):
    findings: list[ShownFinding]
    decision: str | None = Field(description="share, defer or keep, once it is decided.")
    workdir: str
    error_text: str | None = Field(description="`error`, in plain words of the home's language.")
    stake: Stake | None = Field(description="What a plan would lose if this run were stopped.")


class ExplorationsRequest(Request):
    limit: Limit = 100


class ExplorationList(Record):
    explorations: list[ShownExploration]


EXPLORATION_LIST = Method(
    "exploration.list",
    ExplorationsRequest,
    ExplorationList,
    "The latest runs, oldest first, with their findings and whether each has been told. "
    "A finding is an executor's claim, never the owner's word.",
    tool="list_explorations",
)


class ExplorationRequest(Request):
    id: Name


EXPLORATION_READ = Method(
    "exploration.read",
    ExplorationRequest,
    ShownExploration,
    "One run, with its findings, their sources, and what it left open or could not reach.",
    tool="read_exploration",
)

EXPLORATION_STOP = Method(
    "exploration.stop",
    ExplorationRequest,
    ShownExploration,
    "Asks a run to stop. It keeps what it has, and its desire, plan step or task is given up.",
    tool="stop_exploration",
)

EXPLORATION_POSTPONE = Method(
    "exploration.postpone",
    ExplorationRequest,
    ShownExploration,
    "Asks a run to stop, and has its desire wait a day, so that its plan goes on. Not for a task.",
)
