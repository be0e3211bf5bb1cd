"""The dashboard's routes: the page, its files, and /api, which accepts socket requests."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from actors.runtime.world import World
from actors.server.dashboard import files, skins
from actors.server.dashboard.uploads import Uploads
from actors.server.http.body import json_body
from actors.server.http.guard import OwnerOnly, is_owner
from kind.home import Home

Respond = Callable[[bytes, bool], bytes | None]  # a request, and whether it is the owner's

_STATIC = Path(__file__).with_name("static")
_COMMON_STYLES = ("vendor/uplot.css", "styles/base.css", "styles/shell.css", "styles/parts.css")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; media-src 'self' blob:; "  # a blob is a file that is about to be sent
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # With no Trusted Types policy, no string can be parsed as markup or run as code.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def of(respond: Respond, uploads: Uploads, world: World) -> list[BaseRoute]:
    strict = [Middleware(_Strict)]
    owners = [*strict, Middleware(OwnerOnly)]
    api, skin = partial(_api, respond), partial(_skin, world.home)
    attachment, work = partial(files.attachment, world), partial(files.work, world)
    return [
        Route("/", _page, middleware=strict),
        Route("/styles.css", _styles, middleware=strict),
        Route("/api", api, methods=["POST"], name="api", middleware=strict),
        Route("/skins/{name}/{state}", skin, name="skin", middleware=strict),
        Route(
            "/files/attachments/{source_id}/{index:int}", attachment, name="file", middleware=strict
        ),
        Route("/files/works/{work_id}", work, name="work", middleware=strict),
        Route("/files/portrait", partial(files.portrait, world), name="face", middleware=strict),
        Route("/uploads/{purpose}", uploads.receive, methods=["PUT"], middleware=owners),
        Mount("/static", StaticFiles(directory=_STATIC), middleware=strict),
    ]


def _page(_: Request) -> Response:
    return Response((_STATIC / "index.html").read_bytes(), media_type="text/html")


def _styles(_: Request) -> Response:
    """Serves all style sheets as one, since extra requests cost more than unused styles."""
    common = [_STATIC / name for name in _COMMON_STYLES]
    sheets = [*common, *sorted(set(_STATIC.glob("styles/*.css")).difference(common))]
    return Response(b"\n".join(map(Path.read_bytes, sheets)), media_type="text/css")


def _skin(home: Home, request: Request) -> Response:
    path = skins.picture(request.path_params["name"], request.path_params["state"], home)
    if path is None:
        return Response(status_code=404)
    # As an attachment, an untrusted SVG shows in <img> but never opens on Kin's origin.
    return FileResponse(path, media_type=skins.MEDIA_TYPES[path.suffix], filename=path.name)


async def _api(respond: Respond, request: Request) -> Response:
    answer = await run_in_threadpool(respond, await json_body(request), is_owner(request))
    # A forgotten message must not live on in the browser's cache.
    headers = {"Cache-Control": "no-store"}
    return Response(answer, 200 if answer else 204, headers, "application/json")


@dataclass
class _Strict:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache")  # an upgrade shows at once
            await send(message)

        await self.app(scope, receive, with_headers)
