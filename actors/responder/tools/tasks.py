"""Reply tools for tasks and reminders. Each change cites the owner's message."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, JsonValue, model_validator

from actors.runtime.tool import Tool, author
from actors.runtime.world import World
from actors.services.runs import eligibility
from actors.services.tasks import reminders, tasks
from kind.errors import Invalid
from kind.mind.reminders import Reminder, Repeat, duplicate, from_earlier_attempt, timing
from kind.mind.sources import Source
from kind.records import Line, Name

_LISTED = 50
_MINUTES_IN_A_YEAR = 366 * 24 * 60
_TAKEN = "The result is sent by itself in a few minutes. Say so briefly, and do not write it here."
_ALREADY = "This reminder was set already, so no second one was added."


class Asked(BaseModel):
    # Where several messages are answered at once, this picks the one to cite.
    quote: str = Field("", description="A few of the owner's words that ask for it, verbatim.")


class Take(Asked):
    title: Line = Field(description="The request, clear without the chat.")
    # Required, or a lookup could be taken for a file to write, and its answer invented.
    kind: Literal["research", "computer", "list", "table", "writing", "code"]


class Revise(Asked):
    task_id: Name
    title: Line = Field(description="The whole request, as it now stands.")


class Remind(Asked):
    text: Line = Field(description="What to remind them of, in their language. Sent as written.")
    at: Annotated[str, Field(pattern=r"^2\d{3}-\d\d-\d\d[T ]\d\d:\d\d")] | None = Field(
        None,
        description="By the owner's clock, such as 2026-03-03T08:00. The first, if it repeats.",
    )
    in_minutes: Annotated[float, Field(gt=0, le=_MINUTES_IN_A_YEAR)] | None = Field(
        None, description="In place of `at`: how long after their message."
    )
    repeat: Repeat | None = None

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


class Cancel(Asked):
    id: Name
    next_only: bool = Field(False, description="Skips one time of a reminder that repeats.")


class Nothing(BaseModel):
    pass


def take_task(arguments: Take, source: Source, world: World) -> JsonValue:
    if cause := eligibility.obstacle(arguments.kind, world):
        raise Invalid(f"not started, so promise nothing and tell the owner why: {cause}")
    with world.store.write():
        task = tasks.propose(arguments.title, arguments.kind, source, world)
    return {"task_id": task.id, "title": task.title, "note": _TAKEN}


def revise_task(arguments: Revise, source: Source, world: World) -> JsonValue:
    with world.store.write():
        task = world.store.tasks.get(arguments.task_id)
        if not tasks.has_step(task, source.id, world):
            task = tasks.revise(task, source.id, arguments.title, [source], world)
    return {"task_id": task.id, "title": task.title, "version": task.version}


def set_reminder(arguments: Remind, source: Source, world: World) -> JsonValue:
    at, ledger = arguments.moment(source.at), world.store.reminders
    with world.store.write():
        reminder = reminders.draft(None, arguments.text, at, arguments.repeat, world)
        if earlier := duplicate(reminder, ledger.ahead()) or from_earlier_attempt(
            reminder, source.id, ledger.citing(source.id)
        ):
            return _reminder_view(earlier, world) | {"note": _ALREADY}
        # Checked against the message's time: one that fell due during an outage fires late.
        reminders.verify_ahead(reminder, source.at, world)
        return _reminder_view(reminders.add(reminder, [source], author(world), world), world)


def cancel_reminder(arguments: Cancel, source: Source, world: World) -> JsonValue:
    with world.store.write():
        reminder = world.store.reminders.get(arguments.id)
        after = reminders.cancel(reminder, source, author(world), world, once=arguments.next_only)
        return _reminder_view(after, world)


def list_work(_: Nothing, source: Source, world: World) -> JsonValue:
    store = world.store
    with world.store.read():
        ahead = [each for each in store.reminders.ahead() if not each.needs_review]
        return {
            "tasks": [{"task_id": task.id, "title": task.title} for task in store.tasks.open()],
            "reminders": [_reminder_view(each, world) for each in ahead[:_LISTED]],
        }


def _reminder_view(reminder: Reminder, world: World) -> dict[str, JsonValue]:
    zone = world.settings.timezone
    view: dict[str, JsonValue] = {
        "id": reminder.id,
        "text": reminder.text,
        "state": reminder.state.value,
        "when": timing(reminder, zone, world.settings.language, world.now()),
        "next": reminder.due_at.astimezone(zone).isoformat(timespec="minutes"),
    }
    warning = reminders.warning(reminder, world)
    return view | {"tell_the_owner": warning} if warning else view


TOOLS = (
    Tool(
        "take_task",
        "Starts work that the owner asks for: `research` searches the web, `computer` reads their "
        "files, other kinds make a file. Not for what you can answer here.",
        Take,
        take_task,
    ),
    Tool("revise_task", "Records a change to what an open task asks for.", Revise, revise_task),
    Tool(
        "set_reminder",
        "Sets a reminder that the owner asks for in this message. If the time is unclear, ask "
        "first. Then tell them the time that was set. Things due together share one reminder.",
        Remind,
        set_reminder,
    ),
    Tool(
        "cancel_reminder",
        "Cancels a reminder, by its id from `reminders` or list_work. To move one, cancel it and "
        "set another.",
        Cancel,
        cancel_reminder,
    ),
    Tool("list_work", "The open tasks, and the reminders that are set.", Nothing, list_work),
)
