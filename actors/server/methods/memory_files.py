"""Serves the methods for the home's memory.md."""

from collections.abc import Callable

from actors.daemon import Daemon
from actors.server.methods.registry import WRITE_TIMEOUT_S, serves
from actors.services.intake.memory_files import rewrite
from kind import memory_files
from kind.protocol import memory_files as p
from kind.protocol.method import Nothing


@serves(p.MEMORY_READ)
def read(request: Nothing, daemon: Daemon) -> p.MemoryFile:
    text = memory_files.read_whole(daemon.home.memory)
    return p.MemoryFile(path=str(daemon.home.memory), text=text, over_cap=_over_cap(text))


@serves(p.MEMORY_APPEND)
def append(request: p.MemoryAppend, daemon: Daemon) -> p.MemoryWritten:
    return _write(daemon, lambda text: memory_files.appended(text, request.text))


@serves(p.MEMORY_EDIT)
def edit(request: p.MemoryEdit, daemon: Daemon) -> p.MemoryWritten:
    return _write(daemon, lambda text: memory_files.edited(text, request.old, request.new))


def _write(daemon: Daemon, change: Callable[[str], str]) -> p.MemoryWritten:
    before, after = rewrite(daemon.world, change, WRITE_TIMEOUT_S)
    return p.MemoryWritten(changed=after != before, over_cap=_over_cap(after))


def _over_cap(text: str) -> bool:
    return len(text.encode()) > memory_files.PROMPT_BYTES
