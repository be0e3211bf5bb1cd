"""Finds corruption in the database, and discards the parts that can be rebuilt."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from enum import StrEnum

from kind.errors import Damaged
from kind.mind.sources import FORGOTTEN
from store import migrations
from store.db import faults
from store.db.database import Database

_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
_UNINDEXED = f"""
    SELECT 1 FROM source WHERE role != 'internal' AND seq NOT IN (SELECT seq FROM search_text)
    AND replaced_by IS NOT '{FORGOTTEN}'
    AND NOT EXISTS (SELECT 1 FROM job WHERE actor = 'indexer') LIMIT 1"""
_MALFORMED = """
    SELECT 1 FROM vector WHERE typeof(signs) != 'blob' OR typeof(halves) != 'blob'
    OR length(signs) != (length(halves) / 2 + 63) / 64 * 8 LIMIT 1"""
# The high byte of a 16-bit float that is no finite number.
_NOT_FINITE = re.compile(rb"[\x7c-\x7f\xfc-\xff]")


class Part(StrEnum):
    WORDS = "words"
    VECTORS = "vectors"
    RECORDS = "records"  # all that only a backup can bring back


def damaged_parts(db: Database) -> set[Part]:
    """Returns the corrupt parts. It reads the whole file, but blocks no writer."""
    return {part for part in Part if not _is_intact(db, part)}


def _is_intact(db: Database, part: Part) -> bool:
    try:
        with faults.translated():
            for (table,) in db.execute(_TABLES).fetchall():
                check = f'PRAGMA integrity_check("{table}")'
                if _part_of(table) is part and db.execute(check).fetchall() != [("ok",)]:
                    return False
            if part is Part.WORDS:
                _read_every_term(db)
                return not db.execute(_UNINDEXED).fetchall()
            return part is Part.RECORDS or _vectors_are_intact(db)
    except Damaged:
        return False


def discard(db: Database, parts: Iterable[Part]) -> None:
    """Empties the parts, in the caller's transaction. A VACUUM then frees their old pages.

    DROP would have to read the damaged pages, so the tables are deleted from the schema instead.
    """
    wanted = set(parts) - {Part.RECORDS}
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript("\n".join(migrations.scripts()))
        # A virtual table comes first, since it makes its own shadow tables.
        select = "SELECT tbl_name, name, sql FROM sqlite_master ORDER BY rootpage > 0, rowid"
        objects = [each for each in model.execute(select) if _part_of(each[0]) in wanted]
        options = model.execute("SELECT k, v FROM search_config WHERE k != 'version'").fetchall()
    (version,) = db.execute("PRAGMA schema_version").fetchone()
    db.execute("PRAGMA writable_schema = ON")
    try:
        for _, name, _ in objects:
            db.execute("DELETE FROM sqlite_master WHERE name = ?", name)
        db.execute(f"PRAGMA schema_version = {version + 1}")
    finally:
        db.execute("PRAGMA writable_schema = RESET")
    for _, name, create in objects:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", name).fetchall():
            db.execute(create)
    for option in options:
        db.execute("INSERT INTO search (search, rank) VALUES (?, ?)", *option)


def _part_of(table: str) -> Part:
    derived = {"search": Part.WORDS, "vector": Part.VECTORS}
    return derived.get(table.partition("_")[0], Part.RECORDS)


def _vectors_are_intact(db: Database) -> bool:
    if db.execute(_MALFORMED).fetchall():
        return False
    stored = db.execute("SELECT halves FROM vector")
    return not any(_NOT_FINITE.search(halves[1::2]) for (halves,) in stored)


def _read_every_term(db: Database) -> None:
    """Checks the word index by reading it. FTS5's own check is a write, and blocks others."""
    db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms USING fts5vocab(main, search, row)")
    db.execute("SELECT sum(doc) FROM temp.terms").fetchall()
