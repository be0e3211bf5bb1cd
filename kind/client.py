"""A client of Kin's socket, for Python hosts.

with Client() as kin:
    kin.call("message.add", id="42", role="owner", text="My exam is on Friday")
    print(kin.call("context", query="exam")["text"])
"""

import json
import os
import socket
from contextlib import suppress
from typing import Any, Self

from kind.errors import (
    Busy,
    Conflict,
    Damaged,
    Invalid,
    KinError,
    NoRoom,
    NotFound,
    NotRunning,
    strerror_zh,
)
from kind.home import Home

__all__ = [
    "Busy",
    "Client",
    "Conflict",
    "Damaged",
    "Invalid",
    "KinError",
    "NoRoom",
    "NotFound",
    "NotRunning",
]

_ERRORS = {error.code: error for error in (Busy, Conflict, Damaged, Invalid, NoRoom, NotFound)}


class Client:
    """One connection, for one thread. Failures are raised as `KinError`s."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, timeout_s: float | None = 120
    ) -> None:
        self.home = Home(home)
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.connect(str(self.home.socket))
        except OSError as error:
            self._socket.close()
            absent = isinstance(error, FileNotFoundError | ConnectionRefusedError)
            cause = "start it with `kin chat` or `kin-daemon`" if absent else error
            zh = "请用 `kin chat` 或 `kin-daemon` 启动它" if absent else strerror_zh(error)
            raise NotRunning(
                f"no daemon answers in {self.home.path}: {cause}",
                zh=f"联系不上 {self.home.path} 里的 Kin：{zh}",
            ) from None
        self._socket.settimeout(timeout_s)
        self._lines = self._socket.makefile("rb")

    def call(self, method: str, /, **params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        line = json.dumps(request, ensure_ascii=False) + "\n"
        try:
            with suppress(BrokenPipeError):  # a daemon that refuses a client sends why first
                # A lone surrogate travels as its JSON escape, for the daemon to report.
                self._socket.sendall(line.encode(errors="backslashreplace"))
            answer = self._lines.readline()
        except (OSError, ValueError) as error:
            self.close()  # a late answer must not be taken for the next call's
            raise NotRunning(
                f"the daemon did not answer {method}: {error}",
                zh=f"Kin 没有回应 {method}：{strerror_zh(error)}",
            ) from None
        if not answer.endswith(b"\n"):
            raise NotRunning(
                f"the daemon stopped before it answered {method}",
                zh=f"Kin 还没回应 {method} 就停止了",
            )
        response = json.loads(answer)
        if failure := response.get("error"):
            zh = failure.get("data", {}).get("zh")
            raised = _ERRORS.get(failure["code"], KinError)(failure["message"], zh=zh)
            raised.code = failure["code"]
            raise raised
        return response["result"]

    def close(self) -> None:
        self._lines.close()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
