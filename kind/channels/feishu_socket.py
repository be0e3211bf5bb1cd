"""Feishu's long connection, held by its SDK in a process of its own.

The SDK cannot be stopped, takes seconds to import, and logs an address that holds a key. In a child
process none of that touches the daemon. The child writes each event as a line of JSON, and lets the
SDK acknowledge it only when the daemon has answered with a line.
"""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import IO, Any

from kind.channels.bot import ChannelError, Json, Stopped
from kind.errors import Interrupted

_EVENTS = ("im.message.receive_v1", "im.message.message_read_v1")
_CONNECT_S = 120  # the SDK's own first request has no deadline
_POLL_S = 0.1


def events(app: tuple[str, str, str], stopped: Stopped) -> Generator[Json, None, None]:
    """Yields events. `app` is (URL, id, secret). An empty event means the connection is up."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as module; module.run_child()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert child.stdin and child.stdout
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_pump, args=(child.stdout, lines), daemon=True).start()
    give_up_at = time.monotonic() + _CONNECT_S
    try:
        _write(child.stdin, app)  # not in its arguments, which other users can read
        while line := _next(lines, stopped, give_up_at):
            give_up_at = float("inf")
            yield json.loads(line)
            _write(child.stdin, "committed")
    except BrokenPipeError:
        pass
    finally:
        child.kill()
        child.wait()
        with suppress(BrokenPipeError):
            child.stdin.close()
    raise ChannelError(
        "the long connection was refused or lost",
        zh="飞书的长连接被拒绝或断开了；请检查网络，以及 App ID 和 App Secret",
    )


def _next(lines: SimpleQueue[bytes], stopped: Stopped, give_up_at: float) -> bytes:
    while time.monotonic() < give_up_at:
        if stopped():
            raise Interrupted
        with suppress(Empty):
            return lines.get(timeout=_POLL_S)
    raise ChannelError(
        f"no long connection within {_CONNECT_S} s",
        zh=f"{_CONNECT_S} 秒内没有连上飞书的长连接；请检查网络或代理",
    )


def _pump(stream: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _write(stream: IO[bytes], value: object) -> None:
    stream.write(json.dumps(value).encode() + b"\n")
    stream.flush()


def run_child() -> None:
    """Runs the child. It exits with the connection or the daemon, which restarts it if needed."""
    url, app_id, secret = json.loads(sys.stdin.readline())
    commits = threading.Semaphore(0)

    def follow_daemon() -> None:
        for _ in sys.stdin:
            commits.release()
        os._exit(0)

    def forward(event: object) -> None:
        _write(sys.stdout.buffer, event)
        commits.acquire()

    def watch_log(record: logging.LogRecord) -> bool:
        if record.getMessage().startswith("connected to"):  # the SDK has no hook for this
            forward({})
        return False

    threading.Thread(target=follow_daemon, daemon=True).start()
    lark: Any = import_module("lark_oapi")
    logging.getLogger("Lark").addFilter(watch_log)
    handlers = lark.EventDispatcherHandler.builder("", "")
    for name in _EVENTS:
        handlers.register_p2_customized_event(name, lambda data: forward(data.event or {}))
    client = lark.ws.Client(app_id, secret, event_handler=handlers.build(), domain=url)
    client.on_reconnecting = lambda: os._exit(1)
    client.start()
