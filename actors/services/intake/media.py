"""Saves a message with what it carries. The bytes are kept in the home, named by their hash."""

import mimetypes
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from actors.runtime.world import World
from actors.services.intake import receive
from kind import disk
from kind.errors import NoRoom, NotFound, strerror_zh
from kind.mind.media import (
    MAX_BYTES,
    MAX_TEXT_CHARS,
    Attachment,
    MediaState,
    Medium,
    Quote,
    medium_of,
    spoken,
)
from kind.mind.sources import FORGOTTEN, Role, Source, with_words
from kind.mind.text.words import clip
from kind.work_files import safe_name

_QUOTE_CHARS = 600
_NAME_CHARS = 200
_MEDIA_TYPE = re.compile(r"[a-z]{1,20}/[a-z0-9.+-]{1,100}")
_UNKNOWN_TYPE = "application/octet-stream"


@dataclass(frozen=True)
class Upload:
    name: str
    media_type: str
    data: bytes
    medium: Medium | None = None  # as the platform has it; else by the media type
    transcript: str = ""  # the platform's
    missing: MediaState | None = None  # why there are no bytes


def receive_with(
    world: World,
    source: Source,
    uploads: Sequence[Upload],
    *,
    reply: bool = False,
    timeout_s: float | None = None,
) -> list[Source]:
    """As `receive`, for one message and its files, which are on disk before it is committed."""
    if not uploads:
        return receive.receive(world, [source], reply=reply, timeout_s=timeout_s)
    store, attachments = world.store, [_attachment(each) for each in uploads]
    source = with_words(source, spoken(attachments))
    # Under the write lock, so that a sweep never sees a file without its message.
    with store.write(timeout_s, urgent=not source.historical):
        if store.search.existing([source.id]) or store.tombstones.among([source.id]):
            return []
        kept = [_keep(a, up.data, world) for a, up in zip(attachments, uploads, strict=True)]
        return receive.receive(world, [source.replace(attachments=tuple(kept))], reply=reply)


def quote_of(quoted: Source | None, passage: str = "") -> Quote | None:
    """Returns the quotation of a message, or of the `passage` that a platform gave for it."""
    if quoted is None:
        return Quote(text=clip(passage, _QUOTE_CHARS)) if passage.strip() else None
    if quoted.replaced_by == FORGOTTEN or quoted.role is Role.INTERNAL:
        return None
    if any(not each.is_speech for each in quoted.attachments):  # not its sender's words alone
        return Quote(source_id=quoted.id, role=Role.DOCUMENT, text=clip(quoted.shown, _QUOTE_CHARS))
    text = clip(passage.strip() or quoted.text, _QUOTE_CHARS)
    return Quote(source_id=quoted.id, role=quoted.role, speaker=quoted.other_name, text=text)


def find(source_id: str, index: int, world: World) -> tuple[Attachment, Path]:
    """Returns an attachment and its file, or raises `NotFound`."""
    source = world.store.sources.get(source_id)
    if source.replaced_by == FORGOTTEN or not 0 <= index < len(source.attachments):
        raise NotFound(
            f"{source_id} has no attachment {index}", zh=f"消息 {source_id} 没有附件 {index}"
        )
    attachment = source.attachments[index]
    if not (attachment.sha256 and (path := world.home.media / attachment.sha256).is_file()):
        raise NotFound(
            f"the bytes of attachment {index} of {source_id} are not in this home",
            zh=f"消息 {source_id} 的附件 {index} 没有保存在这个主目录里",
        )
    return attachment, path


def _attachment(upload: Upload) -> Attachment:
    name = safe_name(upload.name)[-_NAME_CHARS:]
    media_type = upload.media_type.partition(";")[0].strip().lower()
    if media_type == _UNKNOWN_TYPE or not _MEDIA_TYPE.fullmatch(media_type):
        media_type = mimetypes.guess_type(name)[0] or _UNKNOWN_TYPE
    medium = upload.medium or medium_of(media_type)
    if medium is Medium.FILE and medium_of(media_type) is Medium.PICTURE:
        medium = Medium.PICTURE
    fault = MediaState.TOO_LARGE if len(upload.data) > MAX_BYTES else upload.missing
    return Attachment(
        medium=medium,
        name=name,
        media_type=media_type,
        size=len(upload.data),
        sha256=sha256(upload.data).hexdigest() if upload.data and not fault else None,
        text=clip(upload.transcript.strip(), MAX_TEXT_CHARS),
        state=MediaState.READ
        if upload.transcript.strip()
        else fault or (MediaState.PENDING if upload.data else MediaState.DAMAGED),
    )


def _keep(attachment: Attachment, data: bytes, world: World) -> Attachment:
    folder = world.home.media
    if attachment.sha256 is None or (path := folder / attachment.sha256).exists():
        return attachment
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        used = sum(each.stat().st_size for each in folder.iterdir())
        if used + len(data) > world.settings.media.quota_mb << 20:
            is_heard = attachment.state is MediaState.READ
            return attachment.replace(
                sha256=None, state=MediaState.READ if is_heard else MediaState.NO_ROOM
            )
        disk.write_atomic(path, data)
        disk.sync(world.home.path)
    except OSError as error:
        raise NoRoom(
            f"the file could not be saved: {error.strerror}",
            zh=f"文件没能保存：{strerror_zh(error)}",
        ) from None
    return attachment
