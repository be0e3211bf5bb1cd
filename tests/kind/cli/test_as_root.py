"""An administrator's commands, in the home of a kin@.service instance."""

import os

import pytest

from kind.channels import credentials
from kind.cli import unit
from kind.cli.daemon_process import is_running
from kind.home import Home

SERVICE = 64_000

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@as_root
def test_what_root_writes_in_a_home_is_its_owner_s(cli, daemon, home, tmp_path):
    def owners():
        return {path.name: path.lstat().st_uid for path in home.rglob("*")}

    kin, backup = daemon(), tmp_path / "backup.db"
    assert cli("backup", backup).status == 0
    kin.stop()
    kin.home.settings.unlink()
    for path in (home, *home.rglob("*")):
        os.lchown(path, SERVICE, SERVICE)

    assert cli("init").status == 0
    credentials.save("TELEGRAM_BOT_TOKEN", "made-up", kin.home)
    kin.home.new_staged()
    assert {"kin.toml", "persona.toml", "TELEGRAM_BOT_TOKEN"} <= owners().keys()
    assert set(owners().values()) == {SERVICE}
    assert cli("restore", backup).status == 0
    assert set(owners().values()) == {SERVICE}


@as_root
@pytest.mark.parametrize("name", ["kin.toml", ".kin.toml.partial", "credentials/TOKEN"])
def test_root_follows_no_link_in_another_user_s_home(cli, home, tmp_path, name):
    outside, link = tmp_path / "outside", home / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(outside)
    os.lchown(home, SERVICE, SERVICE)
    status, _, err = cli("init")
    assert status == 1
    assert f"{link} is a link" in err
    assert not outside.exists()

    os.lchown(home, 0, 0)
    assert cli("init").status == 0


def test_a_stopped_instance_is_not_started_outside_its_sandbox(cli, home, monkeypatch):
    monkeypatch.setattr(unit, "INSTANCES", home.resolve().parent)
    status, _, err = cli("dashboard")
    assert status != 0
    assert f"systemctl start kin@{home.name}" in err
    assert not is_running(Home(home))
