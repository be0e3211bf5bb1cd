"""An exploration is one run of an executor, for one question.

running ─► finished   it answered
        ─► partial    it was halted, and keeps what it had
        ─► failed     the executor gave no usable answer
        ─► crashed    the daemon died during it
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from kind.mind.sources import Role, Source
from kind.records import Entry, Time

RunKind = Literal["explore", "create"]
RunState = Literal["running", "finished", "partial", "failed", "crashed"]
Halt = Literal["deadline", "preempted", "cancelled", "stopping"]
# What a run's end means for the desire or task that asked for it.
NextStep = Literal["done", "resume", "retry", "give_up"]

MAX_FAULTS = 3
WEEK = timedelta(days=7)
DESIRE_RETRY = timedelta(hours=1)
TASK_RETRY = timedelta(minutes=2)
FINDING = "finding:"  # begins the message id of a finding's source


class Exploration(Entry):
    kind: RunKind
    question: str
    state: RunState
    desire_id: str | None
    task_id: str | None
    started_at: Time
    task_version: int | None = None
    executor: str = ""
    ended_at: Time | None = None
    halt: Halt | None = None  # on a running one, the owner has asked that it stop
    fault: bool = False  # it counts toward MAX_FAULTS
    error: str | None = None
    open_questions: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # what could not be reached


class Finding(Entry):
    exploration_id: str
    source_id: str  # the document source that holds its text, to be cited and recalled
    text: str
    version: int = 1
    sources: tuple[str, ...] = ()
    unverified: tuple[str, ...] = ()  # those of its sources that Kin never saw opened


def is_finding(source: Source) -> bool:
    return source.role is Role.DOCUMENT and source.message_id.startswith(FINDING)


def next_step(run: Exploration, earlier: Sequence[Exploration]) -> NextStep:
    """Decides what follows a run, given `earlier` runs for its desire or task version."""
    if run.halt == "cancelled":
        return "give_up"
    if run.fault:
        return "give_up" if sum(each.fault for each in earlier) + 1 >= MAX_FAULTS else "retry"
    # Whatever a run has at its deadline counts as its answer.
    return "done" if run.state == "finished" or run.halt == "deadline" else "resume"


def task_is_due(runs: Sequence[Exploration], now: datetime) -> bool:
    """Whether a task needs a run. `runs` are those for its current version, oldest first."""
    if not runs:
        return True
    last = runs[-1]
    if last.ended_at is None:
        return False
    step = next_step(last, runs[:-1])
    return step == "resume" or (step == "retry" and last.ended_at + TASK_RETRY <= now)
