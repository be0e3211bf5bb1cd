"""One process of Kin's, with no threads, which can be killed at any commit."""

from contextlib import contextmanager

from actors.daemon import Daemon
from actors.registry import ACTORS
from actors.runtime.payloads import Tick
from actors.runtime.queue_actor import Heartbeat, QueueActor
from actors.runtime.runner import run_next
from actors.runtime.world import World
from actors.server.listeners.inbound import InboundHandler
from actors.services.backup import archive
from config import files
from kind.clock import Clock
from store import Store
from tests.sim.faults import Crash
from tests.sim.setting import ENVIRON
from tests.support.harness import Rig


class Paced(Clock):
    """A simulated clock that Kin takes for the real one."""

    def __init__(self, clock):
        self.now = clock.now


class Process:
    """All that it holds in memory goes with it. Only the home is left for the next."""

    def __init__(self, home, clock, random, faults, committed):
        self._random, self._faults, self._committed = random, faults, committed
        self._dead = False
        self._working = set()
        archive.finish_restore(home, clock.now())
        self.store = store = Store(home.database)
        store.db.execute("PRAGMA synchronous = OFF")  # a crash is no power cut
        store.db.token_hex = lambda size: random.randbytes(size).hex()
        self._write = store.db.write
        store.write = store.db.write = self._fragile_write
        config = files.load(home.settings, home.persona)
        self.world = World(home, store, clock, config, ENVIRON, random=random)
        self.daemon = Daemon(self.world)
        self.inbound = InboundHandler("telegram", self.world, lambda: False)

    call = Rig.call
    close = Rig.close

    def start(self):
        self.daemon.open_home()
        for spec in ACTORS:
            QueueActor(spec, self.world, Heartbeat()).on_start()

    def tick(self):
        with self.store.write():
            self.world.enqueue(Tick())

    def tick_now(self):
        self.tick()
        run_next(next(spec for spec in ACTORS if spec.name == Tick.actor), self.world)

    def reload(self):
        home = self.world.home
        self.world.config = files.load(home.settings, home.persona)

    def work(self):
        """Has one actor that is free run one job. Gives its name, or None if none has any."""
        due = self.store.jobs.busy_actors(self.world.now()) - self._working
        free = [spec for spec in ACTORS if spec.name in due]
        self._random.shuffle(free)
        for spec in free:
            self._working.add(spec.name)
            ran = run_next(spec, self.world)
            self._working.remove(spec.name)
            if ran:
                return spec.name
        return None

    def may_crash(self, fault):
        self._dead = self._dead or self._faults.strikes(fault)
        if self._dead:
            raise Crash

    @contextmanager
    def _fragile_write(self, timeout_s=None, **how):
        if self._dead:  # a `finally` runs, which under `kill -9` it would not
            raise Crash
        outermost = not self.store.db.sql.in_transaction()
        with self._write(timeout_s, **how):
            yield
            if outermost:
                self.may_crash("crash before a commit")
        if outermost:
            self._committed()
            self.may_crash("crash after a commit")
