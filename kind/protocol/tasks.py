"""Methods for tasks and reminders."""

from typing import Annotated, Literal

from pydantic import Field

from kind.mind.recurrence.calendars import Calendar
from kind.mind.reminders import Reminder, Repeat
from kind.mind.tasks import Status, Step, Task, TaskState
from kind.protocol.method import Limit, Method, Request
from kind.records import Line, MessageText, Name, Record, WallTime

Evidence = Annotated[
    tuple[Name, ...],
    Field(max_length=100, description="Source ids. With none, the request becomes a source."),
]
Version = Annotated[int, Field(ge=1)]


class OpenRequest(Request):
    id: Name
    title: Line
    kind: Name | None = Field(None, description="A word for the sort of work, such as code.")
    evidence_ids: Evidence = ()


TASK_OPEN = Method(
    "task.open",
    OpenRequest,
    Task,
    "Opens a task, which holds the work lock: Kin starts no idle chat while it is under way.",
)

TASK_TAKE = Method(
    "task.take",
    OpenRequest,
    Task,
    "Opens a task for work that the owner assigned, on a model's own word. Not for small talk.",
    tool="open_task",
)


class CloseRequest(Request):
    id: Name
    outcome: Literal["completed", "failed", "dismissed"] = Field(
        description="`dismissed` calls it off, and counts as neither."
    )
    version: Version | None = Field(None, description="A conflict if the task has moved on.")


TASK_CLOSE = Method(
    "task.close", CloseRequest, Task, "Ends a task, and its lock. The first outcome stands."
)


class StepRequest(Request):
    id: Name = Field(description="Of this report, and unique within its task.")
    task_id: Name


class ReportRequest(StepRequest):
    kind: Literal["attempt", "tool_result", "delivery"]
    status: Status
    text: MessageText = Field(description="What was tried, returned or delivered.")
    name: Name | None = Field(
        None,
        description="The tool or file. A running step ends with the next of its kind and name.",
    )
    version: Version | None = Field(None, description="The one worked on; by default the current.")


TASK_REPORT = Method(
    "task.report",
    ReportRequest,
    Task,
    "Adds an attempt, a tool result or a delivery that the host has verified, as a receipt.",
)


class ReviseRequest(StepRequest):
    title: Line
    evidence_ids: Evidence = ()


TASK_REVISE = Method(
    "task.revise",
    ReviseRequest,
    Task,
    "Begins a new version of an open task. Earlier receipts can no longer complete it.",
)


class NoteRequest(StepRequest):
    text: MessageText


TASK_NOTE = Method(
    "task.note",
    NoteRequest,
    Task,
    "Adds your own account of progress to a task. It is no receipt, and confirms no delivery.",
    tool="annotate_task",
)


class TasksRequest(Request):
    state: TaskState | None = None
    unfinished: bool = Field(False, description="In place of `state`: open and proposed ones.")
    limit: Limit = 50


class TaskList(Record):
    lock_held: bool
    tasks: list[Task]


TASK_LIST = Method(
    "task.list",
    TasksRequest,
    TaskList,
    "The latest tasks, oldest first, and whether the work lock is held.",
    tool="list_tasks",
)


class ReadRequest(Request):
    id: Name
    limit: Limit = 50


class ShownStep(Step):
    text: str = Field(description="Its first 2,000 characters. The whole is in its source.")


class TaskRecord(Task):
    steps: list[ShownStep]


TASK_READ = Method(
    "task.read",
    ReadRequest,
    TaskRecord,
    "A task with its latest steps, failed ones included.",
    tool="read_task",
)


class SetRequest(Request):
    id: Name
    text: Line = Field(description="What to remind the owner of. It is sent as written.")
    at: WallTime = Field(description="The time, or the first of the times.")
    repeat: Repeat | None = Field(None, description="Short for the commonest rules.")
    rrule: str | None = Field(
        None,
        description="An RFC 5545 rule that starts at `at`, in the owner's zone, such as "
        "FREQ=WEEKLY;BYDAY=MO,WE,FR.",
    )
    calendar: Calendar = Field(
        Calendar.GREGORIAN,
        description="With lunar, the rule's months and days are the Chinese calendar's. With "
        "workdays, it fires only on mainland China's working days.",
    )
    routine: bool = Field(
        False, description="Kin words it afresh each time, and sends `text` if no model answers."
    )
    evidence_ids: Evidence = ()


class ShownReminder(Reminder):
    timing: str = Field(description="When it fires, in the owner's words and zone.")
    warning: str | None = Field(
        description="Given if no channel may reach the owner by then, or its days are a guess."
    )


REMINDER_SET = Method(
    "reminder.set",
    SetRequest,
    ShownReminder,
    "Sets a reminder that the owner asked for. It fires even in quiet hours or a pause.",
    tool="set_reminder",
)


class CancelRequest(Request):
    id: Name


REMINDER_CANCEL = Method(
    "reminder.cancel",
    CancelRequest,
    ShownReminder,
    "Cancels a reminder, with all its repeats.",
    tool="cancel_reminder",
)


class MoveRequest(Request):
    id: Name
    at: WallTime = Field(description="The new time. A repeat starts afresh from it.")
    next_only: bool = Field(False, description="Moves one time of a repeat, as a new reminder.")


REMINDER_MOVE = Method(
    "reminder.move",
    MoveRequest,
    ShownReminder,
    "Moves a reminder to another time.",
    tool="move_reminder",
)


class SnoozeRequest(Request):
    id: Name | None = Field(None, description="By default, the one that has just gone off.")
    minutes: Annotated[float, Field(ge=1, le=7 * 24 * 60)] = 10


REMINDER_SNOOZE = Method(
    "reminder.snooze",
    SnoozeRequest,
    ShownReminder,
    "Has a reminder go off again some minutes from now. A repeat keeps its times, and gets a copy.",
    tool="snooze_reminder",
)


class RemindersRequest(Request):
    history: bool = Field(False, description="Also the latest that are done or cancelled.")


class ReminderList(Record):
    reminders: list[ShownReminder]


REMINDER_LIST = Method(
    "reminder.list",
    RemindersRequest,
    ReminderList,
    "The reminders that are set, soonest first.",
    tool="list_reminders",
)
