"""Watches the machine's clock, and leaves nothing stuck in the future when it is set back."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from actors.runtime.world import World
from config.language import Phrase
from kind.errors import Invalid
from kind.mind import desires, reminders, setbacks
from kind.mind.history import Cause, Change
from kind.mind.reminders import Reminder, ReminderState
from kind.mind.setbacks import Setback
from store.rewind import Rewind

log = logging.getLogger(__name__)

_SET_BACK = Phrase("电脑的时钟调回去了", "The computer's clock was set back")
_ACTION = "rewind"
_CHANGES_READ = 200


def watch(world: World) -> None:
    """Runs at start-up and first in each tick, before anything goes by the time."""
    store, now = world.store, world.now()
    marks = store.singletons
    born_at, pause = marks.life.get().born_at or now, marks.pause.get()
    reading, setback = setbacks.notice(marks.clock.get(), born_at, pause.until, now)
    marks.clock.set(reading)
    if setback is None:
        return
    outcome = "later times move with it" if setback.believed else "it looks wrong: history stays"
    log.warning("the clock went back from %s to %s; %s", setback.was, now, outcome)
    cause = Cause(_ACTION, _SET_BACK.say(world.settings.language), now)
    _rewind_reminders(setback, cause, world)
    if not setback.believed:
        Rewind(store.db, setback).jobs()
        return
    if setback.is_long:
        _await_concerns_again(cause, world)
        if pause.until and pause.until > now and pause.until != setback.paused_until:
            marks.pause.set(pause.replace(until=pause.until - setback.days))
    Rewind(store.db, setback).everything()
    store.jobs.invalidate_running()  # they hold the old times, and would write them back


def _await_concerns_again(cause: Cause, world: World) -> None:
    """Takes back the falling due of what is still to come, so it is asked about in its time."""
    store = world.store
    for concern in store.concerns.fell_due_early(cause.now):
        store.concerns.save(concern.replace(fell_due=False), cause)
        for desire in store.desires.live():
            if desire.follow_up and concern.id in desire.concern_ids:
                store.desires.save(desires.step(desire, "abandon"), cause)


def _rewind_reminders(setback: Setback, cause: Cause, world: World) -> None:
    ledger, zone = world.store.reminders, world.settings.timezone
    for reminder in ledger.later_than(setback.now):
        changes = world.store.history.of_entry(ledger.name, reminder.id, _CHANGES_READ)
        if (rewound := _rewound(reminder, changes, setback, zone)) != reminder:
            ledger.save(rewound, cause)


def _rewound(
    reminder: Reminder, changes: list[Change], setback: Setback, zone: ZoneInfo
) -> Reminder:
    now, wrong_dates = setback.now, setback.believed and setback.is_long
    is_set = reminder.state is ReminderState.SET
    set_ahead = any(each.recorded_at > now and "wall_at" in each.changed for each in changes)
    if not wrong_dates and not (is_set and reminder.rule):
        return reminder
    if set_ahead and setback.is_long and not (is_set and setback.believed):
        return reminder
    if reminder.rule is None:
        if set_ahead:
            start = reminder.start - setback.days
            return reminder.replace(wall_at=start.isoformat(), due_at=start.replace(tzinfo=zone))
        return reminder.replace(state=ReminderState.SET)  # if it fired, that was too early
    again = reminders.in_zone(reminder, zone, now).replace(state=ReminderState.SET)
    if set_ahead and wrong_dates:
        again = _begun_today(again, zone, now)
    due_at = _next_round(again, _resumed_at(changes, setback), zone, now)
    return again.replace(due_at=due_at) if due_at else reminder


def _resumed_at(changes: list[Change], setback: Setback) -> set[datetime]:
    """Returns the rounds that followed one which is spent: it was skipped, or came lately."""
    return {
        datetime.fromisoformat(str(each.changed["due_at"]))
        for each in changes
        if "due_at" in each.changed
        and (each.action == "skip" if setback.is_long else each.action != _ACTION)
    }


def _next_round(
    reminder: Reminder, resumed_at: set[datetime], zone: ZoneInfo, now: datetime
) -> datetime | None:
    """Returns the first round after now that is not spent, unless it is later than the due one."""
    this = reminders.passed(reminder.replace(due_at=now), zone, now)
    while this.state is ReminderState.SET and this.due_at <= reminder.due_at:
        following = reminders.passed(this, zone, now)
        if following.state is not ReminderState.SET or following.due_at not in resumed_at:
            return this.due_at
        this = following
    return None


def _begun_today(reminder: Reminder, zone: ZoneInfo, now: datetime) -> Reminder:
    """Starts a repeat on the first day that keeps its rule, which may go by the start's weekday."""
    start, today = reminder.start, now.astimezone(zone).date()
    for days in range((start.date() - today).days, 0, -1):
        begun = reminder.replace(wall_at=(start - timedelta(days=days)).isoformat())
        with suppress(Invalid):
            if begun.rule == reminder.rule:
                return begun
    return reminder
