"""`kin service`, against a stand-in for systemctl. The real systemd-analyze reads the unit."""

import os
import shlex
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from kind.cli.daemon_process import is_running
from kind.home import Home
from tests.support.programs import need

KEY = {"DEEPSEEK_API_KEY": "sk-made-up"}
_SYSTEMCTL = """#!/bin/sh
shift
echo "$*" >> "$HOME/calls"
if [ "$1" = "$REFUSE" ]; then echo "it cannot be done" >&2; exit 1; fi
"""


class User:
    def __init__(self, cli, folder):
        self._cli, self.folder = cli, folder
        self.unit = folder / ".config/systemd/user/kin.service"
        (folder / "systemctl").write_text(_SYSTEMCTL)
        (folder / "systemctl").chmod(0o755)

    def __call__(self, *arguments, **environ):
        return self._cli(*arguments, **dict.fromkeys(("HOME", "PATH"), str(self.folder)) | environ)

    def calls(self):
        return (self.folder / "calls").read_text().replace(" kin.service", "").splitlines()


@pytest.fixture
def user(cli, tmp_path):
    return User(cli, tmp_path)


def test_install_takes_over_from_a_running_daemon_and_uninstall_leaves_the_home(user, daemon):
    kin = daemon('language = "en"')
    status, out, _ = user("service", "install", https_proxy="http://me:secret@127.0.0.1:1")

    assert status == 0
    assert kin.process.wait(30) == 0
    assert user.calls()[1:] == ["daemon-reload", "enable", "stop", "reset-failed", "start"]
    assert user.unit.read_text() == user("service", "print").out
    assert "enable-linger" in out and "https_proxy" in out and "secret" not in out

    assert user("service", "uninstall").status == 0
    assert user.calls()[-2:] == ["disable --now", "daemon-reload"]
    assert not user.unit.exists() and kin.home.database.exists()
    assert user("service", "uninstall").out == "No service is installed.\n"


def test_systemd_reads_back_the_paths_that_were_meant(user, tmp_path, monkeypatch):
    python = tmp_path / "我的 程序 100%h $HOME" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    home, search = tmp_path / "小 明 %i ${X} \"a\\b' ;", f"{tmp_path}:{python.parent}"
    assert user("service", "install", "--home", home, PATH=f"{search}:.").status == 0

    verify = [need("systemd-analyze"), "verify", "--recursive-errors=no", user.unit]
    read = subprocess.run(verify, capture_output=True, text=True)
    assert (read.returncode, read.stderr) == (0, "")
    dump = subprocess.check_output(
        verify, env={"SYSTEMD_LOG_LEVEL": "debug"}, text=True, stderr=subprocess.DEVNULL
    )
    command = next(line for line in dump.splitlines() if "actors.main" in line)
    words = shlex.split(command.partition("Command Line: ")[2].replace("\\$", "$"))
    assert words == [str(python), "-P", "-m", "actors.main", "--home", str(home)]
    assert f"Environment: PATH={search}\n" in dump


@pytest.mark.parametrize("name", ["a\nExecStartPre=false", os.fsdecode(b"\xd0\xa1\xc3")])
def test_a_path_that_no_unit_can_hold_is_refused(user, tmp_path, name):
    assert "a unit cannot hold" in user("service", "install", "--home", tmp_path / name).err
    assert not user.unit.exists()


@pytest.mark.parametrize(
    ("flags", "typed", "saved"),
    [
        ((), None, False),
        ((), "\n", False),
        ((), "y\n", True),
        ((), "Ｙ\n", True),
        (("--keep-keys",), None, True),
    ],
)
def test_a_key_is_saved_only_with_consent(user, home, monkeypatch, flags, typed, saved):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: typed is not None)
    monkeypatch.setattr(sys.stdin, "readline", lambda: typed)
    out = user("service", "install", *flags, **KEY).out

    file = home / "credentials/DEEPSEEK_API_KEY"
    assert f"LoadCredential=DEEPSEEK_API_KEY:{file}\n" in user.unit.read_text()
    assert "sk-made-up" not in out + user.unit.read_text()
    assert file.exists() == saved == ("has no DEEPSEEK_API_KEY" not in out)
    if saved:
        assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("sk-made-up\n", 0o600)
        assert "reads DEEPSEEK_API_KEY" in user("service", "install").out


def test_every_key_that_the_settings_name_is_a_credential(user, home):
    home.mkdir()
    served = 'base_url = "http://127.0.0.1:1/v1"\nname = "m"\napi_key_env'
    settings = f'[model.roles.reply]\n{served} = "CHAT"\n[embedding]\n{served} = "VECTORS"\n'
    (home / "kin.toml").write_text(settings + '[reach]\nsearch = "bocha"\n')
    lines = user("service", "print").out.splitlines()
    loaded = [Path(line).name for line in lines if line.startswith("LoadCredential=")]
    assert loaded == ["BOCHA_API_KEY", "CHAT", "DEEPSEEK_API_KEY", "VECTORS"]


@pytest.mark.parametrize("environ", [{"PATH": "/nowhere"}, {"REFUSE": "show"}])
def test_without_systemd_nothing_changes_and_another_way_is_named(user, home, environ):
    status, _, err = user("service", "install", "--keep-keys", **KEY, **environ)
    assert status == 1 and "kin-daemon --home" in err
    assert not home.exists() and not user.unit.exists()


@pytest.mark.parametrize("action", ["install", "uninstall"])
def test_the_unit_of_another_home_is_left_alone(user, tmp_path, action):
    user("service", "install", "--home", tmp_path / "other")
    before = user.unit.read_text()
    assert "left as it is" in user("service", action).err
    assert user.unit.read_text() == before


@pytest.mark.parametrize("command", ["chat", "dashboard", "channel pair telegram"])
def test_no_daemon_is_started_behind_the_units_back(user, home, tmp_path, command):
    user("service", "install")
    (tmp_path / "alias").symlink_to(home)
    status, _, err = user(*command.split(), "--home", tmp_path / "alias", REFUSE="start")

    assert status == 1 and "it cannot be done" in err and "journalctl" in err
    assert user.calls().count("start") == 2
    assert not is_running(Home(home))
