"""What a minute's tick costs in a home that has lived ten simulated years."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.bench.measuring import latency
from tests.sim.run import live
from tests.sim.setting import Setting
from tests.support.fakes.model import FakeModel
from tests.support.harness import Rig

SEED, DAYS = 9, 3653
_MINUTES = 720


def tick_rows(options):
    """On the rig, so that a tick is timed alone: from its claim to its durable commit."""
    with aged_home(options, Rig) as kin:
        kin.store.db.execute("PRAGMA synchronous = FULL")  # as in the daemon
        kin.chat("我回来了")  # or Kin might be resting, with less to weigh
        times = []
        for _ in range(_MINUTES):
            kin.tick(minutes=1)
            started = time.perf_counter()
            kin.step("ticker")
            times.append(time.perf_counter() - started)
            kin.settle()
    yield latency("A tick after ten simulated years", times, 25)


@contextmanager
def aged_home(options, kind):
    """Kin on a copy of that home, which is lived only once."""
    kept = options.keep / "aged"
    if not kept.exists():
        live(SEED, DAYS, kept)
    with tempfile.TemporaryDirectory(prefix="kin-") as folder, closing(FakeModel()) as model:
        home = Path(shutil.copytree(kept, Path(folder, "home")))
        with closing(sqlite3.connect(home / "kin.db")) as database:
            (at,) = database.execute("SELECT max(recorded_at) FROM change").fetchone()
        settings = f'timezone = "{Setting.of(SEED).zone}"\n{model.settings}'
        with closing(kind(home, settings, at=at)) as kin:
            yield kin
