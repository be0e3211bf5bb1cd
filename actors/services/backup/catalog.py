"""Names the files in `backups/`, and lists them.

A backup's time is in its name, since forgetting rewrites the file. A daily one also has a serial
number, which tells their order whatever the clock said.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from kind.home import Home
from kind.protocol.archive import BackupFile

DAMAGED = "damaged"  # the prefix of a corrupt database that a restore replaced

_STAMP = "%Y%m%d-%H%M%S"
_STAMPED = re.compile(r"(19|2\d)\d{6}-\d{6}")
_DAILY = re.compile(r"daily-\d{8}-\d{6}-(\d+)\.db")


def unused(home: Home, prefix: str, now: datetime, first_number: int = 1) -> Path:
    home.backups.mkdir(mode=0o700, exist_ok=True)
    paths = (home.backups / f"{prefix}-{now:{_STAMP}}-{n}.db" for n in count(first_number))
    return next(path for path in paths if not path.exists())


def next_daily(home: Home, now: datetime) -> Path:
    last = max((_serial(each.name) for each in dailies(home)), default=0)
    return unused(home, "daily", now, last + 1)


def dailies(home: Home) -> list[BackupFile]:
    """Returns the daily backups, in the order in which they were made."""
    return sorted((each for each in listed(home) if each.daily), key=lambda it: _serial(it.name))


def listed(home: Home) -> list[BackupFile]:
    """Returns the backups, newest first."""
    found = []
    for path in home.backups.glob("*.db"):
        with suppress(FileNotFoundError):  # pruned a moment ago
            if path.is_file() and not path.name.startswith(f"{DAMAGED}-"):
                size, daily = path.stat().st_size, bool(_DAILY.fullmatch(path.name))
                found.append(BackupFile(name=path.name, at=_made_at(path), size=size, daily=daily))
    return sorted(found, key=lambda each: (each.at, each.name), reverse=True)


def _serial(name: str) -> int:
    return int(_DAILY.sub(r"\1", name))


def _made_at(path: Path) -> datetime:
    if stamp := _STAMPED.search(path.name):
        with suppress(ValueError):  # the owner's own digits
            return datetime.strptime(stamp[0], _STAMP).replace(tzinfo=UTC)
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
