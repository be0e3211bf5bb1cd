"""Reply tools for memory, findings and habits."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt

from actors.runtime.tool import Tool, author
from actors.runtime.world import World
from actors.services.memory.recall import recall
from actors.services.mind import findings, habits
from kind.errors import NotFound
from kind.judge.briefing import finding, local, quoted
from kind.mind.outbox import MessageKind
from kind.mind.sources import TURNS, Source
from kind.protocol.habits import HabitChange
from kind.records import Line, Name

_FOUND = 8
_PAGE_CHARS = 4_000
_AROUND = 2
_BUBBLE_CHARS = 200


class Search(BaseModel):
    query: Line = Field(description="A few words, in the language that was spoken. Dates work.")


class Read(BaseModel):
    source_id: Name
    offset: NonNegativeInt = Field(0, description="Characters to skip, to read on.")


class Check(BaseModel):
    what: Literal["said", "done", "delivered"]
    words: str = Field("", max_length=200, description="For `said`: only what holds these words.")


class Found(BaseModel):
    words: str = Field("", max_length=200, description="What about. Leave out for the latest.")


def _search(arguments: Search, asked: Source, world: World) -> JsonValue:
    found = recall(world, arguments.query, _FOUND + 1, deep=True)
    return _shown([source for source, _ in found if source.id != asked.id][:_FOUND], world)


def _read(arguments: Read, asked: Source, world: World) -> JsonValue:
    store = world.store
    with store.read():
        source = store.sources.get(arguments.source_id)
        while source.replaced_by:
            source = store.sources.get(source.replaced_by)
        if store.appraisals.skipped([source.id]):
            raise NotFound("the provider's filter refuses that message")
        reach = _AROUND if source.role in TURNS else 0
        before, after = store.search.passages.windows([source.seq], reach)[source.seq]
        near = store.sources.by_seqs([*before, *after]).values()
        rest = source.text[arguments.offset :]
        carried = [each.replace(text=each.text[arguments.offset :]) for each in source.attachments]
        part = source.replace(text=rest[:_PAGE_CHARS], attachments=tuple(carried))
        page = quoted(part, world.settings, _PAGE_CHARS)
        if len(rest) > _PAGE_CHARS:
            page["characters_left_out"] = len(rest) - _PAGE_CHARS
        return {
            "original": page,
            "around_it": _shown(sorted(near, key=lambda each: each.at), world),
        }


def _check(arguments: Check, asked: Source, world: World) -> JsonValue:
    store = world.store
    with store.read():
        if arguments.what == "said":
            return _shown(store.sources.said_by_kin(arguments.words, _FOUND), world)
        if arguments.what == "done":
            return {
                "verified_by_a_host": _shown(store.sources.receipts(_FOUND), world),
                "not_done_yet": [task.title for task in store.tasks.open()[-_FOUND:]],
            }
        return [
            {
                "kind": message.kind,
                "channel": message.channel,
                "written_at": local(message.created_at, world.settings),
                "bubbles": [
                    {"text": bubble.text[:_BUBBLE_CHARS], "state": bubble.state}
                    for bubble in store.bubbles.of(message.id)
                ],
            }
            for message in store.outbox.latest(_FOUND)
            if message.kind is not MessageKind.NOTICE and not message.needs_review
        ]


def _found(arguments: Found, asked: Source, world: World) -> JsonValue:
    with world.store.read():
        found = findings.search(arguments.words, _FOUND, world)
        filtered = world.store.appraisals.skipped([each.finding.source_id for each in found])
    return [finding(f, world.settings) for f in found if f.finding.source_id not in filtered]


def _change(arguments: HabitChange, asked: Source, world: World) -> JsonValue:
    with world.store.write():
        habit = habits.change(**dict(arguments), source=asked, judge=author(world), world=world)
    return {habit.name: habit.value}


def _shown(sources: Sequence[Source], world: World) -> JsonValue:
    unfiltered = world.store.appraisals.unfiltered(sources)
    return [quoted(source, world.settings) for source in unfiltered if not source.replaced_by]


TOOLS = (
    Tool("search_memory", "Searches all past messages and notes.", Search, _search),
    Tool("read_original", "Reads one source in full, with those around it.", Read, _read),
    Tool(
        "check_record",
        "Your own record. `said`: your words, which prove nothing. `done`: results that a host "
        "verified, and tasks still open. `delivered`: your latest messages, of which only an "
        "`accepted` bubble is known to have arrived.",
        Check,
        _check,
    ),
    Tool(
        "check_findings",
        "What you found by exploring, and whether, when and where you told the owner.",
        Found,
        _found,
    ),
    Tool(
        "change_habit",
        "Changes a habit, only when the owner asks for it in the message that you are answering. "
        "`contact`, `quiet_hours`, `daily_limit` and `while_unanswered` limit your writing first. "
        "`silence` lets you leave idle chat unanswered. `merge_bursts` has you wait until they "
        "stop typing. `voice_replies` sends your bubbles as voice notes. "
        "`web_search` lets you search: first tell them that queries go to a search "
        "engine (搜索引擎), and their plain yes or no is then the quote.",
        HabitChange,
        _change,
    ),
)
