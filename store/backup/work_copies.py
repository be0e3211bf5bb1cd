"""The files of works inside a backup. They are copied one at a time, as each may be 20 MiB."""

from collections.abc import Iterator
from pathlib import Path

from store.db.database import Database

_CREATE = "CREATE TABLE IF NOT EXISTS work_copy (id TEXT PRIMARY KEY, content BLOB NOT NULL)"


def put(db: Database, work_id: str, file: Path) -> None:
    db.execute(_CREATE)
    db.execute("REPLACE INTO work_copy VALUES (?, ?)", work_id, file.read_bytes())


def ids(db: Database) -> list[str]:
    has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'work_copy'").fetchall()
    return db.column("SELECT id FROM work_copy") if has_table else []


def remove(db: Database, work_id: str) -> None:
    db.execute("DELETE FROM work_copy WHERE id = ?", work_id)


def take_all(db: Database) -> Iterator[tuple[str, bytes]]:
    """Yields each file's work id and content, and then drops their table."""
    for work_id in ids(db):
        select = "SELECT id, CAST(content AS BLOB) FROM work_copy WHERE id = ?"
        yield from db.execute(select, work_id).fetchall()
    db.execute("DROP TABLE IF EXISTS work_copy")
