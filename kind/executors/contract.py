"""The executor interface: the `Run` it is given, and the `Result` it returns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from kind.mind.desires import ExplorationTarget
from kind.mind.explorations import Halt as Halt
from kind.mind.explorations import RunKind
from kind.records import Line, Record


class Found(Record):
    text: Line
    sources: tuple[Line, ...] = ()


class Result(Record):
    findings: tuple[Found, ...] = ()
    open_questions: tuple[Line, ...] = ()
    unknown: tuple[Line, ...] = ()  # what could not be reached


class RunFailed(Exception):
    """A run failed. The message names the cause, and holds no secret."""


@dataclass(frozen=True)
class Run:
    id: str
    kind: RunKind
    target: ExplorationTarget
    question: str
    context: str
    workdir: Path  # its own, and empty at first; a creation leaves its files here
    # Cheap to call. Once it returns a cause, the executor returns at once with what it has.
    halt: Callable[[], Halt | None]
    # Records a URL or path that the run really opened. Any other source is unverified.
    opened: Callable[[str], None]
    # Saves the whole result so far, in case the run is cut short.
    keep: Callable[[Result], None]


class Executor(Protocol):
    def missing(self, kind: RunKind, target: ExplorationTarget) -> str | None:
        """Returns what the owner must set up first, or None. Must be quick."""

    def run(self, run: Run) -> Result: ...
