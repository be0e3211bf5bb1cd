"""Runs one listener per chat platform, to receive the owner's messages."""

import threading
import time

from actors.runtime.world import World
from actors.server.listeners.listener import Listener
from config.channels import PlatformName
from kind.channels.wechat_login import QrLogin

_STOP_TIMEOUT_S = 0.9


class Listeners:
    def __init__(self, world: World) -> None:
        self.logins: dict[PlatformName, QrLogin] = {}  # those that wait for the owner's scan
        self._world = world
        self._running: dict[PlatformName, Listener] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def get(self, name: PlatformName) -> Listener | None:
        return self._running.get(name)

    def follow_settings(self, afresh: PlatformName | None = None) -> None:
        """Starts, restarts or stops listeners until they match the settings."""
        with self._lock:
            wanted = {} if self._stopped else self._world.settings.channels.platforms()
            outdated = [
                self._running.pop(name)
                for name, listener in list(self._running.items())
                if name == afresh or listener.settings != wanted.get(name)
            ]
            for listener in outdated:
                listener.stopped.set()
            deadline = time.monotonic() + _STOP_TIMEOUT_S
            for listener in outdated:
                listener.join(max(deadline - time.monotonic(), 0))
            for name in wanted.keys() - self._running.keys():
                self._running[name] = Listener(name, wanted[name], self._world)
                self._running[name].start()

    def stop(self) -> None:
        """Stops every listener, within a second."""
        self._stopped = True
        self.follow_settings()
