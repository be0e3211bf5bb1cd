"""Serves the methods for forgetting and correcting."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, reads, writes
from actors.services.backup import db_copies
from actors.services.forget import scrub_files, service
from actors.services.intake import receive, supersede
from actors.services.knowledge import corrections, rebuild
from actors.services.mind import review
from config.models import ModelRole
from kind import memory_files
from kind.errors import Conflict, Invalid, NotFound
from kind.mind import outbox
from kind.mind.history import HOST, OWNER, Cause
from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from kind.mind.proposal import Understanding
from kind.mind.sources import Role, Source, new_source
from kind.protocol import erasure as p
from kind.protocol.memory import MAX_BATCH, Said
from kind.records import BLANK, Basis, Entry
from store.db.ledger import Ledger
from store.forget import tombstones
from store.forget.plan import Affected, ForgetPlan, hide
from store.forget.quotations import Key


@writes(p.SOURCE_FORGET, atomic=False)
def forget(request: p.ForgetRequest, world: World) -> p.Forgotten:
    ids = {request.source_id, *request.also}
    store = world.store
    with store.read():
        if unknown := ids - set(store.search.existing(list(ids))) - store.tombstones.among(ids):
            raise NotFound(
                f"no source has the id {min(unknown)}",
                zh=f"找不到消息 {min(unknown)}，它可能已经被忘掉了",
            )
    if not request.dry_run:
        _hide(ids, world)
    with store.read():
        # Plan outside the write lock, since reading every message is slow.
        plan = ForgetPlan(store, ids)
        affected = plan.find_affected()
        if not request.dry_run:
            plan.echoing_changes()
        named = [
            p.NamedEntry(ledger=name, id=key, text=text)
            for name, key in sorted(affected.deleted | affected.blanked)
            if request.dry_run and (text := service.entry_text(name, key, world))
        ]
        in_memory = service.cleaned_memory(plan, world) is not None
        beyond = list(dict.fromkeys(_beyond_reach(plan, affected, world)))
    if not request.dry_run:
        with store.write(WRITE_TIMEOUT_S):
            affected = service.forget_in_home(plan, world)
            scrub_files.begin(world)
    said = map(Said.of, affected.sources.values())
    return p.Forgotten(
        source_id=request.source_id,
        dry_run=request.dry_run,
        sources=[each if request.dry_run else _blanked(each) for each in said],
        deleted=_names(affected.deleted),
        blanked=_names(affected.blanked),
        named=named,
        memory_file=in_memory,
        beyond_reach=beyond,
    )


def _blanked(said: Said) -> Said:
    return said.replace(text=BLANK, attachments=(), quote=None)


def _hide(ids: set[str], world: World) -> None:
    """Hides the sources at once. After a crash, the next start resumes from the tombstone file."""
    store = world.store
    with store.write(WRITE_TIMEOUT_S):
        tombstones.append(world.home.tombstones, ids)
        hide(store, ids)


@reads(p.SOURCE_PREVIEW, atomic=False)
def preview(request: p.PreviewRequest, world: World) -> p.Forgotten:
    return forget(p.ForgetRequest(**dict(request), dry_run=True), world)


def _beyond_reach(plan: ForgetPlan, affected: Affected, world: World) -> Iterator[p.Copy]:
    store, sources = world.store, affected.sources.values()
    channels = [source.channel for source in sources if source.role is not Role.DOCUMENT]
    for name, key in sorted(affected.blanked):
        message = store.outbox.find(key) if name == store.outbox.name else None
        if message and outbox.begun(store.bubbles.of(key)):
            channels.append(message.channel)
    yield from (p.Copy(kind="platform", name=each) for each in channels if each and each != "local")
    for role in ModelRole:
        if endpoint := world.endpoint(role):
            yield p.Copy(kind="provider", name=endpoint.provider)
    server = urlsplit(world.settings.transcription.base_url or "").hostname
    if server and any(each.is_speech for source in sources for each in source.attachments):
        yield p.Copy(kind="provider", name=server)
    if any(source.historical and source.role is not Role.DOCUMENT for source in sources):
        yield p.Copy(kind="import")
    for source in sources:
        if source.role is Role.DOCUMENT and source.channel != world.home.memory.name:
            yield p.Copy(kind="workspace", name=source.channel or "")
    try:
        memory_files.read_whole(world.home.memory)
    except Invalid:  # in another encoding, the forgotten text cannot be matched
        yield p.Copy(kind="file", name=str(world.home.memory))
    for path in db_copies.in_home(world.home):
        if not db_copies.is_readable(path):
            yield p.Copy(kind="file", name=str(path))
    yield from (p.Copy(kind="file", name=str(path)) for path in world.home.path.glob("*.jsonl"))
    yield from (p.Copy(kind="source", name=each) for each in plan.repeated_in)
    yield p.Copy(kind="elsewhere")


@reads(p.SOURCE_FIND)
def find(request: p.FindRequest, world: World) -> p.Found:
    found = world.store.sources.containing(request.words, MAX_BATCH + 1)
    if len(found) > MAX_BATCH:
        raise Invalid(
            f"more than {MAX_BATCH:,} messages have these words; add another",
            zh=f"含有这些词的消息超过 {MAX_BATCH:,} 条，请再加一个词",
        )
    return p.Found(sources=list(map(Said.of, found)))


@writes(p.SOURCE_CORRECT)
def correct(request: p.CorrectRequest, world: World) -> p.Corrected:
    store, now = world.store, world.now()
    new = new_source(request.id, Role.OWNER, request.text, now)
    cause = supersede.corrected_by_owner(world)
    first = store.sources.find(new.id)
    if first and first.text != new.text:
        raise Conflict(
            f"conflict: the id {request.id} was used for other content",
            zh=f"编号 {request.id} 已经用在别的内容上了",
        )
    if first or store.tombstones.among([new.id]):
        return p.Corrected(source_id=new.id, duplicate=True, under_review=[])
    service.revise_jobs(set(), world)
    if old := store.sources.find(request.subject):
        marked = _correct_message(old, new, cause, world)
    else:
        marked = _correct_entry(*_entry(request.subject, world), new, cause, world)
    rebuild.rebuild(world)
    world.enqueue(Tick())
    return p.Corrected(source_id=new.id, duplicate=False, under_review=_names(marked))


def _correct_message(old: Source, new: Source, cause: Cause, world: World) -> set[tuple[str, str]]:
    if old.role is not Role.OWNER:
        raise Invalid(
            "only your own messages can be corrected: edit a file, or forget Kin's words",
            zh="只能更正你自己的消息：文件请直接修改，Kin 说的话可以让它忘掉",
        )
    if old.replaced_by:
        raise Conflict(
            f"conflict: it is corrected already, by {old.replaced_by}; correct that",
            zh=f"这条已经更正过了，请改更正后的那条（{old.replaced_by}）",
        )
    return supersede.correct(old, new, cause, world)


def _correct_entry(
    ledger: Ledger[Any], entry: Entry, new: Source, cause: Cause, world: World
) -> set[tuple[str, str]]:
    receive.receive(world, [new])
    if isinstance(entry, Understanding):  # the correction becomes its meaning
        stated = {"meaning": new.text.strip()[:2000], "basis": Basis.EXPLICIT, "confidence": 1.0}
        corrected = entry.replace(topic=None, needs_review=False, **stated)
        ledger.save(corrected, Cause("correct", "", cause.now, [new], OWNER))
        return set()
    if isinstance(entry, Fact) and entry.state in TRUE_ONCE:
        if world.endpoint(ModelRole.CONSOLIDATE) is None:  # no model will word it afresh
            corrections.correct(entry, new.text.strip()[:2000], [new], OWNER, world)
            return set()
        ledger.save(entry.replace(corrected_by_id=new.id), replace(cause, action="dispute"))
    return review.flag_for_review({(ledger.name, entry.id)}, cause, world)


@writes(p.ENTRY_FLAG)
def flag(request: p.FlagRequest, world: World) -> p.Flagged:
    ledger, entry = _entry(request.entry_id, world)
    cause = Cause("review", request.reason, world.now(), judge=HOST)
    marked = review.flag_for_review({(ledger.name, entry.id)}, cause, world)
    rebuild.rebuild(world)
    return p.Flagged(under_review=_names(marked))


def _entry(entry_id: str, world: World) -> tuple[Ledger[Any], Entry]:
    for ledger in world.store.ledgers.values():
        if entry := ledger.find(entry_id):
            return ledger, entry
    raise NotFound(f"no entry has the id {entry_id}", zh=f"找不到记录 {entry_id}")


def _names(entries: Iterable[Key]) -> list[p.EntryName]:
    return [p.EntryName(ledger=name, id=key) for name, key in sorted(entries)]
