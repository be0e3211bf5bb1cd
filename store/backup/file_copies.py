"""The files of works and attachments inside a backup or an export, by work id or by hash.

They are copied one at a time, as each may be 20 MiB.
"""

from store.db.database import Database

TABLE = "work_copy"  # the name is a stored format
CREATE = f"CREATE TABLE IF NOT EXISTS {TABLE} (id TEXT PRIMARY KEY, content BLOB NOT NULL)"


def put(db: Database, key: str, content: bytes) -> None:
    db.execute(CREATE)
    db.execute(f"REPLACE INTO {TABLE} VALUES (?, ?)", key, content)


def ids(db: Database) -> list[str]:
    has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", TABLE).fetchall()
    return db.column(f"SELECT id FROM {TABLE}") if has_table else []


def content(db: Database, key: str) -> bytes:
    [(found,)] = db.rows(f"SELECT CAST(content AS BLOB) FROM {TABLE} WHERE id = ?", key)
    return bytes(found)


def remove(db: Database, key: str) -> None:
    db.execute(f"DELETE FROM {TABLE} WHERE id = ?", key)


def drop(db: Database) -> None:
    db.execute(f"DROP TABLE IF EXISTS {TABLE}")
