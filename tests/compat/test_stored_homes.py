"""What any version stored, this one opens whole. A failure here is mended by a migration."""

import json
import shutil
import tarfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from actors.main import restore
from kind import __version__
from kind.clock import SimulatedClock
from kind.home import Home
from store import Store, migrations
from tests.compat.activity import ANSWERS, SETTINGS
from tests.compat.homes import FOLDER, HOME, Still, tables
from tests.support.harness import Process, Rig

# Answers that a later rule corrects. The rows behind them are still checked.
CORRECTED = {
    # An open concern holds worry up, and is named as its cause.
    ("0.1.0", "state"): [
        "state.dimensions.worry.value",
        "state.dimensions.worry.reason",
        "state.expression.hints",
    ],
}


class Stored:
    def __init__(self, archive, folder):
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")
        self.version = archive.name.removesuffix(".tar.xz")
        self.folder, self.home = folder, Home(folder / "home")
        text = (folder / "answers.json").read_text(encoding="utf-8")
        answers = json.loads(text.replace(HOME, str(self.home.path)))
        self.at, self.calls = answers["at"], answers["calls"]
        self.secret, self.unanswered = answers["secret"], answers["unanswered"]
        self.rows, self.files = tables(self.home.database), kept_files(self.home)

    def source_id(self, text):
        return next(row["id"] for row in self.rows["source"] if row["text"] == text)


def kept_files(home):
    """The bytes of each work and attachment."""
    paths = [*home.works.rglob("*"), *home.media.rglob("*")]
    return {path.relative_to(home.path): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture(params=sorted(FOLDER.glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path):
    return Stored(request.param, tmp_path)


def losses(before, after, where):
    """A later version may add a field, but neither drop nor change one."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key, value in before.items():
            yield from losses(value, after.get(key, "missing"), f"{where}.{key}")
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for number, pair in enumerate(zip(before, after, strict=True)):
            yield from losses(*pair, f"{where}[{number}]")
    elif after != (pytest.approx(before) if isinstance(before, float) else before):
        yield f"{where} was {before!r:.200}, and is {after!r:.200}"


def migrated_rows(stored):
    """Without the jobs that a migration queued."""
    rows = tables(stored.home.database)
    last = max(job["id"] for job in stored.rows["job"])
    return rows | {"job": [job for job in rows["job"] if job["id"] <= last]}


def assert_readable(kin, stored):
    for name, ledger in kin.store.ledgers.items():
        ids = {row["id"] for row in stored.rows.get(name, ())}
        assert ids <= {entry.id for entry in ledger.all()}, name
        assert all(kin.call("why", subject=each)["steps"] for each in ids), name
    for row in stored.rows["source"]:
        assert kin.store.sources.get(row["id"]).text == row["text"]
    assert not kin.store.db.damaged


def recalled(kin, text):
    return text in json.dumps(kin.call("recall", query=text[:4]), ensure_ascii=False)


def test_this_version_is_stored():
    assert (FOLDER / f"{__version__}.tar.xz").exists(), "run `make fixture`"


def test_no_table_was_left_empty(stored):
    assert [name for name, rows in stored.rows.items() if not rows] == []


def test_every_row_and_field_outlasts_the_migrations(stored):
    with closing(Store(stored.home.database).db.sql) as db:
        assert db.execute_sql("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute_sql("PRAGMA foreign_key_check").fetchall() == []
    assert list(losses(stored.rows, migrated_rows(stored), "kin.db")) == []


def test_a_migration_that_loses_something_is_noticed(stored, monkeypatch):
    careless = "DELETE FROM silence; UPDATE method SET title = '';"
    steps = [*migrations.scripts(), careless]
    monkeypatch.setattr(migrations, "scripts", lambda: steps)
    Store(stored.home.database).db.disconnect()
    lost = sorted(each.split()[0] for each in losses(stored.rows, migrated_rows(stored), ""))
    assert lost == [".method[0].title", ".silence"]


def test_the_socket_says_what_it_said(stored):
    with closing(Still(stored.home.path, None, stored.at)) as kin:
        for method, params, answer in stored.calls:
            lost = losses(answer, kin.call(method, **params), method)
            assert [each.split()[0] for each in lost] == CORRECTED.get((stored.version, method), [])
        assert_readable(kin, stored)


@pytest.mark.daemon
def test_its_jobs_run_and_life_goes_on(stored, model, home):
    model.defaults |= ANSWERS
    shutil.copytree(stored.home.path, home)  # where a socket's path is short enough
    with closing(Process(home, SETTINGS + model.settings, stored.at)) as kin:
        kin.live(hours=1)
        jobs = kin.call("jobs.list")["jobs"]
        assert not {job["id"] for job in jobs} & {row["id"] for row in stored.rows["job"]}
        assert [job for job in jobs if job["error"]] == []
        assert [asked["answer"][0]["text"] for asked in model.briefings["reply"]] == [
            stored.unanswered
        ]
        assert recalled(kin, stored.unanswered) and recalled(kin, stored.secret)

        assert stored.secret in Path(kin.call("archive.export")["path"]).read_text("utf-8")
        kin.call("source.forget", source_id=stored.source_id(stored.secret))
        kin.skip(minutes=10)
        assert not recalled(kin, stored.secret)
        assert stored.secret not in Path(kin.call("archive.export")["path"]).read_text("utf-8")
        assert not kin.call("status")["damaged"]
    for database in home.glob("kin.db*"):
        assert stored.secret.encode() not in database.read_bytes(), database.name


def test_its_backup_is_restored(stored, home):
    Home(home).create()
    clock = SimulatedClock(datetime.fromisoformat(stored.at))
    restore(stored.folder / "backup.db", Home(home), clock)
    with closing(Rig(home, None, stored.at)) as kin:
        assert_readable(kin, stored)
        assert recalled(kin, stored.secret)
        assert kept_files(kin.home) == stored.files
        assert kin.home.memory.read_bytes() == stored.home.memory.read_bytes()


def test_its_export_is_imported_whole(stored, rig):
    kin = rig(SETTINGS, at=stored.at)
    staged = shutil.copy(stored.folder / "export.jsonl", kin.home.new_staged())
    assert kin.call("archive.import", name=staged.name)["whole"]
    kin.settle()
    assert_readable(kin, stored)
    assert recalled(kin, stored.secret)
    # An export of 0.1.0 holds a work's record, and not its file.
    assert kept_files(kin.home) == ({} if stored.version == "0.1.0" else stored.files)
