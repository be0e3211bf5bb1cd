"""The running daemon: its parts, started in order and stopped in reverse."""

import logging
import time
from contextlib import suppress
from datetime import datetime
from functools import partial

from actors.indexer import repair
from actors.registry import ACTORS, resume_models, retry_models
from actors.runtime import payloads
from actors.runtime.hooks import HookMetCorruption, run_hook
from actors.runtime.payloads import Tick
from actors.runtime.sd_notify import Notifier
from actors.runtime.supervisor import Supervisor
from actors.runtime.world import World
from actors.server import rpc
from actors.server.history_import import HistoryImport
from actors.server.http.server import WebServer
from actors.server.listeners import Listeners
from actors.server.reloader import Reloader
from actors.services import wrong_clock
from actors.services.backup import recovery
from actors.services.intake import bursts
from config.files import Config
from config.models import ModelRole
from kind.clock import SimulatedClock
from kind.errors import Busy, KinError, NoRoom
from store.tables.singletons import Life

log = logging.getLogger(__name__)

STOP_TIMEOUT_S = 6
_LOOP_S = 0.5


class Daemon:
    def __init__(self, world: World) -> None:
        self.world = world
        self.simulated = isinstance(world.clock, SimulatedClock)
        self.supervisor = Supervisor(ACTORS, world)
        self.reloader = Reloader(world.home, world, self._reconfigured)
        respond = partial(rpc.respond_to_dashboard, daemon=self)
        self.web = WebServer(world, self.supervisor, respond)
        self.listeners = Listeners(world)
        self.history = HistoryImport(world)
        self.notifier = Notifier(world.environ)
        self._ticked_at: datetime | None = None
        # Signal handlers only set these.
        self.stop_requested = self.reload_requested = False
        self.restart_requested = False  # to restore a backup, which needs every actor stopped

    def open_home(self) -> None:
        world = self.world
        recovery.recover(world)
        with world.store.write(timeout_s=5):
            life = world.store.singletons.life.get()
            if self.simulated and life.on_real_clock:
                raise KinError(
                    "this home has run on the real clock; simulate in another one",
                    zh="这个主目录已经用真实时钟运行过，要模拟请换一个主目录",
                )
            born_at = life.born_at or world.now()
            world.store.singletons.life.set(Life(born_at=born_at, on_real_clock=not self.simulated))
        # Damage is left for the tick to meet, since it must not keep Kin from starting.
        with suppress(HookMetCorruption), world.store.write(timeout_s=5):
            run_hook(world, wrong_clock.watch)
        with world.store.write(timeout_s=5):
            resume_models(self.world)
            self._quarantine_strays()
            bursts.renew_holds(world)

    def start(self) -> None:
        self.open_home()
        self.supervisor.start()
        self.reloader.start()
        self.web.start()
        self.listeners.follow_settings()
        self._log_model_endpoints()

    def run(self) -> None:
        watchdog_s = self.notifier.watchdog_s
        while not (self.stop_requested or self.restart_requested):
            self.beat()
            time.sleep(min(_LOOP_S, watchdog_s / 4) if watchdog_s else _LOOP_S)

    def beat(self) -> None:
        """Runs one iteration of the main loop."""
        if self.reload_requested:
            self.reload_requested = False
            self.notifier.send("RELOADING=1")
            self.reloader.reload()
            self.notifier.send("READY=1")
        if self.supervisor.check() and self.notifier.watchdog_s:
            self.notifier.send("WATCHDOG=1")
        self._tick()
        self.history.close_if_abandoned()
        if repair.is_due(self.world):
            with suppress(Busy, NoRoom), self.world.store.write(_LOOP_S):  # or at the next beat
                self.world.enqueue(payloads.RepairIndex())
        self.supervisor.wake_due()

    def stop(self) -> None:
        self.notifier.send("RELOADING=1" if self.restart_requested else "STOPPING=1")
        self.world.stopping.set()
        self.listeners.stop()
        self.web.stop()
        self.history.close()
        self.supervisor.stop(STOP_TIMEOUT_S)
        self.world.store.db.closing.set()
        self.reloader.join(1)
        self.world.store.db.disconnect()

    def _tick(self) -> None:
        # Uses the wall clock, which unlike a timer keeps running while a laptop sleeps.
        minute = self.world.now().replace(second=0, microsecond=0)
        if self.simulated or minute == self._ticked_at:
            return
        try:
            with self.world.store.write(_LOOP_S):
                self.world.enqueue(Tick())
                self._quarantine_strays()
        except Busy:
            return  # the next beat tries again
        except KinError as error:
            log.error("no tick this minute: %s", error)
        self._ticked_at = minute

    def _quarantine_strays(self) -> None:
        actors = {payload_type.kind: spec.name for spec in ACTORS for payload_type in spec.handlers}
        self.world.store.jobs.quarantine_strays(actors, Tick.actor, self.world.now())

    def _reconfigured(self, old: Config) -> None:
        settings = self.world.settings
        self.listeners.follow_settings()
        if settings.web != old.settings.web:
            self.web.stop()
            self.web.start()
        if settings.model != old.settings.model:
            self._log_model_endpoints()
        with self.world.store.write(timeout_s=5):
            self.world.enqueue(Tick())
            if settings.model != old.settings.model:
                retry_models(self.world)

    def _log_model_endpoints(self) -> None:
        for role in ModelRole:
            if endpoint := self.world.endpoint(role):
                sent = "messages, related memories, scores and the persona"
                sent = "pictures and their captions" if role is ModelRole.VISION else sent
                log.info("%s: %s go to %s at %s", role, sent, endpoint.name, endpoint.provider)
