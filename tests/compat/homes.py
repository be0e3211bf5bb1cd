"""A stored home: one archive for each version of Kin, which is never made again once released.

It holds `home/`, a `backup.db` and an `export.jsonl` of it, and in `answers.json` the time at
which it was left and what the socket said of it then.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.harness import Rig

FOLDER = Path(__file__).parent
HOME = "<home>"  # in an answer, wherever the home is


class Still(Rig):
    """Opens a home and runs none of its jobs."""

    def settle(self):
        pass


def tables(database):
    """Every row of every table, apart from the full-text index and SQLite's own."""
    listed = """SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'
        AND (name NOT LIKE 'search%' OR name = 'search_text')"""
    with closing(sqlite3.connect(database)) as db:
        db.row_factory = sqlite3.Row
        names = [name for (name,) in db.execute(listed)]
        return {name: list(map(dict, db.execute(f'SELECT * FROM "{name}"'))) for name in names}
