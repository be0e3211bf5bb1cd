"""Methods that import an uploaded file as `kin import` would, one file at a time."""

from typing import Annotated, Literal

from pydantic import Field

from kind.protocol.memory import MAX_BATCH
from kind.protocol.method import Method, Nothing, Request
from kind.protocol.persona import UPLOAD
from kind.records import Name, Record, Time

MAX_OPTIONS = 1000

Names = Annotated[tuple[str, ...], Field(max_length=MAX_OPTIONS)]


class Answers(Request):
    """Each is as the flag of `kin import`, and is a list so that a page can treat all alike."""

    owners: Names = ()
    chats: Names = ()
    date_order: Annotated[tuple[Literal["dmy", "mdy", "ymd"], ...], Field(max_length=1)] = ()
    encoding: Annotated[tuple[Literal["gb18030", "big5", "cp1252"], ...], Field(max_length=1)] = ()


class Option(Record):
    value: str
    label: str


class Question(Record):
    key: str = Field(description="The field of `answers` that it fills.")
    text: str
    options: list[Option]
    many: bool


class Progress(Record):
    """Its words are in the home's language."""

    stage: Literal["idle", "reading", "asking", "ready", "saving", "done", "failed"] = "idle"
    name: str = Field("", description="The file's.")
    records: int = Field(0, description="How many this stage has been through.")
    total: int | None = None
    lines: list[str] = Field([], description="What was found or saved, or why it failed.")
    skipped: list[str] = Field([], description="Faulty records, ten at most for each cause.")
    question: Question | None = Field(None, description="When ready, it may go unanswered.")
    answers: Answers = Answers()
    formats: list[str] = Field([], description="Those that Kin reads.")
    max_bytes: int = 0


class OpenRequest(Request):
    upload: Name = Field(description=UPLOAD)
    name: Annotated[str, Field(max_length=1000)] = Field(description="Only to be shown.")


class ContinueRequest(Request):
    answers: Answers
    save: bool = Field(description="False only reads the file again.")


STATUS = Method("history.status", Nothing, Progress, "Where the import stands.")
OPEN = Method("history.open", OpenRequest, Progress, "Begins to read the file, and saves nothing.")
CONTINUE = Method("history.continue", ContinueRequest, Progress, "Goes on, with these answers.")
CLOSE = Method(
    "history.close", Nothing, Progress, "Stops, and deletes the upload. What was saved stays."
)


class RelayedRequest(Request):
    after_seq: Annotated[int, Field(ge=0, lt=2**63)] = 0


class RelayedMessage(Record):
    seq: int
    source_id: str
    by_owner: bool
    story: bool
    at: Time
    words: str = Field(description="A digest of its text, less white space.")


class RelayedPage(Record):
    messages: list[RelayedMessage] = Field(description="Up to 1,000, and none after the last.")


class ForgottenRequest(Request):
    source_ids: Annotated[list[Name], Field(max_length=MAX_BATCH)]


class ForgottenIds(Record):
    source_ids: list[str]
    any: bool = Field(description="Whether this home has ever forgotten a message.")


RELAYED = Method(
    "history.relayed",
    RelayedRequest,
    RelayedPage,
    "Lists what the chat endpoint stored, in order of arrival, so that an import can skip it.",
)
FORGOTTEN = Method(
    "history.forgotten", ForgottenRequest, ForgottenIds, "Says which of these ids were forgotten."
)
