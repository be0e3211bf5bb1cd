"""Serves the bytes of attachments."""

from base64 import b64encode

from actors.runtime.world import World
from actors.server.methods.registry import reads
from actors.services.intake import media
from kind.protocol import media as p


@reads(p.ATTACHMENT_READ)
def read(request: p.AttachmentRequest, world: World) -> p.AttachmentPage:
    attachment, path = media.find(request.source_id, request.index, world)
    with path.open("rb") as file:
        file.seek(min(request.offset, attachment.size))
        data = file.read(p.PAGE_BYTES)
    end = request.offset + p.PAGE_BYTES
    return p.AttachmentPage(
        attachment=attachment,
        data=b64encode(data).decode(),
        next_offset=end if end < attachment.size else None,
    )
