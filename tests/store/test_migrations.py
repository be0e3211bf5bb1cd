import sqlite3
import stat
from contextlib import closing

import pytest

from kind.errors import Busy, KinError
from store import Store, migrations

CORE = migrations.scripts()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kin.db"


def open_and_close(path):
    Store(path).db.disconnect()


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_files_are_private_and_writes_are_durable(path):
    open_and_close(path)
    assert mode(path) == 0o600
    path.chmod(0o644)
    db = Store(path).db
    pragmas = ("journal_mode", "synchronous", "fullfsync", "foreign_keys")
    assert [db.execute(f"PRAGMA {each}").fetchone()[0] for each in pragmas] == ["wal", 2, 1, 1]
    assert {mode(each) for each in path.parent.iterdir()} == {0o600}
    db.disconnect()


def test_an_upgrade_is_backed_up_and_a_failed_step_is_undone(path, monkeypatch):
    open_and_close(path)
    sql(path, "INSERT INTO mark VALUES ('kept', '{}')")
    steps = [*CORE, "CREATE TABLE added (a);", "DELETE FROM mark; SELECT * FROM missing;"]
    monkeypatch.setattr(migrations, "scripts", lambda: steps)

    with pytest.raises(KinError, match="missing"):
        open_and_close(path)

    backup = path.with_name(f"kin.db.v{len(CORE)}.bak")
    assert sql(path, "PRAGMA user_version") == [(len(CORE) + 1,)]
    assert sql(backup, "PRAGMA user_version") == [(len(CORE),)]
    assert sql(path, "SELECT id FROM mark") == sql(backup, "SELECT id FROM mark") == [("kept",)]
    assert mode(backup) == 0o600


def assert_refused_untouched(path, cause):
    before = path.read_bytes()
    with pytest.raises(KinError, match=cause):
        open_and_close(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_database_is_refused(path):
    open_and_close(path)
    sql(path, "PRAGMA user_version = 999")
    assert_refused_untouched(path, "newer Kin")


@pytest.mark.parametrize("version", [0, 1, 999])
def test_another_programs_database_is_refused(path, version):
    sql(path, "CREATE TABLE recipe (name)")
    sql(path, f"PRAGMA user_version = {version}")
    assert_refused_untouched(path, "other program")


def test_a_file_that_is_no_database_is_refused(path):
    path.write_text("Dear diary, " * 50)
    assert_refused_untouched(path, "not a database")


def test_a_database_locked_at_the_start_says_so(path, monkeypatch):
    open_and_close(path)
    monkeypatch.setattr("store.db.database._START_TIMEOUT_S", 0)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Busy, match="locked by another process"):
            open_and_close(path)


def test_earlier_imports_get_a_thread_for_each_chat(path, monkeypatch):
    before = next(n for n, script in enumerate(CORE) if "ADD COLUMN thread" in script)
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "scripts", lambda: CORE[:before])
        migrations.migrate(path, 1)
    rows = [  # message id, channel, hour, replaced by, and the thread that it should get
        (f"telegram:{1:032x}", "telegram", 10, "'6'", "guessed:telegram:1"),
        (f"telegram:{2:032x}", "telegram", 12, "NULL", "guessed:telegram:1"),
        (f"telegram:{3:032x}", "telegram", 11, "NULL", "guessed:telegram:3"),
        (f"wechat:{4:032x}:1", "wechat", 13, "NULL", "guessed:wechat:4"),
        ("telegram:7:42", "telegram", 14, "NULL", None),  # live talk, since restored
        ("a correction", "local", 10, "NULL", "guessed:telegram:1"),
    ]
    for seq, (name, channel, hour, replaced_by, _) in enumerate(rows, 1):
        at = f"2025-01-01T{hour}:00:00.000000Z"
        sql(
            path,
            "INSERT INTO source (id, message_id, role, text, at, recorded_at, channel, historical, "
            f"replaced_by) VALUES ('{seq}', '{name}', 'owner', 'hi', '{at}', '{at}', '{channel}', "
            f"1, {replaced_by})",
        )
    open_and_close(path)
    assert sql(path, "SELECT thread FROM source ORDER BY seq") == [row[-1:] for row in rows]
