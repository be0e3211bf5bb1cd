"""Damages a database file on purpose."""

import sqlite3
from contextlib import closing
from random import Random


def ruin(database, how, seed):
    """`how` is SQL, or the name of a table whose first page is overwritten."""
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        if " " in how:
            connection.execute(how)
            return
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (size,) = connection.execute("PRAGMA page_size").fetchone()
        select = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = connection.execute(select, (how,)).fetchone()
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(Random(seed).randbytes(size))
