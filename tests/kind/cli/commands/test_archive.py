"""`kin forget`, `export`, `import`, `backup` and `restore`, as an owner runs them."""

import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from actors.services.backup import archive
from kind.home import Home
from tests.scenarios.steps import draft_only, states
from tests.support.harness import Process, Rig

INTERVIEW = "明天下午三点面试，好紧张"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("flags", "stdin", "status", "left"),
    [
        ([], io.StringIO("y\n"), 1, 2),
        ([], Terminal("\n"), 1, 2),
        (["--dry-run", "--yes"], Terminal("y\n"), 0, 2),
        ([], Terminal("y\n"), 0, 1),
        (["--yes"], io.StringIO(), 0, 1),
    ],
)
def test_forget_erases_only_when_told_to(daemon, cli, monkeypatch, flags, stdin, status, left):
    kin = daemon()
    kin.hear(INTERVIEW)
    kin.hear("明天吃面")
    monkeypatch.setattr("sys.stdin", stdin)
    assert cli("forget", "面试", *flags).status == status
    assert kin.call("status")["sources"] == left


def test_correct_names_what_goes_under_review(daemon, cli):
    kin = daemon()
    source_id = kin.hear(INTERVIEW)
    [concern] = kin.call("state")["concerns"]
    assert concern["id"] in cli("correct", source_id, "面试是后天").out


def test_an_export_is_whole_in_an_empty_home_and_messages_in_another(daemon, cli, home, tmp_path):
    kin, export = daemon(), tmp_path / "kin.jsonl"
    kin.hear(INTERVIEW)
    kin.call("source.forget", source_id=kin.hear("不该说的话", id="gone"))
    kin.live(hours=30)
    assert cli("export", export).status == 0
    assert export.stat().st_mode & 0o777 == 0o600
    assert cli("export").out == export.read_text()
    export.write_bytes(b"\xef\xbb\xbf" + export.read_bytes().replace(b"\n", b"\r\n"))

    with closing(Process(home.with_name("new"), at=kin.now().isoformat())) as new:
        assert "已完整导入" in cli("import", export, "--home", new.home.path).out
        new.settle()
        assert new.call("why", subject="last") == kin.call("why", subject="last")
        assert new.call("state")["dimensions"] == kin.call("state")["dimensions"]
        assert INTERVIEW in [hit["text"] for hit in new.call("recall", query="面试")["hits"]]
        assert new.call("message.add", id="gone", role="owner", text="不该说的话")["duplicate"]
        assert new.call("chat.inbox")["bubbles"] == []
        assert "新增 0 条" in cli("import", export, "--home", new.home.path).out

    with closing(Process(home.with_name("lived"))) as lived:
        lived.hear("你好", id="hello")
        assert "只导入了消息" in cli("import", export, "--home", lived.home.path).out
        lived.settle()
        assert lived.call("status")["sources"] == kin.call("status")["sources"] + 1
        assert lived.call("state")["concerns"] == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:2], "{oops", *lines[3:]], "line 3"),
        (lambda lines: ['{"kin_export": 99, "schema": 1}', *lines[1:]], "newer Kin"),
    ],
)
def test_a_bad_export_is_refused(daemon, cli, tmp_path, spoil, cause):
    daemon('language = "en"').hear(INTERVIEW)
    (tmp_path / "bad").write_text("\n".join(spoil(cli("export").out.splitlines())))
    ran = cli("import", tmp_path / "bad")
    assert (ran.status, cause in ran.err) == (1, True)


@pytest.mark.usefixtures("forked_restore")
def test_a_restore_in_a_new_home_sends_nothing_and_appraises_nothing(rig, cli, home):
    kin = rig('language = "en"')
    kin.hear(INTERVIEW)
    kin.tick(hours=29)
    draft_only(kin)
    kin.call("message.add", id="late", role="owner", text="后天考试，好担心")
    kin.home.memory.write_text("likes cats")
    kin.home.portrait.write_bytes(b"\xff\xd8\0")
    backup, new_home = kin.call("archive.backup")["path"], home.with_name("new")

    ran = cli("restore", backup, "--home", new_home)
    assert (ran.status, "Start Kin first" in ran.out) == (0, True)

    with closing(Process(new_home, None, at=kin.now().isoformat())) as new:
        new.live(hours=2)
        status = new.call("status")
        assert (status["language"], status["pause"]["paused"]) == ("en", True)
        assert new.home.memory.read_text() == "likes cats"
        assert new.home.portrait.read_bytes() == b"\xff\xd8\0"
        assert len(new.call("state")["concerns"]) == 1
        new.call("contact.resume")
        new.live(hours=2)
        assert [set(states(each)) for each in new.messages()] == [{"unconfirmed"}]


def test_a_reminder_that_went_after_the_backup_does_not_go_again(rig, home):
    kin, new_home = rig(), Home(home.with_name("new"))
    kin.call("reminder.set", id="pills", text="吃药", at="2026-03-02T13:00+08:00", repeat="daily")
    new_home.create()
    archive.stage_restore(Path(kin.call("archive.backup")["path"]), new_home)
    archive.finish_restore(new_home, kin.now())

    with closing(Rig(new_home.path, None, at="2026-03-02T14:00+08:00")) as new:
        assert new.messages("reminder") == []
        new.skip(hours=23)
        assert len(new.messages("reminder")) == 1


def newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(b""), "not a backup"),
        (newer, "newer Kin"),
    ],
)
@pytest.mark.usefixtures("forked_restore")
def test_a_bad_backup_is_refused_with_nothing_lost(rig, cli, spoil, cause):
    kin = rig('language = "en"')
    backup = Path(kin.call("archive.backup")["path"])
    kin.hear(INTERVIEW)
    kin.close()
    spoil(backup)
    ran = cli("restore", backup)
    assert (ran.status, cause in ran.err) == (1, True)
    assert rig().call("status")["sources"] == 1


@pytest.mark.usefixtures("forked_restore")
def test_a_damaged_database_can_be_restored_over_and_is_kept(rig, cli):
    kin = rig()
    kin.hear(INTERVIEW)
    backup = kin.call("archive.backup")["path"]
    kin.close()
    kin.home.database.write_bytes(b"ruined" * 1000)
    kept = json.loads(cli("restore", backup, "--json").out)["replaced"]
    assert Path(kept).read_bytes() == b"ruined" * 1000
    assert rig().call("status")["sources"] == 1


@pytest.mark.parametrize(
    "command",
    ["import", "persona import", "restore", "backup", "export", "status --home"],
)
def test_a_tilde_that_names_no_user_is_part_of_the_path(
    cli, daemon, command, tmp_path, monkeypatch
):
    daemon()
    monkeypatch.chdir(tmp_path)
    status, _, err = cli(*command.split(), "~Downloads/file")
    assert status == 1
    assert "~Downloads" in err
