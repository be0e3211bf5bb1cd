import socket
from argparse import Namespace

import pytest

from config import files
from config.settings import Web
from kind.cli.commands import dashboard
from kind.errors import NotRunning


def test_a_new_home_whose_port_is_taken_gets_another_with_no_question(home, monkeypatch, capsys):
    monkeypatch.setattr(dashboard, "ensure_running", lambda _: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(dashboard, "Web", lambda: Web(listen=f"127.0.0.1:{port}"))
        with pytest.raises(NotRunning):
            dashboard.run(Namespace(home=home))
    assert port < files.load_settings(home / "kin.toml").web.listen.port < port + 20
    assert capsys.readouterr().out == ""


def test_a_supervised_daemon_with_no_settings_keeps_its_port(cli, daemon, monkeypatch):
    kin = daemon(environ={"KIN_WEB_LISTEN": "127.0.0.1:0"})
    kin.home.settings.unlink()
    taken = kin.call("status")["web"].removeprefix("http://")
    monkeypatch.setattr(dashboard, "Web", lambda: Web(listen=taken))
    assert taken in cli("dashboard", "--no-browser").out
    assert files.load_settings(kin.home.settings).web == Web()
