"""Edits the memory files, and syncs their paragraphs to document sources."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from actors.runtime.world import World
from actors.services.intake import receive
from actors.services.mind import review
from config.language import Phrase
from kind import memory_files
from kind.errors import Invalid
from kind.mind.history import Cause
from kind.mind.sources import Role, Source, new_source
from store.tables import memory_files as paragraphs

log = logging.getLogger(__name__)

_PER_TRANSACTION = 100
_REMOVED = Phrase("它依据的段落已从记忆文件里删去", "Its paragraph has left the memory file")
# One writer at a time, so that no edit is lost and no stale read overwrites a newer one.
_lock = threading.RLock()


def watched(world: World) -> dict[str, Path]:
    """Returns the memory files to sync, keyed by the channel of their sources."""
    settings = world.settings.memory
    files = {memory_files.NAME: world.home.memory}  # by name, since a home may be moved
    for workspace in settings.workspaces:
        with suppress(Invalid):  # each prompt in that workspace reports the error
            path = memory_files.in_workspace(workspace, settings.folder)
            files[str(path)] = path
    return files


def sync_all(world: World, timeout_s: float) -> None:
    """Syncs every watched file. One that cannot be read keeps its previous paragraphs."""
    for channel, path in watched(world).items():
        try:
            with _lock:
                _sync(world, channel, memory_files.read_whole(path), timeout_s)
        except Invalid as error:
            log.error("its edits are not taken in: %s", error)


def rewrite(world: World, change: Callable[[str], str], timeout_s: float) -> tuple[str, str]:
    """Changes the home's memory file, and returns its text before and after."""
    with _lock, world.store.write(timeout_s):  # lock first, so that a timeout writes nothing
        before = memory_files.read_whole(world.home.memory)
        after = change(before)
        if after != before:
            memory_files.write(world.home.memory, after)
        _sync(world, memory_files.NAME, after, timeout_s)
    return before, after


def _sync(world: World, channel: str, text: str, timeout_s: float) -> None:
    sources = world.store.sources
    found = (_paragraph(world, channel, each) for each in memory_files.paragraphs(text))
    present = {source.id: source for source in found}
    known = paragraphs.current(sources, channel)
    new = [source for source in present.values() if source.id not in known]
    for start in range(0, len(new), _PER_TRANSACTION):
        batch = new[start : start + _PER_TRANSACTION]
        with world.store.write(timeout_s):
            receive.receive(world, batch)
            paragraphs.set_replaced(sources, [source.id for source in batch], None)
    if removed := list(known - present.keys()):
        with world.store.write(timeout_s):
            _retire(world, removed)


def _retire(world: World, source_ids: list[str]) -> None:
    """Marks removed paragraphs as replaced, and flags what depended on them for review."""
    sources = world.store.sources
    name = world.store.db.new_id("edit")
    edit = new_source(name, Role.INTERNAL, "memory_file_edited", world.now())
    sources.add(edit)
    paragraphs.set_replaced(sources, source_ids, edit.id)
    cause = Cause("review", _REMOVED.say(world.settings.language), world.now())
    for source in sources.named(source_ids):
        review.flag_for_review(review.dependents(source, world), cause, world)


def _paragraph(world: World, channel: str, text: str) -> Source:
    """Builds a source with a content-based id, so a restart or a reordering adds nothing."""
    name = "paragraph_" + sha256(f"{channel}\n{text}".encode()).hexdigest()[:24]
    return new_source(
        name, Role.DOCUMENT, text, world.now(), channel=channel, speaker=memory_files.NAME
    )
