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
        raise _unfit("is too old", "版本太旧")
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, probe in _EXTENSIONS.items():
            try:
                connection.execute(probe)
            except sqlite3.OperationalError:
                raise _unfit(f"was built without {name}", f"缺少 {name}") from None


def _unfit(fault: str, zh: str) -> KinError:
    major, minor = MIN_VERSION
    return KinError(
        f"this Python's SQLite {sqlite3.sqlite_version} {fault}. Kin needs {major}.{minor} or "
        f"later, with {' and '.join(_EXTENSIONS)}: upgrade the system's SQLite, or install Kin "
        "with a Python that brings its own, such as uv's or conda's",
        zh=f"这个 Python 的 SQLite {sqlite3.sqlite_version} {zh}。Kin 需要 {major}.{minor} 以上，"
        f"并带有 {' 和 '.join(_EXTENSIONS)}：请升级系统的 SQLite，"
        "或改用自带 SQLite 的 Python（如 uv 或 conda 的）来安装 Kin",
    )
