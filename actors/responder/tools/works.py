"""Reply tools for listing and sending works."""

from pydantic import BaseModel, Field, JsonValue

from actors.runtime.tool import Tool
from actors.runtime.world import World
from actors.services.works import deliveries
from actors.services.works.views import views
from kind.mind.sources import Source
from kind.mind.text.words import fold
from kind.records import Name

_SEARCHED = 200
_LISTED = 10
_SHOWN = {"id", "name", "title", "version", "maker", "made_at", "complete", "delivery", "task_id"}


class Search(BaseModel):
    words: str = Field("", description="Part of its name or title. Empty for the latest.")


class Send(BaseModel):
    id: Name


def list_works(arguments: Search, source: Source, world: World) -> JsonValue:
    with world.store.read():
        found = [
            work
            for work in world.store.works.made.latest(_SEARCHED)
            if not work.needs_review and fold(arguments.words) in fold(f"{work.name} {work.title}")
        ]
        listed = views(found[-_LISTED:], world)
    return [view.model_dump(mode="json", include=_SHOWN) for view in listed]


def send_work(arguments: Send, source: Source, world: World) -> JsonValue:
    store = world.store
    with store.write():
        work = store.works.made.get(arguments.id)
        citing = store.history.entries_citing([source.id])
        answers = (store.outbox.find(key) for name, key in citing if name == store.outbox.name)
        if not any(each and each.work_id == work.id for each in answers):
            deliveries.send_requested(work, [], [source], world)
    return {"name": work.name, "note": "It is queued. Do not say that it has arrived."}


TOOLS = (
    Tool(
        "list_works",
        "Files that you or a host have made, each with its version and whether it was delivered.",
        Search,
        list_works,
    ),
    Tool(
        "send_work",
        "Sends the owner a work that they ask for in this message, by its id from list_works.",
        Send,
        send_work,
    ),
)
