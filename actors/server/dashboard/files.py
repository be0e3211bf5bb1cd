"""Serves the bytes of attachments and works, which must never run as a page of Kin's."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from actors.runtime.world import World
from actors.services.intake import media
from actors.services.outbox import attachments
from kind.errors import NotFound
from kind.records import BLANK

# What <img> and <audio> may be given. The sender states the type, so any other is only bytes.
_SHOWN = {
    *(f"image/{name}" for name in ("avif", "bmp", "gif", "jpeg", "png", "webp")),
    *(f"audio/{name}" for name in ("aac", "flac", "mp4", "mpeg", "ogg", "wav", "webm", "x-wav")),
}


def attachment(world: World, request: Request) -> Response:
    try:
        with world.store.read():
            found, path = media.find(**request.path_params, world=world)
    except NotFound:
        return Response(status_code=404)
    return _download(path, found.name or found.medium, found.media_type)


def work(world: World, request: Request) -> Response:
    with world.store.read():
        found = world.store.works.made.find(request.path_params["work_id"])
    if not (found and found.name != BLANK and attachments.path_of(found, world).is_file()):
        return Response(status_code=404)
    return _download(attachments.path_of(found, world), found.name)


def portrait(world: World, _: Request) -> Response:
    if not (path := world.home.portrait).is_file():
        return Response(status_code=404)
    return FileResponse(path, media_type="image/jpeg", filename=path.name)


def _download(path: Path, name: str, media_type: str = "") -> Response:
    # With a filename it is saved, not opened. Nothing forgotten may live on in the browser's cache.
    shown_as = media_type if media_type in _SHOWN else "application/octet-stream"
    return FileResponse(path, 200, {"Cache-Control": "no-store"}, shown_as, filename=name)
