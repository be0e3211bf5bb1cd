"""Reply tools for reminders. Each change names the owner's message."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator
from pydantic.json_schema import SkipJsonSchema

from actors.responder.tools.arguments import Asked
from actors.runtime.tool import Tool, author
from actors.runtime.world import World
from actors.services.tasks import reminders
from kind.mind.recurrence.calendars import Calendar
from kind.mind.reminders import (
    Reminder,
    ReminderState,
    Repeat,
    duplicate,
    from_earlier_attempt,
    timing,
)
from kind.mind.sources import Source
from kind.records import Line, Name

_MINUTES_IN_A_YEAR = 366 * 24 * 60
_ALREADY = "This reminder was set already, so no second one was added."


class Timed(Asked):
    at: Annotated[str, Field(pattern=r"^2\d{3}-\d\d-\d\d[T ]\d\d:\d\d")] | None = Field(
        None,
        description="By the owner's clock, such as 2026-03-03T08:00. The first, if it repeats.",
    )
    in_minutes: Annotated[float, Field(gt=0, le=_MINUTES_IN_A_YEAR)] | None = Field(
        None, description="In place of `at`: how long after their message."
    )

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        if (self.at is None) == (self.in_minutes is None):
            raise ValueError("give either at or in_minutes")
        if self.at:
            datetime.fromisoformat(self.at)  # the pattern lets 30 February through
        return self

    def moment(self, asked_at: datetime) -> datetime:
        if self.at:
            return datetime.fromisoformat(self.at)
        return asked_at + timedelta(minutes=self.in_minutes or 0)


class Remind(Timed):
    text: Line = Field(description="In their language. Sent as written.")
    rrule: str | None = Field(None, description="RFC 5545, if it repeats.")
    calendar: Literal["lunar", "workdays"] | SkipJsonSchema[Literal["gregorian"]] | None = Field(
        None, description="For rrule: 农历 dates, or China's 工作日."
    )
    routine: bool = Field(False, description="A greeting or the like, which you reword each time.")
    repeat: SkipJsonSchema[Repeat | None] = None  # `rrule` says as much, so it is not offered


class Move(Timed):
    id: Name
    next_only: bool = Field(False, description="Moves one time of a reminder that repeats.")


class Snooze(Timed):
    id: Name | None = Field(None, description="Leave it out for the one that has just gone off.")


class Cancel(Asked):
    id: Name
    next_only: bool = Field(False, description="Skips one time of a reminder that repeats.")


def set_reminder(arguments: Remind, source: Source, world: World) -> JsonValue:
    at, ledger = arguments.moment(source.at), world.store.reminders
    with world.store.write():
        reminder = reminders.draft(
            None,
            arguments.text,
            at,
            arguments.repeat,
            world,
            rrule=arguments.rrule,
            calendar=Calendar(arguments.calendar or Calendar.GREGORIAN),
            routine=arguments.routine,
        )
        if earlier := duplicate(reminder, ledger.ahead()) or from_earlier_attempt(
            reminder, source.id, ledger.citing(source.id)
        ):
            return view(earlier, world) | {"note": _ALREADY}
        # Checked against the message's time: one that fell due during an outage fires late.
        reminders.verify_ahead(reminder, source.at, world)
        return view(reminders.add(reminder, [source], author(world), world), world)


def cancel_reminder(arguments: Cancel, source: Source, world: World) -> JsonValue:
    with world.store.write():
        reminder = world.store.reminders.get(arguments.id)
        after = reminders.cancel(reminder, source, author(world), world, once=arguments.next_only)
        return view(after, world)


def move_reminder(arguments: Move, source: Source, world: World) -> JsonValue:
    at, once = arguments.moment(source.at), arguments.next_only
    with world.store.write():
        reminder = world.store.reminders.get(arguments.id)
        return view(reminders.move(reminder, at, source, author(world), world, once=once), world)


def snooze_reminder(arguments: Snooze, source: Source, world: World) -> JsonValue:
    with world.store.write():
        reminder, until = reminders.to_snooze(arguments.id, world), arguments.moment(source.at)
        return view(reminders.snooze(reminder, until, source, author(world), world), world)


def view(reminder: Reminder, world: World) -> dict[str, JsonValue]:
    zone = world.settings.timezone
    shown: dict[str, JsonValue] = {
        "id": reminder.id,
        "text": reminder.text,
        "state": reminder.state.value,
        "when": timing(reminder, zone, world.settings.language, world.now()),
    }
    if reminder.state is ReminderState.SET:
        shown["next"] = reminder.due_at.astimezone(zone).isoformat(timespec="minutes")
    warning = reminders.warning(reminder, world)
    return shown | {"tell_the_owner": warning} if warning else shown


TOOLS = (
    Tool(
        "set_reminder",
        "Sets a reminder that the owner asks for in this message. If the time is unclear, ask "
        "first. Then tell them the time that was set. Things due together share one reminder.",
        Remind,
        set_reminder,
    ),
    Tool(
        "cancel_reminder",
        "Cancels a reminder, by its id from `reminders` or list_work.",
        Cancel,
        cancel_reminder,
    ),
    Tool(
        "move_reminder",
        "Moves a reminder, by its id from `reminders` or list_work. A repeat starts afresh at that "
        "time: to keep its days, give one of them. To change how it repeats, cancel it and set "
        "another.",
        Move,
        move_reminder,
    ),
    Tool(
        "snooze_reminder",
        "Has a reminder that has gone off go off again. Its repeats stay as they are.",
        Snooze,
        snooze_reminder,
    ),
)
