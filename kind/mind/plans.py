"""A plan is a few steps toward something that takes longer than one desire.

A pending step is reviewed when it falls due. One that is executed runs as a desire or a request,
and ends when that does.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from config.mistakes import Mistake
from kind.errors import Invalid
from kind.mind import concerns, desires, requests
from kind.mind.concerns import Concern
from kind.mind.desires import Desire
from kind.records import Cited, Entry, Line, Name, Record, Time

MAX_STEPS = 12
# These bound what a judge that never makes up its mind can cost.
MAX_WAITS = 5
SHORTEST_WAIT = timedelta(hours=1)

StepKind = Literal["explore", "create", "contact", "owner"]
PlanState = Literal["active", "completed", "abandoned"]
ReviewReason = Literal["due", "missed"]


class StepState(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    DONE = "done"
    ABANDONED = "abandoned"


PENDING, RUNNING, DONE, ABANDONED = StepState
LIVE = (PENDING, RUNNING)


class Plan(Entry):
    title: str
    state: PlanState = "active"
    created_at: Time


class PlanStep(Entry):
    plan_id: str
    number: int
    kind: StepKind
    content: str
    completion: str
    after: tuple[int, ...] = ()
    opens_at: Time | None = None
    closes_at: Time | None = None
    state: StepState = PENDING
    waits: int = 0
    review_at: Time | None = None  # after a review that said to wait, the time of the next
    desire_id: str | None = None
    concern_id: str | None = None


class StepDraft(Record):
    kind: StepKind = Field(description="`owner` is something that Kin asks the owner to do.")
    content: Line = Field(description="The question, the thing to make or say, or the request.")
    completion: Line = Field(description="What shows that it is done.")
    after: Annotated[tuple[int, ...], Field(max_length=MAX_STEPS)] = Field(
        (), description="The steps that must be done first, numbered from 1."
    )
    opens_at: Time | None = Field(None, description="Not before this time, with its zone.")
    closes_at: Time | None = Field(None, description="Not after this time, with its zone.")


class Outline(Record):
    title: Name = Field(pattern=r"\S")
    steps: Annotated[tuple[StepDraft, ...], Field(min_length=1, max_length=MAX_STEPS)]

    @model_validator(mode="after")
    def _check_feasible(self) -> Self:
        steps = dict(enumerate(self.steps, 1))
        for number, step in steps.items():
            if unknown := set(step.after) - set(steps):
                raise Mistake(
                    f"step {number} comes after {min(unknown)}, which is no step",
                    zh=f"第 {number} 步排在第 {min(unknown)} 步之后，但没有那一步",
                )
        try:
            order = list(TopologicalSorter({n: s.after for n, s in steps.items()}).static_order())
        except CycleError as cycle:
            circle = ", ".join(map(str, cycle.args[1]))
            raise Mistake(
                f"steps wait for each other in a circle: {circle}",
                zh=f"这些步骤在互相等待：{circle}",
            ) from None
        earliest: dict[int, datetime | None] = {}
        for number in order:
            step = steps[number]
            starts = filter(None, (step.opens_at, *(earliest[each] for each in step.after)))
            earliest[number] = start = max(starts, default=None)
            if start and step.closes_at and step.closes_at <= start:
                raise Mistake(
                    f"the window of step {number} closes before it can begin",
                    zh=f"第 {number} 步还没能开始就截止了",
                )
        return self


class PlanDraft(Outline, Cited):
    pass


class Verdict(Record):
    model_config = ConfigDict(extra="ignore")

    action: Literal["execute", "wait", "abandon"]
    reason: Line
    until: Time | None = Field(None, description="With wait: when to review it again.")
    closes_at: Time | None = Field(None, description="With wait: a new end for its window.")


class Planning(Record):
    """The last planning look, and the last of the owner's messages that one has weighed."""

    looked_at: Time | None = None
    heard_seq: int = 0


def verify_ahead(outline: Outline, now: datetime) -> None:
    for number, step in enumerate(outline.steps, 1):
        if step.closes_at and step.closes_at <= now:
            raise Invalid(
                f"the window of step {number} has already closed",
                zh=f"第 {number} 步的截止时间已经过了",
            )


def review_reason(step: PlanStep, steps: Sequence[PlanStep], now: datetime) -> ReviewReason | None:
    """Returns why a step needs a review, or None. Each review moves it so that it needs none."""
    if step.state is not PENDING or step.needs_review:
        return None
    if step.closes_at and step.closes_at <= now:
        return "missed"
    done = {each.number for each in steps if each.state is DONE}
    early = any(at and now < at for at in (step.opens_at, step.review_at))
    return "due" if done.issuperset(step.after) and not early else None


def with_an_end(step: PlanStep, open_days: float, start: datetime) -> PlanStep:
    return step.replace(closes_at=step.closes_at or start + timedelta(days=open_days))


def postponed(step: PlanStep, verdict: Verdict, now: datetime) -> PlanStep | None:
    """Returns the step postponed, or None if it can wait no more.

    With no time named, it waits for the end of its window.
    """
    closes_at = verdict.closes_at or step.closes_at
    if closes_at is None or closes_at <= now or step.waits >= MAX_WAITS:
        return None
    soonest = now + SHORTEST_WAIT
    if verdict.closes_at:
        closes_at = max(closes_at, soonest + SHORTEST_WAIT)
    review_at = max(verdict.until, soonest) if verdict.until else closes_at
    return step.replace(waits=step.waits + 1, review_at=review_at, closes_at=closes_at)


def is_stranded(step: PlanStep, steps: Sequence[PlanStep]) -> bool:
    """Whether it depends on a step that was abandoned, or has been forgotten."""
    remaining = {each.number for each in steps if each.state is not ABANDONED}
    return step.state is PENDING and not remaining.issuperset(step.after)


def lost_with(step: PlanStep, steps: Sequence[PlanStep]) -> list[PlanStep]:
    """Returns the other steps that would be stranded, directly or not, if one were abandoned."""
    rest = [each for each in steps if each.id != step.id]
    while stranded := next((each for each in rest if is_stranded(each, rest)), None):
        rest.remove(stranded)
    return [each for each in steps if each.id != step.id and each not in rest]


def after_desire(desire: Desire) -> StepState:
    return {desires.COMPLETED: DONE, desires.ABANDONED: ABANDONED}.get(desire.state, RUNNING)


def after_request(concern: Concern) -> StepState:
    if concern.state in concerns.OPEN:
        return RUNNING
    done = concern.request_status is requests.COMPLETED or concern.state is concerns.RESOLVED
    return DONE if done else ABANDONED


def outcome(steps: Sequence[PlanStep]) -> PlanState:
    states = {step.state for step in steps}
    if not states.isdisjoint(LIVE):
        return "active"
    return "completed" if states == {DONE} else "abandoned"
