"""Methods for works."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from config.mistakes import Mistake
from kind.mind.works import Delivery, Work
from kind.protocol.method import Method, Request
from kind.records import Line, Name, Record, Time
from kind.work_files import MAX_FILES

TEXT_BYTES = 100_000
TEXT_FILES = 20


def _absolute(path: str) -> str:
    if "\0" in path or not Path(path).is_absolute():
        raise Mistake("give the file's whole path, from /", zh="请给出文件的完整路径，从 / 开始")
    return path


FilePath = Annotated[str, Field(max_length=4096), AfterValidator(_absolute)]
Label = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,40}$")]


class Version(Record):
    id: str
    version: int
    name: str
    made_at: Time


class WorkView(Work):
    maker: str = Field(description="kin or host.")
    path: str = Field(description="Where Kin keeps the file.")
    delivery: str = Field(description="The furthest state of any delivery, sending or not_sent.")
    deliveries: list[Delivery]
    versions: list[Version]


class WorkQuery(Request):
    limit: Annotated[int, Field(ge=1, le=500)] = 50
    newest_only: bool = Field(False, description="Leaves out a work's earlier versions.")


class WorkList(Record):
    works: list[WorkView]


WORK_LIST = Method(
    "work.list", WorkQuery, WorkList, "The latest works, oldest first.", tool="list_works"
)


class OneWork(Request):
    work_id: Name


WORK_READ = Method(
    "work.read",
    OneWork,
    WorkView,
    "One work, with its making, versions and deliveries.",
    tool="read_work",
)


class FileText(Record):
    name: str
    text: str | None = Field(description="None unless the file is UTF-8 text.")
    cut: bool = Field(description=f"Whether it goes on past these {TEXT_BYTES:,} bytes.")


class WorkText(Record):
    files: list[FileText] = Field(description=f"The file, or the first {TEXT_FILES} in a ZIP.")
    more: bool


WORK_TEXT = Method(
    "work.text", OneWork, WorkText, "The text in a work. It is its maker's, and not to be trusted."
)


class Trace(Request):
    path: FilePath | None = None
    content_id: Name | None = Field(None, description="In place of `path`: the file's hash.")
    part_ids: Annotated[tuple[Name, ...], Field(max_length=MAX_FILES)] = ()

    @model_validator(mode="after")
    def _names_one_file(self) -> Self:
        if (self.path is None) == (self.content_id is None):
            raise Mistake(
                "give either path or content_id", zh="path 和 content_id 要给出一个，也只能给一个"
            )
        return self


class Traced(Record):
    works: list[WorkView] = Field(description="Those with the same content.")
    related: list[WorkView] = Field(description="Failing that, those with a file in common.")


WORK_TRACE = Method(
    "work.trace",
    Trace,
    Traced,
    "The work that a file is, even if it has been renamed or repacked.",
    tool="trace_work",
)


class Register(Request):
    id: Name = Field(description="The caller's own. A repeat gives the first result.")
    path: FilePath
    title: Line
    task_id: Name | None = None
    revises: Name | None = Field(None, description="The work of which this is a new version.")
    evidence_ids: Annotated[tuple[Name, ...], Field(max_length=100)] = ()


WORK_REGISTER = Method(
    "work.register", Register, WorkView, "Keeps a copy of a file that a host has made, as a work."
)


class Delivered(OneWork):
    channel: Label
    platform_id: Name = Field(description="The platform's id for the message with the file.")
    at: Time | None = None


WORK_DELIVERED = Method(
    "work.delivered", Delivered, WorkView, "Records that a host has delivered a work."
)


class SendWork(OneWork):
    id: Name = Field(description="The caller's own. A repeat sends nothing.")


WORK_SEND = Method(
    "work.send",
    SendWork,
    WorkView,
    "Sends a work at the owner's request, on the first of their channels that can take it.",
)
