"""Methods for habits and preferences."""

from typing import Literal

from pydantic import Field

from kind.mind.contact.habits import FORMS, Habit, HabitName
from kind.protocol.memory import Said
from kind.protocol.method import Method, Nothing, Request
from kind.records import Line, Name, Record


class HabitView(Record):
    name: HabitName
    value: str | None
    in_file: str | None
    change: Habit | None = Field(description="The change in force, if the value is not the file's.")
    said: Said | None
    last_set: str | None = Field(description="Its latest value other than `none`, to go back to.")


class HabitList(Record):
    habits: list[HabitView]


HABITS_LIST = Method(
    "habits.list",
    Nothing,
    HabitList,
    "The habits and contact preferences in force, with the owner's words behind each.",
    tool="read_habits",
)


class HabitChange(Request):
    name: HabitName
    value: Line = Field(description=FORMS)
    quote: Line = Field(description="The owner's words that ask for it, copied exactly.")


class HabitRequest(HabitChange):
    source_id: Name = Field(description="The owner's message, of the last day, with the quote.")


HABITS_CHANGE = Method(
    "habits.change",
    HabitRequest,
    Habit,
    "Changes a habit or contact preference, as the owner has asked in their own words.",
    tool="change_habit",
)


class SetRequest(Request):
    name: Literal[
        HabitName.QUIET_HOURS,
        HabitName.DAILY_LIMIT,
        HabitName.WHILE_UNANSWERED,
        HabitName.WEB_SEARCH,
    ]
    value: Line = Field(description="As for `habits.change`.")


HABITS_SET = Method(
    "habits.set",
    SetRequest,
    Habit,
    "Sets a preference as the owner's own act. It cites no words, so no model may call it.",
)


class UndoRequest(Request):
    name: HabitName | None = None


HABITS_UNDO = Method(
    "habits.undo", UndoRequest, Habit, "Takes back the last change to one habit, or to any."
)
