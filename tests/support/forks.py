"""Starts `kin-daemon` by forking a server that has done its imports and built its schemas.

Those are most of a start. What is left is the work in the home, which is what tests are about.
"""

import gc
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import cache
from pathlib import Path


class ForkedDaemon(subprocess.Popen):
    """A `Popen` of `kin-daemon`, given its arguments alone. It takes `env` and the streams."""

    def _execute_child(self, args, _exe, _pre, _close, _fds, _cwd, env, _info, _flags, _sh, *rest):
        pipes = rest[:6]
        stdin, _, _, stdout, _, stderr = pipes
        streams = [own if fd == -1 else fd for own, fd in enumerate((stdin, stdout, stderr))]
        self._line, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(_server(), [b"!"], [theirs.fileno(), *streams])
        self._close_pipe_fds(*pipes)
        request = [list(map(str, args)), dict(os.environ if env is None else env), str(Path.cwd())]
        self._line.sendall(json.dumps(request).encode() + b"\n")
        self.pid = self._read_number()

    def _read_number(self):
        raw = self._line.recv(4, socket.MSG_WAITALL)
        assert raw, "the fork server has died"
        return int.from_bytes(raw, signed=True)

    def poll(self, within_s=0):
        if self.returncode is None and select.select([self._line], [], [], within_s)[0]:
            with self._line:
                self.returncode = self._read_number()
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout and max(timeout, 0)) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode


@cache
def _server():
    """The socket of this process's server, which ends when the socket closes."""
    from tests.support.harness import clean_environ

    ours, theirs = socket.socketpair()
    with theirs:
        _server.process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            env=clean_environ(),
            stdin=theirs,
            stdout=subprocess.DEVNULL,
        )
    return ours


def _warm_up():
    """Fills the caches that every daemon would fill for itself. It starts no thread."""
    from kind.records import Record
    from tests.support.harness import Rig

    records = [Record]
    for record in records:
        records += record.__subclasses__()
        record.model_rebuild(raise_errors=False)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Rig(Path(folder), 'timezone = "UTC"')) as kin,
    ):
        kin.chat("我明天有个面试，有点紧张")
        kin.chat("I have an interview tomorrow, and I am nervous")
        kin.live(hours=1)
    gc.collect()
    gc.freeze()


def _serve():
    """Returns only in a new daemon, which then has its arguments, environment and streams."""
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while fds := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            requests.close()
            return _fork_and_watch(*fds)
        for fd in fds:
            os.close(fd)
    os._exit(0)


def _fork_and_watch(line_fd, *streams):
    """Only a parent can learn an exit status, so one stays behind to pass it on."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with socket.socket(fileno=line_fd) as line, line.makefile("rb") as lines:
        arguments, environ, folder = json.loads(lines.readline())
        if pid := os.fork():
            try:
                for fd in streams:
                    os.close(fd)
                line.sendall(pid.to_bytes(4))
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                line.sendall(status.to_bytes(4, signed=True))
            finally:
                os._exit(0)
    for number, fd in enumerate(streams):
        os.dup2(fd, number)
        os.close(fd)
    sys.argv = ["kin-daemon", *arguments]
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environ)
    time.tzset()


if __name__ == "__main__":
    from actors.main import main

    _warm_up()
    _serve()
    main()
