"""Brings a database up to date. Each NNNN_name.sql here is one version, and one transaction.

A released migration is never edited: a later change is a new file.
"""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from kind import disk
from kind.errors import KinError

_REQUIRED_TABLES = {"source", "evidence"}


def scripts() -> list[str]:
    found = sorted(files(__name__).iterdir(), key=lambda each: each.name)
    return [each.read_text(encoding="utf-8") for each in found if each.name.endswith(".sql")]


def version_of(connection: sqlite3.Connection, name: str) -> int:
    """Returns the schema version. Raises for another program's database, or a newer Kin's."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    tables = {table for (table,) in connection.execute("SELECT name FROM sqlite_master")}
    # Other programs number their formats too, so the version alone proves nothing.
    if tables and not (version > 0 and tables >= _REQUIRED_TABLES):
        raise KinError(
            f"{name} is some other program's database. It is untouched",
            zh=f"{name} 是别的程序的数据库，Kin 没有动它",
        )
    if version > (latest := len(scripts())):
        raise KinError(
            f"{name} was written by a newer Kin (format {version}; this one reads up to "
            f"{latest}). It is untouched: upgrade Kin to open it",
            zh=f"{name} 是更新版本的 Kin 写的（格式 {version}，这个版本最高能读 {latest}）。"
            "文件没有动过，请升级 Kin 再打开",
        )
    return version


def migrate(path: Path, timeout_s: float) -> None:
    steps = scripts()
    with closing(sqlite3.connect(path, timeout=timeout_s, isolation_level=None)) as connection:
        version = version_of(connection, str(path))
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript("BEGIN IMMEDIATE; COMMIT")  # learn of a lock now, not mid-chat
        if 0 < version < len(steps):
            _back_up(connection, path.with_name(f"{path.name}.v{version}.bak"))
        for number, script in enumerate(steps[version:], start=version + 1):
            connection.executescript(
                f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number}; COMMIT"
            )


def _back_up(connection: sqlite3.Connection, path: Path) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(partial)) as copy:
            connection.backup(copy)
        disk.replace_durably(partial, path)
    finally:
        partial.unlink(missing_ok=True)
