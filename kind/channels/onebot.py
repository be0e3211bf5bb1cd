"""One connection to a OneBot v11 server's forward WebSocket, which carries calls and events."""

import json
import socket
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from itertools import count
from logging import CRITICAL, Logger
from typing import Any

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from kind import http
from kind.channels import bot, qq_refusals
from kind.channels.bot import ChannelError, Json, Stopped
from kind.errors import Interrupted
from kind.mind.contact.receipts import SendOutcome
from kind.mind.media import MAX_BYTES

_POLL_S = 0.1
_MAX_FRAME_BYTES = 2 * MAX_BYTES  # a file comes as base64
_SILENT = Logger("onebot", CRITICAL)  # the library's own would log the token and the messages


class Connection:
    """For one thread. Private messages that arrive during a call wait for `private_messages`."""

    def __init__(self, line: ClientConnection, deadline_s: float, stopped: Stopped) -> None:
        self._line, self._deadline_s, self._stopped = line, deadline_s, stopped
        self._echoes = count(1)
        self._private: deque[Json] = deque()

    def call(self, action: str, params: Json, deadline_s: float | None = None) -> Any:
        """Returns the answer's data. Unless the server refuses the call, it may have acted."""
        echo, deadline_s = str(next(self._echoes)), deadline_s or self._deadline_s
        deadline = time.monotonic() + deadline_s
        self._send(json.dumps({"action": action, "params": params, "echo": echo}), deadline_s)
        while time.monotonic() < deadline:
            if (answer := self._receive()).get("echo") == echo:
                return _data(answer)
        raise ChannelError.with_outcome(
            http.TOO_SLOW, SendOutcome.UNCERTAIN, seconds=f"{deadline_s:g}"
        )

    def check_online(self) -> None:
        with bot.unseen():
            status = self.call("get_status", {})
        # `online` is null where the server cannot tell.
        if isinstance(status, dict) and status.get("online") is False:
            raise qq_refusals.LOGGED_OUT.error()

    def private_messages(self, wait_s: float) -> list[Json]:
        """Returns the events that have come, waiting that long for the first."""
        deadline = time.monotonic() + wait_s
        while not self._private and time.monotonic() < deadline:
            self._receive()
        return [self._private.popleft() for _ in range(len(self._private))]

    def _send(self, frame: str, deadline_s: float) -> None:
        # Writing has no timeout of its own, and blocks while the server does not read.
        watchdog = threading.Timer(deadline_s, self._cut)
        watchdog.daemon = True
        watchdog.start()
        try:
            with suppress(ConnectionClosed):  # what the server said before closing is read next
                self._line.send(frame)
        finally:
            watchdog.cancel()

    def _cut(self) -> None:
        with suppress(OSError):
            self._line.socket.shutdown(socket.SHUT_RDWR)

    def _receive(self) -> Json:
        """Returns the next frame, or {} if none came in a moment or it is no JSON object."""
        if self._stopped():
            raise Interrupted
        try:
            frame = json.loads(self._line.recv(_POLL_S))
        except (TimeoutError, ValueError):
            return {}
        except ConnectionClosed:
            raise qq_refusals.BROKE_OFF.error() from None
        if not isinstance(frame, dict):
            return {}
        if frame.get("retcode") in qq_refusals.TOKEN_CODES:  # NapCat says so after the handshake
            raise qq_refusals.BAD_TOKEN.error()
        if (frame.get("post_type"), frame.get("message_type")) == ("message", "private"):
            self._private.append(frame)
        return frame


@contextmanager
def connected(url: str, token: str, deadline_s: float, stopped: Stopped) -> Iterator[Connection]:
    """Connects to that address alone: no proxy is used, and no redirect is followed."""
    try:
        line = connect(
            url,
            additional_headers={"Authorization": f"Bearer {token}"},
            proxy=None,
            open_timeout=deadline_s,
            ping_interval=None,  # `check_online` tries the server itself, and not just the line
            close_timeout=_POLL_S,
            max_size=_MAX_FRAME_BYTES,
            logger=_SILENT,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        is_token = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        refusal = qq_refusals.BAD_TOKEN if is_token else qq_refusals.NO_SERVER
        raise refusal.error(f"HTTP {status}") from None
    except (OSError, ValueError, WebSocketException) as error:
        raise qq_refusals.NO_SERVER.error(type(error).__name__) from None
    with line:
        yield Connection(line, deadline_s, stopped)


def _data(answer: Json) -> Any:
    code = answer.get("retcode")
    if code == 0:
        return answer.get("data")
    refusal = qq_refusals.REFUSED if code in qq_refusals.REQUEST_CODES else qq_refusals.FAILED
    error = refusal.error(f"retcode {code}" if isinstance(code, int) else "")
    raise qq_refusals.Declined(str(error), error.outcome, zh=error.zh)
