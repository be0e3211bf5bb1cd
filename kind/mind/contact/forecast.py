"""Foresees when the gate will let a follow-up through, so that Kin promises no more than that."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from config.settings import Settings
from kind.mind import desires
from kind.mind.concerns import Concern
from kind.mind.contact import gate
from kind.mind.contact.gate import BlockReason, ContactState

# A task has no known end, but seldom holds the lock for longer than this.
_LOCK_LASTS = timedelta(days=1)


def first_chance(
    concern: Concern, concerns: Sequence[Concern], c: ContactState, settings: Settings
) -> datetime | BlockReason:
    """Returns the earliest time at which Kin may ask about a concern, or why it will not.

    It assumes that the owner stays in touch, and lifts no block that has no end of its own.
    """
    at = max(concern.due_at or c.now, c.now)
    follow_up = desires.follow_up("", concern, settings, at)
    if follow_up is None:
        return BlockReason.DESIRE_ENDED
    while True:
        then = _at(at, c, settings)
        block = next(iter(gate.blocks(then, settings)), None)
        block = block or gate.block_on(follow_up, concerns, then, settings)
        if block is None:
            return at
        # An end that a change of the clocks repeats may lie behind.
        if block.until is None or not at < block.until < follow_up.expires_at:
            return block.hold
        at = block.until


def _at(at: datetime, c: ContactState, settings: Settings) -> ContactState:
    """Returns the gate's state at a later time, without what will have passed by then."""
    same_day = gate.day_start(at, settings) == gate.day_start(c.now, settings)
    return c.replace(
        now=at,
        silent_since=c.silent_since + (at - c.now),
        signals=tuple(each for each in c.signals if at < each.until),
        sent_today=c.sent_today if same_day else 0,
        locked=c.locked and at - c.now < _LOCK_LASTS,
        listening=False,
        in_flight=False,
    )
