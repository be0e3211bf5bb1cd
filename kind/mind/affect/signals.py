"""Signals: temporary states of the owner (busy, asleep, in danger), from their own words."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from kind.errors import Invalid
from kind.mind.sources import Role, Source
from kind.records import Cited, Entry, Time


class SignalKind(StrEnum):
    DANGER = "danger"  # signs of self-harm or danger
    SERIOUS = "serious"  # refusal, discomfort or a serious topic
    BUSY = "busy"
    ASLEEP = "asleep"


Minutes = Annotated[int, Field(ge=0, le=3 * 24 * 60, description="0 ends the signal.")]

AWAY = (SignalKind.BUSY, SignalKind.ASLEEP)
# A word or two just after "good night" is part of leaving, not a return.
_GOODBYE = timedelta(minutes=30)


class Signal(Entry):
    """The latest signal of one kind, which is its id."""

    since: Time
    until: Time

    @property
    def kind(self) -> SignalKind:
        return SignalKind(self.id)


class SignalMove(Cited):
    kind: SignalKind
    minutes: Minutes


def apply(current: Signal | None, move: SignalMove, evidence: Iterable[Source]) -> Signal:
    """Returns the new signal. It starts when the owner spoke, however late that was received."""
    since = max((source.at for source in evidence if source.role is Role.OWNER), default=None)
    if since is None:
        raise Invalid("a signal needs the owner's own words as evidence")
    until = since + timedelta(minutes=move.minutes)
    if current and since < current.since:
        raise Invalid(f"the owner has said more about being {move.kind} since")
    if current and move.kind is SignalKind.DANGER:
        until = max(until, current.until)  # no judge may cut caution short
    return Signal(id=move.kind.value, since=since, until=until)


def in_force(signals: Iterable[Signal], heard: Source | None, now: datetime) -> list[Signal]:
    def came_back(signal: Signal) -> bool:
        return signal.kind in AWAY and heard is not None and heard.at > signal.since + _GOODBYE

    return [signal for signal in signals if now < signal.until and not came_back(signal)]
