"""A backup is one SQLite file: the database, with the home's small files in an extra table."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from json import dumps
from pathlib import Path

from kind.errors import Invalid, KinError, NoRoom
from store import migrations
from store.db import faults
from store.db.database import Database

FILES = "home_file"
CREATE_FILES = f"CREATE TABLE IF NOT EXISTS {FILES} (name TEXT PRIMARY KEY, content BLOB NOT NULL)"
_SQLITE = b"SQLite format 3\0"


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def write(database: Path, path: Path) -> None:
    """Copies one snapshot of a database that may be in use. No writer waits for it."""
    path.touch(mode=0o600)
    with _connect(database) as original, _connect(path) as copy:
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
        copy.execute(CREATE_FILES)
        if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'link'").fetchall():
            # WeChat's token stays behind, and so does the window, which is no use without it.
            copy.execute("PRAGMA secure_delete = ON")
            copy.execute("UPDATE link SET reply_token = '', heard_at = NULL WHERE reply_token > ''")


def add_files(path: Path, files: Mapping[str, bytes]) -> None:
    with _connect(path) as copy:
        copy.executemany(f"REPLACE INTO {FILES} VALUES (?, ?)", files.items())


def check(path: Path, *, thoroughly: bool = True) -> None:
    """Raises unless the file is an intact backup that this version of Kin can read."""
    if not is_database(path):
        raise Invalid(
            "it is not a backup. For what `kin export` wrote, use `kin import`",
            zh="它不是备份。`kin export` 导出的文件请用 `kin import` 导入",
        )
    with _connect(path, immutable=True) as backup:
        migrations.version_of(backup, "it")
        if thoroughly and backup.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise Invalid("it is damaged", zh="数据库已损坏")
        backup.execute("SELECT 1 FROM source LIMIT 1").fetchall()


def holds_any(path: Path, source_ids: Collection[str]) -> bool:
    select = "SELECT 1 FROM source WHERE id IN (SELECT value FROM json_each(?)) LIMIT 1"
    with _connect(path, immutable=True) as backup:
        return bool(backup.execute(select, (dumps(list(source_ids)),)).fetchall())


def has_job(path: Path, kind: str) -> bool:
    with _connect(path, immutable=True) as backup:
        return bool(backup.execute("SELECT 1 FROM job WHERE kind = ?", (kind,)).fetchall())


def files_in(db: Database) -> dict[str, bytes] | None:
    """Returns a backup's files, or None if it is no backup or its restore is complete."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", FILES).fetchall():
        return None
    return dict(db.execute(f"SELECT name, CAST(content AS BLOB) FROM {FILES}"))


def set_file(db: Database, name: str, content: bytes) -> None:
    db.execute(f"REPLACE INTO {FILES} VALUES (?, ?)", name, content)


def drop_files(db: Database) -> None:
    db.execute(f"DROP TABLE {FILES}")


@contextmanager
def _connect(path: Path, *, immutable: bool = False) -> Iterator[sqlite3.Connection]:
    address = path.as_uri() + ("?immutable=1" if immutable else "?mode=rw")
    try:
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as connection:
            yield connection
    except sqlite3.OperationalError as error:
        if isinstance(fault := faults.translate(error), NoRoom):
            raise fault from None
        raise KinError(
            f"the database could not be copied or read: {error}",
            zh=f"无法复制或读取数据库：{error}",
        ) from None
    except sqlite3.DatabaseError as error:
        raise Invalid(f"it is damaged: {error}", zh=f"数据库已损坏：{error}") from None
