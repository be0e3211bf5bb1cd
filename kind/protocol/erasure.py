"""Methods for forgetting and correcting. A model may look and flag; only the owner may act."""

from typing import Annotated, Literal

from pydantic import Field

from kind.protocol.memory import MAX_BATCH, Said
from kind.protocol.method import Method, Request
from kind.records import Line, MessageText, Name, Record


class PreviewRequest(Request):
    source_id: Name
    also: Annotated[list[Name], Field(max_length=MAX_BATCH)] = Field(
        default_factory=list, description="More sources, to be forgotten with it."
    )


class ForgetRequest(PreviewRequest):
    dry_run: bool = False


class EntryName(Record):
    ledger: str
    id: str


class NamedEntry(EntryName):
    text: str


class Copy(Record):
    kind: Literal["platform", "provider", "elsewhere", "import", "workspace", "file", "source"]
    name: str = Field("", description="The channel, provider, path or source id.")


class Forgotten(Record):
    source_id: str
    dry_run: bool
    sources: list[Said] = Field(
        description="Those asked for, their earlier versions, and what quotes them. The text is "
        "given only in a dry run."
    )
    deleted: list[EntryName] = Field(description="The entries that rested only on them.")
    blanked: list[EntryName] = Field(description="The entries that stay, without the words.")
    named: list[NamedEntry] = Field(description="In a dry run, what those entries say.")
    memory_file: bool = Field(description="Whether memory.md loses a paragraph.")
    beyond_reach: list[Copy] = Field(description="Copies that Kin cannot or does not erase.")


SOURCE_FORGET = Method(
    "source.forget",
    ForgetRequest,
    Forgotten,
    "Forgets a source and all that quotes it or rests on it. It is gone from every answer at "
    "once, and from the bytes of the home once the indexer has settled. It cannot be undone.",
)

SOURCE_PREVIEW = Method(
    "source.preview_forget",
    PreviewRequest,
    Forgotten,
    "Lists what forgetting a source would erase, and erases nothing. The owner erases it, with "
    "`kin forget SOURCE_ID`.",
    tool="preview_forgetting",
)


class FindRequest(Request):
    words: Annotated[list[Line], Field(min_length=1, max_length=50)]


class Found(Record):
    sources: list[Said]


SOURCE_FIND = Method(
    "source.find",
    FindRequest,
    Found,
    "The sources that contain every one of the words, letter for letter, oldest first. More "
    "than 1,000 is an error.",
)


class CorrectRequest(Request):
    id: Name = Field(description="The correction's own message id. Repeating it changes nothing.")
    subject: Name = Field(description="The id of one of the owner's messages, or of an entry.")
    text: MessageText = Field(description="What is true, in the owner's words.")


class Flagged(Record):
    under_review: list[EntryName]


class Corrected(Flagged):
    source_id: str
    duplicate: bool


SOURCE_CORRECT = Method(
    "source.correct",
    CorrectRequest,
    Corrected,
    "Saves the owner's correction of a message, or of an entry such as a fact or a concern. What "
    "rested on the subject goes under review, and the correction is appraised.",
)


class FlagRequest(Request):
    entry_id: Name
    reason: Line


ENTRY_FLAG = Method(
    "entry.flag",
    FlagRequest,
    Flagged,
    "Puts a fact, concern, desire or other entry that seems wrong under review, with all that "
    "follows from it. Kin does not act on it until a sound change clears the mark.",
    tool="flag_for_review",
)
