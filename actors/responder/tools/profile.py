"""Reply tools for the owner's instructions, corrections and requests to forget."""

from typing import Annotated

from pydantic import BaseModel, Field, JsonValue

from actors.runtime.payloads import PreviewForget
from actors.runtime.tool import Tool, author
from actors.runtime.world import World
from actors.services.forget import in_chat
from actors.services.knowledge import corrections, facts, instructions
from actors.services.memory import relevant
from kind.errors import Invalid, NotFound
from kind.mind.contact.habits import quotes
from kind.mind.knowledge.claims import MAX_CUES, Cue, Short
from kind.mind.knowledge.facts import Fact
from kind.mind.sources import Source, verify
from kind.mind.text.words import fold
from kind.records import Line, Name

MessageIds = Annotated[tuple[Name, ...], Field(max_length=20)]


class Asked(BaseModel):
    quote: Line = Field(description="The owner's words that ask for it, verbatim.")


class Instruct(Asked):
    text: Short | None = Field(None, description="The instruction, so that it stands alone.")
    ends: Short | None = Field(None, description="An earlier instruction that it lifts, copied.")
    banned_words: Annotated[tuple[Cue, ...], Field(max_length=MAX_CUES)] = Field(
        (), description="For a subject not to bring up: the names and words particular to it."
    )
    message_ids: MessageIds = Field((), description="For such a subject: the messages about it.")


class Correct(Asked):
    wrong: Short = Field(description="The line of `profile` or `facts`, copied.")
    right: Short = Field(description="That line as it should read.")


class Erase(Asked):
    message_ids: MessageIds = Field((), description="The owner's messages that tell of it.")
    words: str = Field("", max_length=100, description="Or a name or phrase that they all hold.")


def change_instruction(arguments: Instruct, source: Source, world: World) -> JsonValue:
    _require_quote(arguments, source)
    if not (arguments.text or arguments.ends):
        raise Invalid("give text, ends or both")
    store, judge, cited = world.store, author(world), arguments.message_ids
    with store.write():
        current = store.knowledge.facts.instructions()
        # The rules may have kept or lifted it already, in the owner's own words.
        ended = [each for each in current if fold(each.text) == fold(arguments.ends or "")]
        if arguments.text:
            ended += [
                each
                for each in current
                if source.id in each.evidence_ids
                and each.judge != judge
                and fold(arguments.quote) in fold(each.text)
            ]
        meant = verify(cited, store.sources.by_ids(cited), world.now())
        kept = next((each for each in ended if source.id in each.evidence_ids), None)
        for each in ended:
            facts.lift(each, source, judge, world)
        if arguments.text:
            is_ban = bool(arguments.banned_words or meant or (kept and kept.is_ban))
            named = instructions.banned_in(arguments.text)
            words = arguments.banned_words or (kept.cues if kept else ()) or named
            banned = words if is_ban or named else None
            meant = meant or store.sources.current(kept.evidence_ids if kept else ())
            evidence = [*(each for each in meant if each.id != source.id), source]
            slot = instructions.slot_of(kept) if kept else None
            instructions.keep(arguments.text, evidence, judge, world, slot, banned)
        return {"instructions": [each.text for each in store.knowledge.facts.instructions()]}


def correct_fact(arguments: Correct, source: Source, world: World) -> JsonValue:
    _require_quote(arguments, source)
    with world.store.write():
        if wrong := _find(arguments.wrong, world):
            corrections.correct(wrong, arguments.right, [source], author(world), world)
        elif not _find(arguments.right, world):  # a reply written again finds it corrected
            raise NotFound("no current fact reads so; their correction is saved all the same")
    return {"now_reads": arguments.right}


def ask_to_forget(arguments: Erase, source: Source, world: World) -> JsonValue:
    _require_quote(arguments, source)
    with world.store.write():
        cited = arguments.message_ids
        verify(cited, world.store.sources.by_ids(cited), world.now())
        words = arguments.words.strip()
        in_chat.ask(PreviewForget(request_id=source.id, source_ids=cited, words=words), world)
    return {"note": "Nothing is erased yet. After your reply they are shown what would go."}


def _require_quote(arguments: Asked, source: Source) -> None:
    if not quotes(arguments.quote, source):
        raise Invalid("quote is not in a message that you are answering")


def _find(text: str, world: World) -> Fact | None:
    """A line of the profile may end with its year."""
    found = relevant.facts_about(text, world)
    wanted = fold(text)
    return next(
        (f for f in found if wanted in (fold(f.text), fold(f"{f.text} {f.said_at:%Y}"))), None
    )


TOOLS = (
    Tool(
        "change_instruction",
        "Keeps or lifts a lasting request about how you behave: a name, a manner, a subject to "
        "avoid. Not needed if `owner_instructions` already says it clearly.",
        Instruct,
        change_instruction,
    ),
    Tool(
        "correct_fact",
        "Corrects a fact that the owner says was never true. Not for something that has changed.",
        Correct,
        correct_fact,
    ),
    Tool(
        "ask_to_forget",
        "When the owner asks you to forget something: shows them what would be erased, for a yes.",
        Erase,
        ask_to_forget,
    ),
)
