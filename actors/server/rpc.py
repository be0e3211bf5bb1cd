"""JSON-RPC 2.0 on the home's socket: one object a line, and a thread for each connection."""

import json
import logging
import socketserver
import threading
from collections.abc import Container
from contextlib import suppress
from math import inf
from typing import Any, Self

from pydantic import ValidationError

from actors.server.control import Control
from actors.server.dashboard.allowlist import ALLOWED_METHODS, OWNER_METHODS
from actors.server.http.guard import NOT_OWNER
from actors.server.methods import HANDLERS
from kind.errors import Busy, Interrupted, Invalid, KinError, NotRunning, strerror_zh
from kind.limits import TOO_MANY_VALUES, has_too_many_values
from kind.protocol import METHODS
from kind.protocol.method import MAX_LINE_BYTES
from kind.records import describe

log = logging.getLogger(__name__)

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INTERNAL_ERROR = -32700, -32600, -32601, -32603
# Each holds a thread and up to three files, of the 1,024 that a process is usually allowed.
MAX_CONNECTIONS = 128


def respond(line: bytes, daemon: Control, allowed: Container[str] = METHODS) -> bytes | None:
    """Returns the response to one request line, or None for a notification."""
    if has_too_many_values(line):
        return _error(
            None,
            INVALID_REQUEST,
            f"the line is {TOO_MANY_VALUES}",
            zh="请求里的值太多，上限约为 10 万个",
        )
    try:
        request = json.loads(line.decode("utf-8-sig"), parse_constant=str)
    except (RecursionError, ValueError) as error:
        return _error(None, PARSE_ERROR, f"the line is not JSON in UTF-8: {error}")
    if not isinstance(request, dict):
        return _error(None, INVALID_REQUEST, "send one JSON object a line")
    call_id = request.get("id")
    if isinstance(call_id, dict | list) or call_id in (inf, -inf):
        return _error(None, INVALID_REQUEST, "an id is a string or a finite number")
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return _error(call_id, INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
    if (name := request["method"]) in allowed:
        answer = _call(call_id, name, request.get("params"), daemon)
    elif name in OWNER_METHODS:
        answer = _error(call_id, NO_SUCH_METHOD, str(NOT_OWNER), zh=NOT_OWNER.zh)
    else:
        answer = _error(
            call_id,
            NO_SUCH_METHOD,
            f"there is no method {name[:80]!r}",
            zh=f"正在运行的 Kin 没有 {name[:80]} 这个功能。刚升级过的话，请重启它",
        )
    return answer if "id" in request else None


def respond_to_dashboard(body: bytes, is_owner: bool, daemon: Control) -> bytes | None:
    """Responds to a dashboard request, then closes this pool thread's database connection."""
    try:
        return respond(
            body, daemon, ALLOWED_METHODS | OWNER_METHODS if is_owner else ALLOWED_METHODS
        )
    finally:
        daemon.world.store.db.disconnect()


def _call(call_id: object, name: str, params: Any, daemon: Control) -> bytes:
    if not isinstance(params, dict | None):
        return _error(call_id, Invalid.code, "params are given by name, in an object")
    try:
        request = METHODS[name].request.model_validate(params or {})
    except ValidationError as error:
        return _error(call_id, Invalid.code, describe(error), zh=describe(error, "zh"))
    try:
        with daemon.world.store.db.translate_errors():
            result = HANDLERS[name](request, daemon).model_dump_json()
    except KinError as error:
        return _error(call_id, error.code, str(error), zh=error.zh)
    except PermissionError as error:
        return _error(
            call_id,
            KinError.code,
            f"the daemon's user may not use {error.filename}",
            zh=f"运行 Kin 的用户没有权限使用 {error.filename}",
        )
    except Interrupted:
        return _error(
            call_id,
            NotRunning.code,
            "the daemon is stopping; nothing was written",
            zh="Kin 正在停止，什么都没有写入",
        )
    except Exception:
        log.exception("%s failed", name)
        return _error(
            call_id,
            INTERNAL_ERROR,
            f"{name} failed; the daemon's log has the cause",
            zh=f"Kin 内部出了错（{name}），原因记在日志里",
        )
    return f'{{"jsonrpc":"2.0","id":{json.dumps(call_id)},"result":{result}}}\n'.encode()


def _error(call_id: object, code: int, message: str, *, zh: str | None = None) -> bytes:
    error = {"code": code, "message": message} | ({"data": {"zh": zh}} if zh else {})
    return json.dumps({"jsonrpc": "2.0", "id": call_id, "error": error}).encode() + b"\n"


class _Connection(socketserver.StreamRequestHandler):
    server: "SocketServer"

    def handle(self) -> None:
        daemon = self.server.daemon
        with suppress(ConnectionError):
            while line := self.rfile.readline(MAX_LINE_BYTES + 1):
                if len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
                    self._refuse(line)
                elif line.strip() and (answer := respond(line, daemon)):
                    self.wfile.write(answer)

    def finish(self) -> None:
        self.server.daemon.world.store.db.disconnect()
        super().finish()

    def _refuse(self, line: bytes) -> None:
        self.wfile.write(
            _error(
                None,
                INVALID_REQUEST,
                "the line is over the limit of 8 MiB",
                zh="请求超过了 8 MiB 的上限",
            )
        )
        while line and not line.endswith(b"\n"):  # discard the rest of the line
            line = self.rfile.readline(64 * 1024)


class SocketServer(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, daemon: Control) -> None:
        self.daemon = daemon
        self._open: set[object] = set()
        self._path = daemon.world.home.socket
        self._path.unlink(missing_ok=True)  # the home's lock is held, so no daemon owns it
        try:
            super().__init__(str(self._path), _Connection)
        except OSError as error:
            raise KinError(
                f"cannot listen on {self._path}: {error}",
                zh=f"无法在 {self._path} 上监听：{strerror_zh(error)}",
            ) from None
        self._path.chmod(0o600)

    def verify_request(self, request: Any, client_address: object) -> bool:
        if len(self._open) < MAX_CONNECTIONS:
            self._open.add(request)
            return True
        crowded = f"the limit of {MAX_CONNECTIONS} connections is reached; close some"
        zh = f"连接数到了 {MAX_CONNECTIONS} 个的上限，请关掉一些"
        with suppress(OSError):
            request.sendall(_error(None, Busy.code, crowded, zh=zh))
        return False

    def shutdown_request(self, request: Any) -> None:
        self._open.discard(request)
        super().shutdown_request(request)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.5,), name="socket", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._path.unlink(missing_ok=True)
        self.shutdown()
        self.server_close()
