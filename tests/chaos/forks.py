"""Daemons forked from a process that has done their imports, which are most of a start.

So a life costs a fraction of the time, and a kill during start-up falls on work in the home.
"""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

from tests.support.harness import TIMEOUT_S


class Forks:
    def __init__(self, home, environ):
        self._home, notify = home, home.path.with_name("notify")
        self._notify = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._notify.bind(str(notify))
        self._pid = None
        with home.log.open("a") as log:
            self._parent = subprocess.Popen(
                [sys.executable, "-m", __name__, home.path],
                cwd=Path(__file__).parents[2],
                env=environ | {"NOTIFY_SOCKET": str(notify)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def start(self, at):
        print(at.isoformat(), file=self._parent.stdin, flush=True)
        self._pid = int(self._parent.stdout.readline())

    def is_ready(self, within_s=TIMEOUT_S):
        self._notify.settimeout(within_s)
        try:
            return self._notify.recv(100) == b"READY=1"
        except (BlockingIOError, TimeoutError):
            return False

    def kill(self):
        os.kill(self._pid, signal.SIGKILL)
        self._pid = None
        print(file=self._parent.stdin, flush=True)
        assert int(self._parent.stdout.readline()) == -signal.SIGKILL, self._home.log.read_text()

    def close(self):
        with self._parent, self._notify:
            if self._pid:
                self.kill()


def _serve(home):
    from actors.main import main

    while at := sys.stdin.readline().strip():
        if not (pid := os.fork()):
            sys.argv = ["kin-daemon", "--home", home, "--simulated-clock", at]
            return main()
        print(pid, flush=True)
        sys.stdin.readline()  # until then it is not reaped, so its pid cannot become another's
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
    return None


if __name__ == "__main__":
    _serve(sys.argv[1])
