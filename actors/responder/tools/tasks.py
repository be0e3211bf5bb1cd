"""Reply tools for tasks. Each change cites the owner's message."""

from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from actors.responder.tools.arguments import Asked
from actors.responder.tools.reminders import view
from actors.runtime.tool import Tool
from actors.runtime.world import World
from actors.services.runs import eligibility
from actors.services.tasks import reminders, tasks
from kind.errors import Invalid
from kind.mind.sources import Source
from kind.records import Line, Name

_LISTED = 50
_TAKEN = "The result is sent by itself in a few minutes. Say so briefly, and do not write it here."


class Take(Asked):
    title: Line = Field(description="The request, clear without the chat.")
    # Required, or a lookup could be taken for a file to write, and its answer invented.
    kind: Literal["research", "computer", "list", "table", "writing", "code"]


class Revise(Asked):
    task_id: Name
    title: Line = Field(description="The whole request, as it now stands.")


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


def list_work(_: Nothing, source: Source, world: World) -> JsonValue:
    store = world.store
    with world.store.read():
        ahead = reminders.active(world)
        return {
            "tasks": [{"task_id": task.id, "title": task.title} for task in store.tasks.open()],
            "reminders": [view(each, world) for each in ahead[:_LISTED]],
        }


TOOLS = (
    Tool(
        "take_task",
        "Starts work that the owner asks for: `research` searches the web, `computer` reads their "
        "files, other kinds make a file. Not for what you can answer here.",
        Take,
        take_task,
    ),
    Tool("revise_task", "Records a change to what an open task asks for.", Revise, revise_task),
    Tool("list_work", "The open tasks, and the reminders that are set.", Nothing, list_work),
)
