"""Serves the methods for the home's memory.md."""

from collections.abc import Callable

from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, reads, writes
from actors.services.intake.memory_files import rewrite
from kind import memory_files
from kind.protocol import memory_files as p
from kind.protocol.method import Nothing


@reads(p.MEMORY_READ)
def read(request: Nothing, world: World) -> p.MemoryFile:
    text = memory_files.read_whole(world.home.memory)
    return p.MemoryFile(path=str(world.home.memory), text=text, over_cap=_over_cap(text))


@writes(p.MEMORY_APPEND, atomic=False)
def append(request: p.MemoryAppend, world: World) -> p.MemoryWritten:
    return _write(world, lambda text: memory_files.appended(text, request.text))


@writes(p.MEMORY_EDIT, atomic=False)
def edit(request: p.MemoryEdit, world: World) -> p.MemoryWritten:
    return _write(world, lambda text: memory_files.edited(text, request.old, request.new))


def _write(world: World, change: Callable[[str], str]) -> p.MemoryWritten:
    before, after = rewrite(world, change, WRITE_TIMEOUT_S)
    return p.MemoryWritten(changed=after != before, over_cap=_over_cap(after))


def _over_cap(text: str) -> bool:
    return len(text.encode()) > memory_files.PROMPT_BYTES
