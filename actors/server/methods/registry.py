"""Registers each method's handler, and runs it in the transaction that it asks for."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from actors.runtime.world import World
from actors.server.control import Control
from kind.protocol.method import A, Method, Q
from kind.records import Record
from store import Store

WRITE_TIMEOUT_S = 20

Handler = Callable[[Q, World], A]
Controller = Callable[[Q, Control], A]
Decorator = Callable[[Handler[Q, A]], Handler[Q, A]]
Transaction = Callable[[Store], AbstractContextManager[None]]
HANDLERS: dict[str, Callable[[Any, Control], Record]] = {}


def reads(method: Method[Q, A], *, atomic: bool = True) -> Decorator[Q, A]:
    """Registers a handler that runs in one snapshot.

    One that waits for a server, a file or a commit is not `atomic`, and opens its own.
    """
    return _register(method, lambda store: store.read() if atomic else nullcontext())


def writes(method: Method[Q, A], *, atomic: bool = True) -> Decorator[Q, A]:
    """Registers a handler that runs in one write transaction or, if not `atomic`, opens its own."""
    return _register(
        method, lambda store: store.write(WRITE_TIMEOUT_S) if atomic else nullcontext()
    )


def controls(method: Method[Q, A]) -> Callable[[Controller[Q, A]], Controller[Q, A]]:
    """Registers a handler that needs the daemon's threads or servers."""

    def register(handler: Controller[Q, A]) -> Controller[Q, A]:
        HANDLERS[method.name] = handler
        return handler

    return register


def _register(method: Method[Q, A], transaction: Transaction) -> Decorator[Q, A]:
    def register(handler: Handler[Q, A]) -> Handler[Q, A]:
        def run(request: Q, daemon: Control) -> A:
            with transaction(daemon.world.store):
                return handler(request, daemon.world)

        HANDLERS[method.name] = run
        return handler

    return register
