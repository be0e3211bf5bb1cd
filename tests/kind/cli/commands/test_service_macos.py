"""`kin service` as on macOS, against a stand-in for launchctl that runs the agent's program."""

import os
import plistlib
import stat
import sys
from itertools import groupby
from pathlib import Path

import pytest

from kind.cli import daemon_process, launch, launch_agent, service_manager
from kind.cli.daemon_process import is_running
from kind.client import Client
from kind.home import Home

LAUNCHCTL = Path(__file__).parents[3] / "support/fakes/launchctl.py"
SETTINGS = 'language = "en"\nweb.listen = "127.0.0.1:0"\n'


class Mac:
    def __init__(self, cli, folder, home):
        self._cli, self.folder, self.home = cli, folder, Home(home)
        self.agent = folder / "Library/LaunchAgents/local.kin.plist"
        (folder / "launchctl").write_text(f"#!{sys.executable} -IS\n{LAUNCHCTL.read_text()}")
        (folder / "launchctl").chmod(0o755)
        self.home.create()
        self.home.settings.write_text(SETTINGS)

    def __call__(self, *arguments, **environ):
        own = dict.fromkeys(("HOME", "PATH"), str(self.folder))
        return self._cli("--home", self.home.path, *arguments, **own | environ)

    def calls(self):
        """Counts a run of one verb once, since a slow start is asked for again."""
        return [verb for verb, _ in groupby((self.folder / "calls").read_text().split())]


@pytest.fixture
def mac(cli, home, tmp_path, monkeypatch):
    monkeypatch.setitem(service_manager._BY_PLATFORM, sys.platform, launch_agent)
    mac = Mac(cli, tmp_path, home / "Application Support")
    yield mac
    if is_running(mac.home):
        launch.stop(mac.home)


@pytest.mark.daemon
def test_an_agent_is_installed_stopped_started_again_and_removed(mac):
    status, out, err = mac("service", "install", "--keep-keys", DEEPSEEK_API_KEY="sk-made-up")
    assert (status, err) == (0, "") and "under launchd" in out
    assert mac.agent.read_text() == mac("service", "print").out
    assert "sk-made-up" not in mac.agent.read_text()
    assert stat.S_IMODE(mac.home.log.stat().st_mode) == 0o600
    with Client(mac.home.path) as kin:
        assert kin.call("status")["models"]["reply"], "the saved key reached the daemon"

    assert mac("stop").status == 0
    assert plistlib.loads(mac.agent.read_bytes())["KeepAlive"] == {"SuccessfulExit": False}
    assert mac.calls() == ["bootout", "enable", "bootstrap", "kickstart"]
    (mac.folder / "calls").unlink()
    assert mac("dashboard", "--no-browser").status == 0
    assert mac.calls() == ["kickstart"]

    assert "Kin has stopped" in mac("service", "uninstall").out
    assert not is_running(mac.home) and not mac.agent.exists() and mac.home.database.exists()


@pytest.mark.daemon
def test_a_start_that_comes_while_the_last_daemon_exits_is_not_lost(mac, monkeypatch):
    monkeypatch.setattr(daemon_process, "START_TIMEOUT_S", 30)
    (mac.folder / "exiting").touch()
    assert mac("service", "install").err == ""
    assert is_running(mac.home)


@pytest.mark.daemon
def test_a_daemon_that_gives_up_is_reported_with_its_cause(mac):
    mac.home.persona.write_text("nmae = 1\nvioce = 2\n")
    status, _, err = mac("service", "install")
    assert status == 1 and "launchd runs this home" in err and "persona.toml" in err


def test_a_second_install_waits_until_launchd_has_let_the_first_go(mac):
    (mac.folder / "loaded").write_text("")
    err = mac("service", "install", REFUSE="kickstart").err
    assert "kickstart" in err and "it cannot be done" in err
    assert mac.calls() == ["bootout", "enable", "bootstrap", "kickstart"]
    assert not is_running(mac.home)


def test_with_no_login_at_the_screen_nothing_changes(mac):
    assert "no launchd answers" in mac("service", "install", REFUSE="print").err
    assert not mac.agent.exists()


@pytest.mark.parametrize("content", [b"", b"<?xml version='1.0'?><plist", plistlib.dumps([])])
def test_an_agent_that_is_not_this_homes_is_left_alone(mac, content):
    mac.agent.parent.mkdir(parents=True)
    mac.agent.write_bytes(content)
    assert "left as it is" in mac("service", "uninstall").err
    assert mac.agent.read_bytes() == content


def test_paths_stay_text_or_are_refused(mac, tmp_path):
    odd = tmp_path / "小 明 <a>&amp;"
    agent = plistlib.loads(mac("service", "print", "--home", odd).out.encode())
    assert agent["ProgramArguments"][-2:] == ["--home", str(odd)]
    for name in ("a\x01", os.fsdecode(b"\xd0\xa1\xc3")):
        assert "cannot hold" in mac("service", "print", "--home", tmp_path / name).err
