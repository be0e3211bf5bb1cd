"""Serves the methods for exports and backups."""

from collections.abc import Iterator
from pathlib import Path

from actors.runtime.payloads import Perceive, Reindex, Tick
from actors.runtime.world import World
from actors.server.control import Control
from actors.server.methods.registry import WRITE_TIMEOUT_S, controls, reads, writes
from actors.services.backup import archive, catalog, db_copies, kept_files, recovery
from actors.services.bond import merge
from actors.services.forget import scrub_files, service
from actors.services.intake import receive
from actors.services.knowledge import rebuild
from actors.services.mind import review
from config import files
from config.language import Phrase
from kind import disk, memory_files
from kind.errors import Damaged, Invalid, NotFound
from kind.home import Home
from kind.mind.history import Cause
from kind.mind.media import MediaState
from kind.mind.sources import TURNS, Source
from kind.protocol import archive as p
from kind.protocol.method import Nothing
from store import Store
from store.backup import backups, export
from store.db import faults
from store.forget import tombstones
from store.forget.plan import hidden

_PAGE = 100
_CORRECTED = Phrase("导入的文件更正了它的依据", "An import corrected what it rests on")


@reads(p.EXPORT, atomic=False)
def write_export(_: Nothing, world: World) -> p.Written:
    store, home = world.store, world.home
    with store.db.copying, store.read():
        path = home.new_staged()
        try:
            saved = archive.read_files(home.persona, home.memory)
            with path.open("w", encoding="utf-8") as file:
                file.writelines(export.lines(store.db, saved, kept_files.in_home(store, home)))
        except Exception:
            path.unlink()
            raise
    return p.Written(path=str(path))


@writes(p.IMPORT, atomic=False)
def read_export(request: p.Staged, world: World) -> p.Imported:
    store = world.store
    with store.db.copying, db_copies.scratch(world.home) as built:
        export.build(_staged(request, world), built)
        with db_copies.opened(built, world) as (_, other):
            scrub_files.forget_in_copy(store.tombstones.all() | hidden(other.store), other)
            total = other.store.sources.count()
            with store.write(WRITE_TIMEOUT_S):
                # A tombstone from elsewhere never erases what this home holds.
                theirs = other.store.tombstones.all()
                store.tombstones.add(theirs - set(store.sources.by_ids(theirs)))
                if whole := not store.sources.count():
                    _import_all(other.store, world)
                else:
                    merge.merge(other.store.bond.earned(), store.bond, world.now())
                tombstones.append(world.home.tombstones, store.tombstones.all())
            added = total if whole else _import_messages(other.store, world)
    return p.Imported(whole=whole, added=added, duplicates=total - added)


def _import_all(other: Store, world: World) -> None:
    store, home = world.store, world.home
    life, born_at = store.singletons.life.get(), other.singletons.life.get().born_at
    forgotten, earned = store.tombstones.all(), store.bond.earned()
    for page in _pages(store):
        for source in page:
            store.search.remove(source)
    store.jobs.invalidate_running()
    export.replace_with(store.db, other.db)
    store.tombstones.add(forgotten)
    # A home without messages may still have had tasks and sessions.
    merge.merge(earned, store.bond, world.now())
    store.singletons.life.set(life.replace(born_at=born_at or life.born_at))
    recovery.cancel_unfinished(world)
    kept_files.put_back(other, home)
    for source_id in store.sources.carrying(MediaState.PENDING):
        world.enqueue(Perceive(source_id=source_id, backlog=True))
    world.enqueue(Reindex())
    rebuild.rebuild(world)
    world.enqueue(Tick())
    _import_files(backups.files_in(other.db) or {}, home)


def _import_files(theirs: dict[str, bytes], home: Home) -> None:
    """Merges the exported persona and memory files into the home, losing neither side's text."""
    ours = archive.read_files(home.persona, home.memory)
    if persona := theirs.get(home.persona.name):
        templates = (files.template(f"persona.{language}.toml") for language in ("zh", "en"))
        untouched = {b"", persona.strip(), *(each.encode().strip() for each in templates)}
        free = ours.get(home.persona.name, b"").strip() in untouched
        disk.write_atomic(
            home.persona if free else home.persona.with_name(p.SPARE_PERSONA), persona
        )
    memory, exported = (each.get(home.memory.name, b"") for each in (ours, theirs))
    if not memory.strip():
        memory = exported
    else:
        known = set(memory_files.paragraphs(memory.decode("utf-8-sig", "replace")))
        for paragraph in memory_files.paragraphs(exported.decode("utf-8-sig", "replace")):
            memory += b"" if paragraph in known else f"\n\n{paragraph}".encode()
    # Written even if unchanged, so that its paragraphs are synced again.
    disk.write_atomic(home.memory, memory)


def _import_messages(other: Store, world: World) -> int:
    added, corrected = 0, list[Source]()
    kept_files.put_back(other, world.home, works=False)
    for page in _pages(other):
        spoken = [source.replace(historical=True) for source in page if source.role in TURNS]
        added += len(receive.receive(world, spoken, timeout_s=WRITE_TIMEOUT_S))
        corrected += [source for source in spoken if source.replaced_by]
    with world.store.write(WRITE_TIMEOUT_S):
        # What /undo or /retry took back is replaced by the command's own event.
        replacements = other.sources.named(each.replaced_by or "" for each in corrected)
        world.store.sources.add_all([each for each in replacements if each.role not in TURNS])
        _import_corrections(corrected, world)
        kept_files.sweep_media(world.store, world.home)
    return added


def _import_corrections(theirs: list[Source], world: World) -> None:
    """Applies the other home's corrections to messages that this home already had."""
    sources = world.store.sources
    for each in theirs:
        old, new = sources.find(each.id), sources.find(each.replaced_by or "")
        if old and new and not old.replaced_by:
            service.revise_jobs(set(), world)
            sources.replace(old, new)
            cause = Cause("review", _CORRECTED.say(world.settings.language), world.now())
            review.flag_for_review(review.dependents(old, world), cause, world)
            rebuild.rebuild(world)


def _pages(store: Store) -> Iterator[list[Source]]:
    seq = 0
    while page := store.sources.page(seq, _PAGE):
        yield page
        seq = page[-1].seq


@reads(p.BACKUP, atomic=False)
def back_up(_: Nothing, world: World) -> p.Written:
    with world.store.db.copying:
        path = catalog.unused(world.home, "kin", world.now())
        try:
            return p.Written(path=str(archive.back_up(world.home, path)))
        except Invalid:
            raise Damaged(
                f"no backup was made, since {faults.DAMAGED.en}",
                zh=f"没有备份成，因为 {faults.DAMAGED.zh}",
            ) from None


@reads(p.BACKUP_LIST, atomic=False)
def list_backups(_: Nothing, world: World) -> p.BackupList:
    return p.BackupList(backups=catalog.listed(world.home))


@controls(p.RESTORE)
def restore(request: p.Staged, daemon: Control) -> Nothing:
    with daemon.world.store.db.copying:
        archive.stage_restore(_staged(request, daemon.world), daemon.world.home)
    daemon.restart_requested = True
    return Nothing()


def _staged(request: p.Staged, world: World) -> Path:
    path = world.home.staging / request.name
    if not path.is_file():
        raise NotFound(f"there is no {path}", zh=f"找不到 {path}")
    return path
