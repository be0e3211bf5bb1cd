"""What every way of starting the daemon shares: its command, and how to tell how it went."""

import os
import re
import sys
from pathlib import Path

from kind.client import Client, NotRunning
from kind.home import Home

START_TIMEOUT_S = 120  # a migration begins with a backup
POLL_S = 0.05
FATAL = "kin-daemon: "  # begins the line with which a daemon gives up


def command(home: Home) -> list[str]:
    # -P: a `config` or `store` in the current folder is not ours.
    return [sys.executable, "-P", "-m", "actors.main", "--home", str(home.path)]


def search_path() -> str:
    """The shell's PATH, for a service: that is where Codex, Kimi and their Node were found."""
    folders = dict.fromkeys(each for each in os.get_exec_path() if Path(each).is_absolute())
    return os.pathsep.join(folders)


def unwritable(*paths: str) -> str | None:
    """Returns the first path that no service's file can hold."""
    return next((each for each in paths if re.search("[\x00-\x1f\x7f\ud800-\udfff]", each)), None)


def is_running(home: Home) -> bool:
    try:
        Client(home.path).close()
    except NotRunning:
        return False
    return True


def log_since(home: Home, start: int) -> str:
    with home.log.open("rb") as log:
        log.seek(start)
        return log.read().decode(errors="replace")


def last_words(logged: str) -> str:
    return logged.strip().rpartition("\n")[2].removeprefix(FATAL) or "it gave no cause"
