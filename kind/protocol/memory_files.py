"""Methods for the home's memory.md."""

from pydantic import Field

from kind.protocol.memory import Query
from kind.protocol.method import Method, Nothing, Request
from kind.records import MessageText, Record


class MemoryFile(Record):
    path: str
    text: str
    over_cap: bool = Field(description="Whether a prompt gets only its first 32,768 bytes.")


class MemoryAppend(Request):
    text: MessageText


class MemoryEdit(Request):
    old: MessageText = Field(description="Text that the file holds exactly once.")
    new: Query = Field(description="What takes its place. Empty removes it.")


class MemoryWritten(Record):
    changed: bool = Field(description="False if the file said so already.")
    over_cap: bool = Field(description="Whether a prompt gets only its first 32,768 bytes.")


MEMORY_READ = Method(
    "memory.read",
    Nothing,
    MemoryFile,
    "Reads memory.md, the notes that go into every prompt.",
    tool="read_memory_file",
)

MEMORY_APPEND = Method(
    "memory.append",
    MemoryAppend,
    MemoryWritten,
    "Adds a paragraph to memory.md. It is kept as a document, never as the owner's words.",
    tool="append_memory_file",
)

MEMORY_EDIT = Method(
    "memory.edit",
    MemoryEdit,
    MemoryWritten,
    "Replaces or removes one passage of memory.md.",
    tool="edit_memory_file",
)
