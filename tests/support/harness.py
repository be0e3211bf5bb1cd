"""Two ways to run Kin in a test, behind the same calls.

`Process` is the real daemon. `Rig` is the same store, methods and work with no thread, so it is
quick, and a test can run one job at a time.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path

from actors.daemon import Daemon
from actors.registry import ACTORS
from actors.runtime.payloads import Tick
from actors.runtime.runner import run_next
from actors.runtime.world import World
from actors.server import rpc
from config import files
from kind.client import Client, KinError
from kind.clock import SimulatedClock
from kind.home import Home
from store import Store, migrations
from tests.support.forks import ForkedDaemon

BIN = Path(sys.executable).parent
START = "2026-03-02T12:00:00+08:00"  # a Monday
TIMEOUT_S = 30


def clean_environ(**extra):
    """No key, home or service manager of the developer's reaches a test."""
    kept = ("PATH", "HOME", "LANG", "TMPDIR")
    return {name: os.environ[name] for name in kept if name in os.environ} | {"TZ": "UTC"} | extra


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        migrations.migrate(path := Path(folder, "kin.db"), TIMEOUT_S)
        return path.read_bytes()


class Companion:
    """What a test does with Kin, in the words of an owner or a host.

    A new home gets a copy of a migrated database. With `settings=None` it is left as it is.
    """

    def __init__(self, path, settings):
        self.home = Home(path)
        self.home.create()
        self._ids = count(1)
        if settings is not None:
            self.write_settings(settings)
            if not self.home.database.exists():
                self.home.database.touch(mode=0o600)
                self.home.database.write_bytes(_empty_database())

    def write_settings(self, settings):
        web = "" if "[web]" in settings else '\n[web]\nlisten = "127.0.0.1:0"\n'
        # A test that lives for months would copy its database each day.
        backup = "" if "backup" in settings else "\n[backup]\ndaily = false\n"
        self.home.settings.write_text(settings + backup + web, encoding="utf-8")

    def new_id(self):
        return f"test-{next(self._ids)}"

    def now(self):
        return datetime.fromisoformat(self.call("status")["now"])

    def hear(self, text, **fields):
        """The owner says something to a host."""
        message = {"id": self.new_id(), "role": "owner", "text": text} | fields
        source_id = self.call("message.add", **message)["source_id"]
        self.settle()
        return source_id

    def chat(self, text):
        source_id = self.call("chat.send", id=self.new_id(), text=text)["source_id"]
        self.settle()
        return source_id

    def skip(self, **span):
        """Jumps ahead, as a laptop does that slept. Unlike `tick`, it waits for what follows."""
        self.tick(**span)
        self.settle()

    def live(self, step=timedelta(minutes=30), **span):
        """Lets time pass, a step at a time."""
        left = timedelta(**span)
        while left:
            self.skip(seconds=min(step, left).total_seconds())
            left -= min(step, left)

    def feel(self, evidence=None, motivations=None, **values):
        event = self._command(evidence) | {"values": values, "motivations": motivations or {}}
        return self.call("affect.record", event=event)

    def want(self, content, evidence=None, hours=24, **fields):
        request = self._command(evidence) | {
            "action": "create",
            "content": content,
            "topic": content,
            "kind": "contact",
            "strength": 80,
            "expires_at": (self.now() + timedelta(hours=hours)).isoformat(),
            "completion": "it has been said",
        }
        return self.call("desire.manage", request=request | fields)["desire_id"]

    def move_desire(self, desire_id, action, **fields):
        evidence = self.desire(desire_id)["evidence_ids"][0]  # a new one would wait for the actors
        request = self._command(evidence) | {"action": action, "desire_id": desire_id}
        return self.call("desire.manage", request=request | fields)

    def score(self, dimension):
        return self.call("state")["dimensions"][dimension]["value"]

    def desire(self, desire_id):
        return self.call("why", subject=desire_id)["entry"]

    def messages(self, kind="proactive"):
        return [each for each in self.call("outbox.list")["messages"] if each["kind"] == kind]

    def _command(self, evidence):
        evidence = evidence or self.hear("最近在学做面包", historical=True)
        return {"command_id": self.new_id(), "evidence_ids": [evidence], "reason": "a test"}


class Rig(Companion):
    def __init__(self, path, settings="", at=START, environ=None):
        super().__init__(path, settings)
        config = files.load(self.home.settings, self.home.persona)
        self.store = Store(self.home.database)
        self.store.db.execute("PRAGMA synchronous = OFF")  # no test cuts the power
        self.clock = SimulatedClock(datetime.fromisoformat(at))
        self.world = World(self.home, self.store, self.clock, config, environ or {})
        self.daemon = Daemon(self.world)
        self.daemon.open_home()
        self.settle()

    def call(self, method, /, **params):
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        response = json.loads(rpc.respond(line.encode(), self.daemon))
        if "error" in response:
            error = response["error"]
            raise KinError(error["message"], zh=error.get("data", {}).get("zh"))
        return response["result"]

    def step(self, actor):
        """Runs one job of one actor, and says whether there was one."""
        return run_next(next(spec for spec in ACTORS if spec.name == actor), self.world)

    def settle(self):
        for _ in range(1000):
            if not any(run_next(spec, self.world) for spec in ACTORS):
                return
        raise AssertionError("the actors never came to rest")

    def tick(self, **span):
        self.clock.advance(timedelta(**span).total_seconds())
        with self.store.write():
            self.world.enqueue(Tick())

    def close(self):
        self.store.db.disconnect()


def _installed_daemon(arguments, **options):
    return subprocess.Popen([BIN / "kin-daemon", *arguments], **options)


class Process(Companion):
    """The real daemon. It is forked, unless `forked=False` asks for the installed program."""

    def __init__(self, path, settings="", at=START, environ=None, forked=True):
        super().__init__(path, settings)
        self.environ = clean_environ(**environ or {})
        self._popen = ForkedDaemon if forked else _installed_daemon
        self.process = self.client = self.notify = None
        self.start(at)

    def start(self, at):
        """Starts the daemon, on the real clock if `at` is None, and waits to be told READY."""
        self.launch(at)
        assert self.is_ready(), self.home.log.read_text()
        self.client = Client(self.home.path)

    def launch(self, at):
        if self.notify:
            self.notify.close()
        path = self.home.path / "notify"
        path.unlink(missing_ok=True)
        self.notify = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.notify.bind(str(path))
        clock = ["--simulated-clock", str(at)] if at else []
        with self.home.log.open("a") as log:
            self.process = self._popen(
                ["--home", self.home.path, *clock],
                env=self.environ | {"NOTIFY_SOCKET": str(path)},
                stderr=log,
            )

    def is_ready(self, within_s=TIMEOUT_S):
        self.notify.settimeout(within_s)
        try:
            return self.notify.recv(100) == b"READY=1"
        except (BlockingIOError, TimeoutError):
            return False

    def call(self, method, /, **params):
        return self.client.call(method, **params)

    def settle(self, *actors):
        self.call("settle", actors=actors or None, timeout_s=TIMEOUT_S)

    def tick(self, **span):
        self.call("clock.advance", seconds=timedelta(**span).total_seconds())

    def stop(self, how=signal.SIGTERM):
        self.client.close()
        self.process.send_signal(how)
        status = self.process.wait(TIMEOUT_S)
        self.notify.close()
        return status

    def restart(self, how=signal.SIGKILL, at=None):
        at = at or self.now().isoformat()
        self.stop(how)
        self.start(at)

    def close(self):
        self.stop(signal.SIGKILL)
