"""Ties each declared method to the function that serves it, with their types checked."""

from collections.abc import Callable
from typing import Any

from actors.daemon import Daemon
from kind.protocol.method import A, Method, Q
from kind.records import Record

# How long a caller's write waits for a database that another process has locked.
WRITE_TIMEOUT_S = 20

HANDLERS: dict[str, Callable[[Any, Daemon], Record]] = {}


def serves(method: Method[Q, A]) -> Callable[[Callable[[Q, Daemon], A]], Callable[[Q, Daemon], A]]:
    def register(handler: Callable[[Q, Daemon], A]) -> Callable[[Q, Daemon], A]:
        HANDLERS[method.name] = handler
        return handler

    return register
