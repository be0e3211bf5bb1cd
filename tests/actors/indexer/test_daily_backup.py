import shutil
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from actors.services.backup import archive, catalog
from kind.errors import Invalid
from store.backup import backups

SETTINGS = 'language = "en"\ntimezone = "Asia/Shanghai"\nbackup.keep = 3\n'
SECRET = "the code of the safe is zebrafinch"


@pytest.fixture
def kin(rig):
    kin = rig(SETTINGS)
    kin.hear("I am learning to bake")
    return kin


def days(kin):
    """The local dates of the daily backups, in the order in which they were made."""
    zone = kin.world.settings.timezone
    return [f"{each.at.astimezone(zone):%y-%m-%d}" for each in catalog.dailies(kin.home)]


def holding(kin, word):
    return [path.name for path in kin.home.backups.iterdir() if word in path.read_bytes()]


def test_an_empty_home_gets_none_and_a_lived_one_gets_one_a_day_by_default(rig):
    kin = rig("# backups are left at their defaults\n")
    kin.skip(hours=1)
    assert kin.call("backup.list") == {"backups": []}
    kin.hear("最近在学做面包")
    kin.live(hours=5)
    [made] = kin.call("backup.list")["backups"]
    assert made["daily"]
    assert made["size"] == (kin.home.backups / made["name"]).stat().st_size
    assert datetime.fromisoformat(made["at"]) == datetime.fromisoformat("2026-03-02T14:00+08:00")
    archive.stage_restore(kin.home.backups / made["name"], kin.home)


def test_none_is_made_when_they_are_turned_off(rig):
    kin = rig("backup.daily = false\n")
    kin.hear("最近在学做面包")
    kin.skip(days=1)
    assert days(kin) == []


def test_a_laptop_that_sleeps_each_night_keeps_the_last_few_and_all_the_owners(kin):
    own = kin.call("archive.backup")["path"]
    others = [kin.home.backups / "daily-mine.db", kin.home.path / "kin.db.v19.bak"]
    for path in others:
        shutil.copyfile(own, path)
    for _ in range(5):
        kin.skip(days=1)
    assert days(kin) == ["26-03-05", "26-03-06", "26-03-07"]
    assert [each["daily"] for each in kin.call("backup.list")["backups"]].count(False) == 2
    assert all(path.exists() for path in others)


def test_a_tick_looks_at_the_folder_only_once_an_hour(kin, monkeypatch):
    kin.skip(hours=1)
    looks = []
    monkeypatch.setattr(catalog, "listed", lambda home: looks.append(home) or [])
    kin.live(step=timedelta(minutes=10), minutes=50)
    assert looks == []


@pytest.mark.parametrize(("error", "wrong"), [(400, "27-04-08"), (-400, "25-01-28")])
def test_a_clock_that_flips_costs_one_backup_and_the_wrong_date_goes_in_its_turn(kin, error, wrong):
    kin.skip(days=1)
    kin.skip(days=1)
    for _ in range(3):
        kin.skip(days=error)
        kin.skip(days=-error)
    assert days(kin) == ["26-03-03", "26-03-04", wrong]
    for _ in range(3):
        kin.skip(days=1)
    assert days(kin) == ["26-03-05", "26-03-06", "26-03-07"]


def _spoil_the_copy(monkeypatch):
    add_files = backups.add_files

    def spoil(path, files):
        add_files(path, files)
        with path.open("r+b") as file:
            file.seek(path.stat().st_size // 2)
            file.write(b"\xff" * 20_000)

    monkeypatch.setattr(backups, "add_files", spoil)


def _fill_the_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=150_000_000))


@pytest.mark.parametrize(
    ("fault", "cause"), [(_spoil_the_copy, "damaged"), (_fill_the_disk, "150 MB free")]
)
def test_a_failure_deletes_nothing_shows_in_status_and_is_tried_again(kin, fault, cause):
    for _ in range(3):
        kin.skip(days=1)
    with pytest.MonkeyPatch.context() as monkeypatch:
        fault(monkeypatch)
        kin.skip(days=1)
    status = kin.call("status")
    assert cause in status["backup_error"]
    assert status["store_faults"] == [status["backup_error"]]
    assert days(kin) == ["26-03-03", "26-03-04", "26-03-05"]
    assert list(kin.home.staging.iterdir()) == []
    kin.skip(hours=1)
    assert days(kin) == ["26-03-04", "26-03-05", "26-03-06"]
    assert kin.call("status")["backup_error"] is None


def test_a_folder_that_cannot_be_written_to_is_told_in_the_homes_language(rig):
    kin = rig("backup.daily = true\n")
    kin.hear("最近在学做面包")
    kin.home.backups.write_text("a file is in the way")
    kin.skip(days=1)
    assert kin.call("status")["backup_error"].startswith("今天的备份没有做成")


def test_a_copy_that_is_spoiled_while_its_files_are_added_is_refused(kin, monkeypatch):
    kin.home.media.mkdir()
    monkeypatch.setattr(archive, "_add_files", lambda copy, _: copy.write_bytes(b"torn"))
    with pytest.raises(Invalid):
        archive.back_up(kin.home, path := kin.home.path / "copy.db")
    assert not path.exists()


def test_forgetting_cleans_one_backup_at_a_time_and_new_messages_go_in_between(kin):
    secret = kin.hear(SECRET)
    for _ in range(3):
        kin.skip(days=1)
    before = days(kin)
    kin.call("source.forget", source_id=secret)
    kin.call("message.add", id="new", role="owner", text="We saw a heron")
    while not kin.call("recall", query="heron")["hits"]:
        assert kin.step("indexer")
    assert len(holding(kin, b"zebrafinch")) == 2
    kin.settle()
    assert (holding(kin, b"zebrafinch"), days(kin)) == ([], before)


@pytest.mark.parametrize("when", ["before the snapshot", "after it"])
def test_forgetting_reaches_the_backup_that_is_being_made(kin, monkeypatch, when):
    secret, write = kin.hear(SECRET), backups.write
    kin.home.memory.write_text(f"{SECRET}\n")

    def forget_meanwhile(*paths):
        if when == "after it":
            write(*paths)
        kin.call("source.forget", source_id=secret)
        if when != "after it":
            write(*paths)

    monkeypatch.setattr(backups, "write", forget_meanwhile)
    kin.skip(days=1)
    assert (days(kin), holding(kin, b"zebrafinch")) == (["26-03-03"], [])
