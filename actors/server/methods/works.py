"""Serves the methods for works."""

from hashlib import sha256
from pathlib import Path

from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, reads, writes
from actors.services.tasks import evidence
from actors.services.works import deliveries, reading, storage, views
from config.language import Phrase
from kind import work_files
from kind.errors import Invalid
from kind.mind import sources
from kind.mind.history import HOST, Cause
from kind.mind.sources import Role
from kind.mind.works import Delivery, DeliveryState
from kind.protocol import works as p

_REGISTERED = Phrase("宿主做好了作品 {id}", "A host made the work {id}")
_WANTED = Phrase("要求发送作品 {id}", "The work {id} was asked for")


@reads(p.WORK_LIST)
def list_works(request: p.WorkQuery, world: World) -> p.WorkList:
    made = world.store.works.made
    latest = made.newest_versions if request.newest_only else made.latest
    return p.WorkList(works=views.views(latest(request.limit), world))


@reads(p.WORK_READ)
def read_work(request: p.OneWork, world: World) -> p.WorkView:
    return views.view(world.store.works.made.get(request.work_id), world)


@reads(p.WORK_TEXT, atomic=False)
def read_text(request: p.OneWork, world: World) -> p.WorkText:
    with world.store.read():
        work = world.store.works.made.get(request.work_id)
    return reading.text_of(work, world)


@reads(p.WORK_TRACE, atomic=False)
def trace_work(request: p.Trace, world: World) -> p.Traced:
    if request.path:
        fingerprint = work_files.fingerprint(work_files.read(Path(request.path)))
    else:
        fingerprint = work_files.Fingerprint(request.content_id or "", request.part_ids)
    with world.store.read():
        return views.trace(fingerprint, world)


@writes(p.WORK_REGISTER, atomic=False)
def register_work(request: p.Register, world: World) -> p.WorkView:
    work_id = _id("wor", request.id)
    store, made = world.store, world.store.works.made
    with store.read():
        if known := made.find(work_id):  # the host's own file may be gone by now
            return views.view(known, world)
    file = work_files.read(Path(request.path))
    if not file.data:
        raise Invalid("the file is empty", zh="文件是空的")
    fingerprint, ids = work_files.fingerprint(file), request.evidence_ids
    with store.write(WRITE_TIMEOUT_S):
        if known := made.find(work_id):
            return views.view(known, world)
        task = store.tasks.get(request.task_id) if request.task_id else None
        revises = made.get(request.revises) if request.revises else None
        cited = sources.verify(ids, store.sources.by_ids(ids), world.now())
        said = _REGISTERED.say(world.settings.language, id=work_id)
        receipt = evidence.record(f"work:{work_id}", Role.RECEIPT, said, world)
        work = storage.new(work_id, request.title, file, fingerprint, world)
        work = work.replace(task_id=task.id if task else None)
        cause = Cause("register", said, world.now(), [receipt, *cited], HOST)
        return views.view(storage.save(work, file, fingerprint, cause, world, revises), world)


@writes(p.WORK_DELIVERED)
def work_delivered(request: p.Delivered, world: World) -> p.WorkView:
    work = world.store.works.made.get(request.work_id)
    delivery = Delivery(
        id=_id("del", work.id, request.channel, request.platform_id),
        work_id=work.id,
        channel=request.channel,
        state=DeliveryState.ACCEPTED,
        platform_id=request.platform_id,
        at=request.at or world.now(),
    )
    deliveries.record(delivery, work, HOST, world)
    return views.view(work, world)


@writes(p.WORK_SEND)
def send_work(request: p.SendWork, world: World) -> p.WorkView:
    name = f"work:send:{request.id}"
    work = world.store.works.made.get(request.work_id)
    if world.store.sources.find(sources.source_id(name)) is None:
        said = _WANTED.say(world.settings.language, id=work.id)
        asked = evidence.record(name, Role.RECEIPT, said, world)
        deliveries.send_requested(work, [], [asked], world)
    return views.view(work, world)


def _id(prefix: str, *names: str) -> str:
    return f"{prefix}_" + sha256("\0".join(names).encode()).hexdigest()[:16]
