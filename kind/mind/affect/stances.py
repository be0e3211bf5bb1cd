"""Stances: Kin's temporary statements of how it means to behave and what it has chosen.

Code never decides whether such a statement is true, only on whether it may still be shown.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from config.dimensions import Dimension
from config.settings import Settings
from kind.errors import Invalid
from kind.mind import concerns, desires, plans
from kind.mind.affect import expression
from kind.mind.affect.signals import Signal, SignalKind
from kind.mind.tasks import TaskState
from kind.mind.text.words import fold
from kind.records import Cited, Entry, Name, Record, Time

StanceKind = Literal["intent", "choice"]
# Short, since it is included in every context.
Statement = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120)]

# The ledgers that a choice may cite, each with the test that an entry is still current.
GROUNDS: dict[str, Callable[[Any, datetime], bool]] = {
    "concern": lambda concern, _: concern.state in concerns.OPEN,
    "desire": lambda desire, now: desire.state in desires.LIVE and now < desire.expires_at,
    "plan": lambda plan, _: plan.state == "active",
    "plan_step": lambda step, _: step.state in plans.LIVE,
    "task": lambda task, _: task.state is TaskState.OPEN,
    "fact": lambda fact, _: fact.state == "current",
    "finding": lambda *_: True,
    "understanding": lambda *_: True,
}

# For a statement that leaves flirtation out of its dimensions and asks for it in words.
_FLIRTING = re.compile("flirt|seduc|调情|調情|暧昧|曖昧|色色|挑逗|撩")


class Ground(Record):
    kind: str = Field(description="Its ledger.")
    id: str


class Stance(Entry):
    """The latest statement of one kind, which is its id. It is Kin's own word, and no evidence."""

    text: str
    at: Time
    expires_at: Time
    dimensions: tuple[Dimension, ...] = ()
    rests_on: tuple[Ground, ...] = ()


class IntentMove(Cited):
    text: Statement | None = Field(None, description="How Kin wants to be in the next turns.")
    dimensions: Annotated[tuple[Dimension, ...], Field(max_length=5)] = Field(
        (), description="Those that it would let show."
    )
    minutes: Annotated[int, Field(ge=0, le=12 * 60, description="0 withdraws it.")] = 120


class ChoiceMove(Cited):
    text: Statement | None = Field(None, description="What Kin has chosen to do, or to leave.")
    rests_on: Annotated[tuple[Name, ...], Field(max_length=8)] = Field(
        (),
        description="Ids of concerns, desires, traits, plans and their steps, tasks, facts, "
        "findings, understandings or sources.",
    )
    minutes: Annotated[int, Field(ge=0, le=7 * 24 * 60, description="0 withdraws it.")] = 24 * 60


def state(move: IntentMove | ChoiceMove, grounds: Sequence[Ground], now: datetime) -> Stance:
    if move.text is None:
        raise Invalid("text is required, unless minutes is 0")
    return Stance(
        id=kind_of(move),
        text=move.text,
        at=now,
        expires_at=now + timedelta(minutes=move.minutes),
        dimensions=tuple(dict.fromkeys(move.dimensions)) if isinstance(move, IntentMove) else (),
        rests_on=tuple(grounds),
    )


def kind_of(move: IntentMove | ChoiceMove) -> StanceKind:
    return "intent" if isinstance(move, IntentMove) else "choice"


def is_current(kind: str, entry: Entry | None, traits: Collection[str], now: datetime) -> bool:
    """Whether an entry that a stance cites is current. `traits` are the established ids."""
    if entry is None or entry.needs_review:
        return False
    return entry.id in traits if kind == "trait" else GROUNDS[kind](entry, now)


def suppression_reason(stance: Stance, signals: Iterable[Signal], settings: Settings) -> str | None:
    """Returns the reason that a stance may not be expressed now, or None."""
    signals = list(signals)
    if any(signal.kind is SignalKind.DANGER for signal in signals):
        return "the owner may be in danger"
    asked = set(stance.dimensions)
    if _FLIRTING.search(fold(stance.text)):
        asked.add(Dimension.FLIRTATION)
    if barred := asked & expression.suspended(signals, settings):
        return f"{', '.join(sorted(barred))} may not be expressed now"
    # Free text cannot be checked against a signal, so an intent older than one is hidden.
    later = [signal for signal in signals if 0 < stance.revision < signal.revision]
    if later and stance.id == "intent":
        return f"the owner has since been {later[0].kind}"
    return None
