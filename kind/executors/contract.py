"""What every executor is given, and what it gives back."""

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
    """Names the cause, and holds no secret."""


@dataclass(frozen=True)
class Run:
    id: str
    kind: RunKind
    target: ExplorationTarget
    question: str
    context: str
    workdir: Path  # its own, and empty at first; a creation leaves its files here
    # Cheap to ask. Once it gives a cause, the executor returns at once with what it has.
    halt: Callable[[], Halt | None]
    # Tells of an address or path that the run has really opened. Any other source is unverified.
    opened: Callable[[str], None]
    # Keeps the whole result so far, in case the run is cut short.
    keep: Callable[[Result], None]


class Executor(Protocol):
    def missing(self, kind: RunKind, target: ExplorationTarget) -> str | None:
        """What the owner must set up before this can run, or None. It is quick."""

    def run(self, run: Run) -> Result: ...
