"""The HTTP server: /healthz and /metrics, and behind `web.token` the dashboard and chat."""

import logging
import socket
import threading
from collections.abc import Mapping

import uvicorn
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from actors.runtime.supervisor import Supervisor
from actors.runtime.world import World
from actors.server.dashboard import routes as dashboard
from actors.server.dashboard.uploads import Uploads
from actors.server.http.gauges import Gauges
from actors.server.http.guard import Tickets, TokenGuard, owner_key, read_or_create
from actors.server.openai_api import routes
from config.settings import Web
from config.values import Address
from kind.errors import Invalid

log = logging.getLogger(__name__)

_LISTEN_VARIABLE = "KIN_WEB_LISTEN"
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}  # browsers do not open a wildcard


class WebServer:
    def __init__(self, world: World, supervisor: Supervisor, respond: dashboard.Respond) -> None:
        self.url: str | None = None
        self.error: str | None = None
        self._listen = _listen_override(world.environ)
        self.address_from = _LISTEN_VARIABLE if self._listen else "kin.toml"
        self.tickets = Tickets()
        self.uploads = Uploads(world.home)
        self._world, self._supervisor, self._respond = world, supervisor, respond
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None
        world.metrics.registry.register(Gauges(world, supervisor))

    def start(self) -> None:
        """Starts serving. If the port is taken, it records the error and the daemon carries on."""
        token = read_or_create(self._world.home.token)
        key = owner_key(read_or_create(self._world.home.owner_token), token)
        web = self._world.settings.web
        host, port = self._listen or web.listen
        family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            setting = _LISTEN_VARIABLE if self._listen else "web.listen"
            self.url, self.error = None, f"{setting}: {name}:{port}: {error.strerror}"
            log.error("%s", self.error)
            return
        # asyncio sets this only on sockets that it creates. Without it, responses wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        shown = _LOOPBACK_FOR.get(name, name)
        self.url, self.error = f"http://{shown}:{listener.getsockname()[1]}", None
        hosts = [name, shown, "localhost", "127.0.0.1", *web.hosts]
        public = [Route("/healthz", self._health), Route("/metrics", self._metrics)]
        guarded = [*routes.of(self._world), *dashboard.of(self._respond, self.uploads, self._world)]
        open_paths = {each.path for each in public}
        app = Starlette(
            routes=[*public, *guarded],
            middleware=[
                Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
                Middleware(TokenGuard, token, key, self.tickets, open_paths),
            ],
            exception_handlers={HTTPException: routes.refused},
        )
        config = uvicorn.Config(
            app, log_config=None, log_level="warning", lifespan="off", timeout_graceful_shutdown=1
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
        thread.start()
        self._running = server, thread

    def stop(self) -> None:
        if self._running:
            (server, thread), self._running = self._running, None
            server.should_exit = True
            thread.join(1.5)

    def _health(self, _: Request) -> Response:
        actors = {name: actor.alive for name, actor in self._supervisor.actors.items()}
        healthy = all(actors.values())
        return JSONResponse({"ok": healthy, "actors": actors}, 200 if healthy else 503)

    def _metrics(self, _: Request) -> Response:
        page = generate_latest(self._world.metrics.registry)
        return Response(page, media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _listen_override(environ: Mapping[str, str]) -> Address | None:
    """A container decides where Kin listens, whatever the kin.toml that it was brought says."""
    given = environ.get(_LISTEN_VARIABLE)
    try:
        return Web.model_validate({"listen": given}).listen if given else None
    except ValidationError:
        raise Invalid(
            f'{_LISTEN_VARIABLE} is {given!r}; write an address such as "0.0.0.0:9730"',
            zh=f'{_LISTEN_VARIABLE} 现在是 {given!r}，请写成 "0.0.0.0:9730" 这样的地址',
        ) from None
