"""`kin restore`: restores a backup, through the daemon or, if it is stopped, `actors.main`."""

import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

from kind.cli.archive import staged
from kind.cli.launch import is_running
from kind.cli.parser import Parser
from kind.cli.terminal import report
from kind.client import Client, KinError, NotRunning
from kind.home import Home, expanded

_TIMEOUT_S = 120
_POLL_S = 0.1


def configure(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="what `kin backup` wrote")
    parser.epilog = (
        "What it replaces is kept in backups/. What was forgotten stays forgotten, no open "
        "message is sent, and contact is paused until `kin resume`. A running daemon restarts."
    )


def run(options: Namespace) -> None:
    home, file = Home(options.home), expanded(options.file).absolute()
    if not file.is_file():
        raise KinError(f"there is no file {file}")
    before = set(home.backups.glob("*.db"))
    try:
        kin = Client(home.path, timeout_s=None)
    except NotRunning:
        _restore_stopped(file, home)
    else:
        with kin, staged(file, home) as name:
            kin.call("archive.restore", name=name)
        _await_restart(home)
    kept = max(map(str, set(home.backups.glob("*.db")) - before), default=None)
    lines = [f"Restored {file}. Kin will not write first until `kin resume`."]
    if kept:
        lines.append(f"What it replaced is kept as {kept}.")
    report(options, {"restored": str(file), "replaced": kept}, *lines)


def _restore_stopped(file: Path, home: Home) -> None:
    program = [sys.executable, "-P", "-m", "actors.main", "--home", str(home.path)]
    ran = subprocess.run([*program, "--restore", file], capture_output=True, text=True)
    if ran.returncode:
        cause = ran.stderr.strip().rpartition("\n")[2].removeprefix("kin-daemon: ")
        raise KinError(cause or "the restore was interrupted")


def _await_restart(home: Home) -> None:
    deadline = time.monotonic() + _TIMEOUT_S
    while time.monotonic() < deadline:
        if not home.restoring.exists() and is_running(home):
            return
        time.sleep(_POLL_S)
    raise KinError(f"the daemon has not come back from the restore (log: {home.log})")
