"""Starts the daemon detached and waits until it is ready, or stops it."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import filelock

from kind.cli import daemon_process, service_manager, unit
from kind.cli.daemon_process import POLL_S, START_TIMEOUT_S, is_running, last_words, log_since
from kind.cli.terminal import say
from kind.client import Client, NotRunning
from kind.errors import KinError
from kind.home import Home

_STOP_TIMEOUT_S = 20


def ensure_running(home: Home, output: Callable[[str], None] = say) -> None:
    """Starts the daemon if none runs. On first use, also writes what `kin init` would."""
    if not home.settings.exists():
        from kind.cli.first_run import write_default_config  # brings in pydantic

        for line in write_default_config(home):
            output(line)
    if is_running(home):
        return
    if (real := home.path.resolve()).parent == unit.INSTANCES:  # or it would run as root
        raise NotRunning(
            f"this home is systemd's to start: `systemctl start kin@{real.name}`",
            zh=f"这个主目录要由 systemd 启动：`systemctl start kin@{real.name}`",
        )
    try:
        if (manager := service_manager.current()).serves(home):
            manager.start(home)
        else:
            launch(home, os.environ)
    except KinError:
        if not is_running(home):  # another command may have started one first
            raise


def stop(home: Home) -> None:
    """Stops the daemon, and waits until it has released the home's lock."""
    with Client(home.path) as kin:
        pid = kin.call("status")["pid"]
        kin.call("daemon.stop")
    try:
        with filelock.FileLock(home.lock, timeout=_STOP_TIMEOUT_S, mode=0o600):
            return
    except filelock.Timeout:
        raise KinError(
            f"the daemon (pid {pid}) still runs after {_STOP_TIMEOUT_S} s",
            zh=f"等了 {_STOP_TIMEOUT_S} 秒，Kin（进程 {pid}）还没有停下",
        ) from None


def launch(home: Home, environ: Mapping[str, str], *arguments: str) -> subprocess.Popen[bytes]:
    home.create()
    home.log.touch(mode=0o600)
    with (
        tempfile.TemporaryDirectory(prefix="kin-") as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notify,
        home.log.open("ab") as log,
    ):
        address, logged_before = str(Path(folder, "notify")), log.tell()
        notify.bind(address)
        notify.settimeout(POLL_S)
        daemon = subprocess.Popen(
            [*daemon_process.command(home), *arguments],
            env={**environ, "NOTIFY_SOCKET": address},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            if not _ready(daemon, notify):
                cause = last_words(log_since(home, logged_before))
                raise KinError(
                    f"the daemon did not start: {cause} (log: {home.log})",
                    zh=f"Kin 没能启动：{cause}（日志：{home.log}）",
                )
        except BaseException:
            daemon.terminate()
            daemon.wait()
            raise
    return daemon


def _ready(daemon: subprocess.Popen[bytes], notify: socket.socket) -> bool:
    deadline = time.monotonic() + START_TIMEOUT_S
    while daemon.poll() is None and time.monotonic() < deadline:
        with suppress(TimeoutError):
            if notify.recv(100) == b"READY=1":
                return True
    return False
