"""A loopback proxy that lets one run use the explore model's Responses API without its key."""

import hmac
import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from actors.runtime.world import World
from config.models import ModelRole
from kind.errors import Interrupted
from kind.executors import responses
from kind.executors.briefs import has_web, json_object
from kind.executors.contract import Run, RunFailed
from kind.judge.client import ModelClient
from kind.judge.errors import ModelError, ModelPaused, ModelServerError, ModelUnavailable

MAX_REQUEST_BYTES = 16 * 1024 * 1024
_POLL_S = 0.05
# The CLI runs these itself. Any other tool runs at the provider, out of the sandbox's reach.
_LOCAL_TOOLS = ("function", "custom", "namespace")


class Gateway(HTTPServer):
    """Serves one call at a time, so that each is counted before the next budget check."""

    def __init__(self, model: ModelClient, *, web: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.token = secrets.token_urlsafe(32)
        self.fault: str | None = None
        self.loaded: set[str] = set()
        self.model = model
        self.tools = (*_LOCAL_TOOLS, "web_search") if web else _LOCAL_TOOLS


@contextmanager
def open_gateway(world: World, run: Run) -> Iterator[Gateway]:
    closing = threading.Event()
    client = world.model(ModelRole.EXPLORE, give_up=closing.is_set)
    if client is None:
        raise RunFailed("the explore role has no model")
    with Gateway(client, web=has_web(run)) as gateway:
        thread = threading.Thread(target=_serve, args=(world, gateway), name="gateway", daemon=True)
        thread.start()
        try:
            yield gateway
        finally:
            closing.set()
            gateway.shutdown()
            thread.join()


def _serve(world: World, gateway: Gateway) -> None:
    try:
        gateway.serve_forever(_POLL_S)
    finally:
        world.store.db.disconnect()


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    server: Gateway
    timeout = 5  # a silent client must not hold up the end of the run
    _streaming = False

    def do_POST(self) -> None:
        with suppress(Interrupted, OSError):  # the run is over, or its CLI has gone
            try:
                self._forward(self._request())
            except _Refused as refusal:
                self._refuse(refusal)

    def _request(self) -> dict[str, Any]:
        given = self.headers.get("Authorization", "").encode()
        if not hmac.compare_digest(given, f"Bearer {self.server.token}".encode()):
            raise _Refused(HTTPStatus.UNAUTHORIZED, "this is not the run's token")
        if self.path != "/v1/responses":
            raise _Refused(HTTPStatus.NOT_FOUND, "only /v1/responses is served")
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or float(length) > MAX_REQUEST_BYTES:
            raise _Refused(HTTPStatus.BAD_REQUEST, "give a Content-Length of at most 16 MiB")
        body = json_object(self.rfile.read(int(length)))
        if body.get("stream") is not True:
            raise _Refused(HTTPStatus.BAD_REQUEST, "send a JSON object that asks for a stream")
        if body.get("model") != self.server.model.endpoint.name:
            raise _Refused(HTTPStatus.FORBIDDEN, "only the explore model is served")
        tools = body.get("tools") or []
        if not isinstance(tools, list) or not all(map(self._may_use, tools)):
            raise _Refused(HTTPStatus.FORBIDDEN, "this run may not use one of those tools")
        return body

    def _may_use(self, tool: object) -> bool:
        return isinstance(tool, dict) and tool.get("type") in self.server.tools

    def _forward(self, body: dict[str, Any]) -> None:
        try:
            responses.stream(self.server.model, body, self._send_event)
        except ModelError as error:
            self.server.fault = str(error)
            transient = isinstance(error, ModelUnavailable | ModelServerError)
            status = HTTPStatus.BAD_GATEWAY if transient else HTTPStatus.BAD_REQUEST
            if isinstance(error, ModelPaused):
                status = HTTPStatus.PAYMENT_REQUIRED
            raise _Refused(status, str(error)) from None
        self.server.fault = None

    def _send_event(self, data: bytes) -> None:
        match json_object(data).get("item"):
            case {"type": "web_search_call", "status": "completed", "action": {"url": str(url)}}:
                self.server.loaded.add(url)
        if not self._streaming:
            self._streaming = True
            self._begin(HTTPStatus.OK, "text/event-stream")
        self.wfile.write(b"data: " + data + b"\n\n")

    def _refuse(self, refusal: _Refused) -> None:
        if not self._streaming:  # mid-stream, the client detects the truncation itself
            self._begin(refusal.status, "application/json")
            self.wfile.write(json.dumps({"error": {"message": str(refusal)}}).encode())

    def _begin(self, status: HTTPStatus, content_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Disables the access log. The token meter counts the calls."""
