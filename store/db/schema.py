"""Introspects the live schema, for code that must not miss a table."""

import sqlite3
from typing import NamedTuple

from store.db.database import Database

# Derived from the sources, and rebuilt after an import. So is every full-text table.
DERIVED = frozenset({"search_text", "vector"})
# Maintained by triggers as rows are inserted.
COUNTED = frozenset({"tally"})
# Work under way, and the pairing with this home's bots. Neither means anything in another home.
TRANSIENT = frozenset({"job", "link"})
# A full-text table, which has no page of its own, and the tables that FTS5 keeps it in.
_FULL_TEXT_PARTS = ("", "_config", "_content", "_data", "_docsize", "_idx")


class Column(NamedTuple):
    type: str
    nullable: bool
    unique: bool


def kept_tables(connection: sqlite3.Connection) -> list[str]:
    """Returns the tables that an export holds: all that cannot be rebuilt."""
    # pragma_table_list would tell the kinds of table apart, but it needs SQLite 3.37.
    select = "SELECT name, rootpage FROM sqlite_master WHERE type = 'table'"
    tables = connection.execute(f"{select} AND name NOT LIKE 'sqlite%'").fetchall()
    full_text = {name + part for name, page in tables if not page for part in _FULL_TEXT_PARTS}
    return sorted({name for name, _ in tables} - full_text - DERIVED - COUNTED - TRANSIENT)


def columns(db: Database, table: str) -> dict[str, Column]:
    select = (
        "SELECT part.name FROM pragma_index_list(?) AS list, pragma_index_info(list.name) AS part "
        'WHERE list."unique"'
    )
    unique = {name for (name,) in db.execute(select, table)}
    described = db.execute('SELECT name, type, "notnull" FROM pragma_table_info(?)', table)
    return {name: Column(kind, not needed, name in unique) for name, kind, needed in described}


def cascades(db: Database, table: str) -> bool:
    """Whether a table has a foreign key with ON DELETE CASCADE."""
    select = "SELECT 1 FROM pragma_foreign_key_list(?) WHERE on_delete = 'CASCADE'"
    return bool(db.execute(select, table).fetchall())
