"""Runs an executor's program, and kills its whole process group afterwards."""

import os
import selectors
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from kind.executors.contract import Halt, RunFailed

MAX_OUTPUT_BYTES = 8 * 1024 * 1024
_STDERR_BYTES = 4096
_CHUNK_BYTES = 64 * 1024
_POLL_S = 0.1
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ")
# Its input ends when the daemon does, even by SIGKILL, and it then takes the group down.
_GUARD = ("/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"')


class Bounds(Protocol):
    """Where a program runs, and until when. A `Run` is one."""

    @property
    def workdir(self) -> Path: ...

    @property
    def halt(self) -> Callable[[], Halt | None]: ...


@dataclass(frozen=True)
class Ended:
    status: int | None  # None if the run was halted
    stdout: bytes
    stderr: bytes  # its end only


def run_process(
    argv: Sequence[str],
    run: Bounds,
    *,
    stdin: bytes,
    env: Mapping[str, str],
    on_line: Callable[[bytes], None] | None = None,
) -> Ended:
    """Runs until it exits or is halted. `on_line` gets each stdout line, without its ending."""
    output = _Output(on_line)
    with _started(argv, run, stdin, env) as process, selectors.DefaultSelector() as pipes:
        for pipe, take in ((process.stdout, output.out), (process.stderr, output.err)):
            if pipe:
                pipes.register(pipe, selectors.EVENT_READ, take)
        # The program's end counts, not its pipes': a child of its own may hold them open.
        while (status := process.poll()) is None and not run.halt():
            _read(pipes, _POLL_S)
        _kill_group(process)
        for _ in range(MAX_OUTPUT_BYTES // _CHUNK_BYTES):
            if not _read(pipes, 0):
                break
    output.emit_lines(len(output.stdout))
    return Ended(status, bytes(output.stdout), output.stderr)


class _Output:
    def __init__(self, on_line: Callable[[bytes], None] | None) -> None:
        self.stdout, self.stderr = bytearray(), b""
        self._on_line, self._emitted = on_line, 0

    def out(self, chunk: bytes) -> None:
        self.stdout += chunk
        if len(self.stdout) > MAX_OUTPUT_BYTES:
            raise RunFailed("its output is longer than the limit of 8 MiB")
        self.emit_lines(self.stdout.rfind(b"\n", self._emitted) + 1)

    def err(self, chunk: bytes) -> None:
        self.stderr = (self.stderr + chunk)[-_STDERR_BYTES:]

    def emit_lines(self, until: int) -> None:
        if self._on_line and until > self._emitted:
            for line in bytes(self.stdout[self._emitted : until]).splitlines():
                self._on_line(line)
            self._emitted = until


def _read(pipes: selectors.BaseSelector, wait_s: float) -> bool:
    ready = pipes.select(wait_s)
    for key, _ in ready:
        if chunk := os.read(key.fd, _CHUNK_BYTES):
            key.data(chunk)
        else:
            pipes.unregister(key.fileobj)
    return bool(ready)


@contextmanager
def _started(
    argv: Sequence[str], run: Bounds, stdin: bytes, env: Mapping[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    with ExitStack() as stack:
        # A file, unlike a pipe, cannot block on a program that never reads it.
        request = stack.enter_context(tempfile.TemporaryFile())
        request.write(stdin)
        request.seek(0)
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        try:
            process = subprocess.Popen(
                argv,
                stdin=request,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=run.workdir,
                env=inherited | dict(env),
                start_new_session=True,
            )
        except OSError as error:
            raise RunFailed(f"{argv[0]} could not be started: {error.strerror}") from None
        stack.enter_context(process)
        stack.callback(_kill_group, process)
        guard = subprocess.Popen(
            [*_GUARD, str(process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            start_new_session=True,
        )
        stack.enter_context(guard)
        stack.callback(guard.kill)
        yield process


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # nothing of it is left
        os.killpg(process.pid, signal.SIGKILL)
