"""Serves the methods that add to memory."""

from base64 import b64decode
from datetime import datetime
from itertools import islice

from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, writes
from actors.services.intake import media, receive, supersede
from kind.errors import Conflict, Invalid, NotFound
from kind.mind.sources import NOTES, Role, Source, as_fiction, new_source, source_id
from kind.protocol import memory as p
from kind.protocol.media import Carrying

# Small enough that an owner's message never waits long for the write lock.
_PER_TRANSACTION = 100


def as_source(message: p.NewMessage, now: datetime) -> Source:
    source = new_source(
        message.id,
        Role(message.role),
        message.text,
        now,
        at=message.at or now,
        historical=message.historical or message.story or message.thread is not None,
        **message.non_null("speaker", "channel", "thread"),
    )
    return as_fiction(source) if message.story else source


def receive_carrying(
    request: Carrying, source: Source, world: World, *, reply: bool = False
) -> list[Source]:
    """Saves a message with the attachments and the quotation that its request gives."""
    if key := request.reply_to:
        quoted = world.store.sources.find(key)
        if quoted is None and not world.store.tombstones.among([key]):
            raise NotFound(
                f"reply_to: no source has the id {key}; nothing was saved",
                zh=f"找不到要回复的消息 {key}，这条没有保存",
            )
        source = source.replace(quote=media.quote_of(quoted))
    uploads = [media.Upload(a.name, a.media_type, b64decode(a.data)) for a in request.attachments]
    return media.receive_with(world, source, uploads, reply=reply, timeout_s=WRITE_TIMEOUT_S)


@writes(p.MESSAGE_ADD, atomic=False)
def add(request: p.OneMessage, world: World) -> p.Added:
    source = as_source(request, world.now())
    if request.replaces is None:
        added = receive_carrying(request, source, world)
        return p.Added(source_id=source.id, duplicate=not added)
    with world.store.write(WRITE_TIMEOUT_S, urgent=not source.historical):
        discarded = _discarded(request.replaces, world)
        added = receive_carrying(request, source, world)
        if added and discarded:
            supersede.supersede(discarded, source, world)
    return p.Added(source_id=source.id, duplicate=not added)


def _discarded(message_id: str, world: World) -> Source | None:
    """Returns the latest version of the message to replace, or None if it was forgotten."""
    key = source_id(message_id)
    found = world.store.sources.find(key)
    if found is None and not world.store.tombstones.among([key]):
        raise NotFound(
            f"replaces: no message has the id {message_id}; nothing was saved",
            zh=f"找不到要替换的消息 {message_id}，这条没有保存",
        )
    if found and found.role is not Role.KIN:
        raise Invalid(
            "replaces: only a message of Kin's can be replaced; nothing was saved",
            zh="只能替换 Kin 的消息，这条没有保存",
        )
    return supersede.latest_version(key, world)


@writes(p.MESSAGE_ADD_MANY, atomic=False)
def add_many(request: p.NewMessages, world: World) -> p.AddedMany:
    added: list[Source] = []
    sources = [as_source(message, world.now()) for message in request.messages]
    left = iter(sources)
    while batch := list(islice(left, _PER_TRANSACTION)):
        new = receive.receive(world, batch, timeout_s=WRITE_TIMEOUT_S)
        added += new
        if len(new) < len(batch) and any(source.thread for source in batch):
            with world.store.write(WRITE_TIMEOUT_S):
                world.store.sources.settle_threads(batch)
    duplicates = len(sources) - len(added)
    conflicts = _conflicts(world, sources) if duplicates else []
    return p.AddedMany(added=len(added), duplicates=duplicates, conflicts=conflicts)


@writes(p.NOTE_ADD, atomic=False)
def add_note(request: p.Note, world: World) -> p.Added:
    # The prefix keeps a model from taking the id of a message that is yet to arrive.
    note_id = f"note:{request.command_id}"
    note = p.NewMessage(id=note_id, role="kin", text=request.text, channel=NOTES)
    source = as_source(note, world.now())
    added = receive.receive(world, [source], timeout_s=WRITE_TIMEOUT_S)
    if not added and _conflicts(world, [source]):
        raise Conflict(
            f"command_id {request.command_id} was used for another note",
            zh=f"编号 {request.command_id} 已经用在另一条笔记上了",
        )
    return p.Added(source_id=source.id, duplicate=not added)


def _conflicts(world: World, sources: list[Source]) -> list[str]:
    """Returns the ids already stored with different text. Forgotten ids never conflict."""
    known = world.store.sources.by_ids(source.id for source in sources)
    differing = (each for each in sources if known.get(each.id, each).text != each.text)
    return list(dict.fromkeys(each.message_id for each in differing))
