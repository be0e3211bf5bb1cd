"""What Kin needs of the SQLite library that Python is linked to."""

import sqlite3
from contextlib import closing

from kind.errors import KinError

# The first to check one table alone, by which `integrity` tells a damaged index from lost records.
MIN_VERSION = (3, 33)
# A build of any version may leave these out.
_EXTENSIONS = {
    "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)",
    "JSON": "SELECT value FROM json_each('[]')",
}


def check() -> None:
    """Raises `KinError` if this SQLite is too old, or lacks an extension."""
    if sqlite3.sqlite_version_info < MIN_VERSION:
        raise _unfit("is too old")
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, probe in _EXTENSIONS.items():
            try:
                connection.execute(probe)
            except sqlite3.OperationalError:
                raise _unfit(f"was built without {name}") from None


def _unfit(fault: str) -> KinError:
    major, minor = MIN_VERSION
    return KinError(
        f"this Python's SQLite {sqlite3.sqlite_version} {fault}. Kin needs {major}.{minor} or "
        f"later, with {' and '.join(_EXTENSIONS)}: upgrade the system's SQLite, or install Kin "
        "with a Python that brings its own, such as uv's or conda's"
    )
