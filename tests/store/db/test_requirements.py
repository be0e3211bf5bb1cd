import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from kind.errors import KinError
from store import migrations
from store.db import requirements, schema


def test_the_daemon_refuses_an_old_sqlite_before_it_touches_the_home(home):
    start = (
        "import sqlite3, actors.main;"
        "sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.32.3', (3, 32, 3);"
        "actors.main.main()"
    )
    command = [sys.executable, "-c", start, "--home", home]
    ended = subprocess.run(
        command, env=os.environ | {"LANGUAGE": "en"}, capture_output=True, text=True, timeout=60
    )
    assert ended.returncode == 1
    assert "SQLite 3.32.3 is too old. Kin needs 3.33 or later" in ended.stderr
    assert not home.exists()


def test_the_minimum_itself_is_enough(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 33, 0))
    requirements.check()


@pytest.mark.parametrize("extension", ["FTS5", "JSON"])
def test_a_missing_extension_is_named(monkeypatch, extension):
    class Lacking(sqlite3.Connection):
        def execute(self, sql):
            if extension in sql.upper():
                raise sqlite3.OperationalError("no such module")
            return super().execute(sql)

    monkeypatch.setattr(sqlite3, "connect", Lacking)
    with pytest.raises(KinError, match=f"built without {extension}"):
        requirements.check()


def test_the_tables_to_export_are_found_without_the_table_list_of_newer_versions():
    def as_before_3_37(action, name, *_):
        return sqlite3.SQLITE_DENY if "table_list" in (name or "") else sqlite3.SQLITE_OK

    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("\n".join(migrations.scripts()))
        connection.execute("CREATE TABLE search_history (query TEXT)")
        connection.set_authorizer(as_before_3_37)
        kept = schema.kept_tables(connection)
    assert {"source", "evidence", "fact"} <= set(kept)
    assert [name for name in kept if name.startswith("search")] == ["search_history"]
