"""The parts of the running daemon that a few socket methods need besides the `World`."""

from typing import Protocol

from actors.runtime.supervisor import Supervisor
from actors.runtime.world import World
from actors.server.history_import import HistoryImport
from actors.server.http.server import WebServer
from actors.server.listeners import Listeners
from actors.server.reloader import Reloader


class Control(Protocol):
    world: World
    supervisor: Supervisor
    reloader: Reloader
    listeners: Listeners
    web: WebServer
    history: HistoryImport
    simulated: bool
    stop_requested: bool
    restart_requested: bool
