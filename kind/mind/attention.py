"""Tracks what Kin has already noticed, so that each change triggers only one appraisal."""

from collections.abc import Set
from datetime import datetime, timedelta

from config.dimensions import DRIVES, Dimension
from config.settings import Settings
from kind.mind import proposal
from kind.mind.affect import scores
from kind.mind.contact import gate, habits
from kind.mind.proposal import Trigger
from kind.mind.state import Mind
from kind.records import Record, Time


class Attention(Record):
    high_drives: frozenset[Dimension] | None = None  # None until the first tick
    sayable_ids: frozenset[str] = frozenset()
    runnable_ids: frozenset[str] = frozenset()  # the desires that an executor could take up
    next_look_at: Time | None = None


def high_drives(mind: Mind, settings: Settings) -> frozenset[Dimension]:
    threshold = settings.appraisal.threshold
    return frozenset(each for each in DRIVES if scores.reaches(mind.score(each), threshold))


def notice(seen: Attention, mind: Mind, settings: Settings) -> tuple[Attention, Trigger | None]:
    """Returns the updated attention, and the trigger for an appraisal if something is new."""
    c = mind.contact
    high = high_drives(mind, settings)
    sayable = frozenset(desire.id for desire in mind.sayable(settings))
    noticed = seen.replace(high_drives=high, sayable_ids=sayable)
    if gate.resting(c, settings):
        return noticed, None
    look_due = seen.next_look_at is not None and seen.next_look_at <= c.now
    if seen.high_drives is not None and high - seen.high_drives:
        trigger = Trigger.DRIVE_CROSSED
    elif sayable - seen.sayable_ids:
        trigger = Trigger.FREE_TO_WRITE
    elif look_due and not is_pointless(Trigger.QUIET_LOOK, seen, mind, settings):
        trigger = Trigger.QUIET_LOOK
    else:
        return noticed, None
    # The appraisal sets the next look. This is the fallback, in case it fails.
    again = proposal.next_look(None, settings, c.now) if sayable else None
    return noticed.replace(next_look_at=again), trigger


def is_pointless(trigger: Trigger, seen: Attention, mind: Mind, settings: Settings) -> bool:
    """Whether a look could lead neither to a message nor to a run."""
    c = mind.contact
    if trigger is Trigger.QUIET_LOOK and gate.quiet_until(
        c.now, habits.apply_to(settings, c.habits)
    ):
        return True
    if trigger is Trigger.MESSAGE_SENT or seen.runnable_ids or mind.sayable(settings):
        return False
    return c.locked or bool(gate.blocks(c, settings))


def next_part_of_day(now: datetime, settings: Settings) -> datetime:
    """Returns the next noon, six o'clock or midnight, when a judge may see things differently."""
    midnight = gate.day_start(now, settings)
    starts = (midnight + timedelta(hours=hours) for hours in (6, 12, 18, 24))
    return next(start for start in starts if start > now)


def after_failed_attempt(seen: Attention, mind: Mind, settings: Settings) -> Attention:
    """After a failed message, makes the other desires wait for the earliest quiet look.

    The gate's reopening must not trigger an appraisal. Otherwise a judge that always has a new
    idea and a draft that always fails would loop forever.
    """
    sayable = frozenset(desire.id for desire in mind.sayable(settings))
    if not sayable:
        return seen
    soonest = proposal.next_look(0, settings, mind.contact.now)
    return seen.replace(sayable_ids=sayable, next_look_at=soonest)


def after_appraisal(
    seen: Attention, mind: Mind, moved: Set[Dimension], weighed_ids: Set[str], settings: Settings
) -> Attention:
    """Marks the drives that the judge raised and the desires that it weighed as noticed."""
    high = high_drives(mind, settings)
    known = high if seen.high_drives is None else (seen.high_drives - moved) | (high & moved)
    sayable = frozenset(desire.id for desire in mind.sayable(settings))
    return seen.replace(high_drives=known, sayable_ids=sayable & weighed_ids)
