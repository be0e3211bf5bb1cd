"""The process: starting, refusing to start, reloading, stopping, and what systemd is told."""

import signal
import socket
import sqlite3
import stat
import subprocess
import threading
from contextlib import closing

import httpx
import pytest

from actors.runtime.sd_notify import Notifier
from actors.server.reloader import Reloader
from kind.client import KinError
from tests.support.fakes.server import Held
from tests.support.forks import ForkedDaemon
from tests.support.harness import START, TIMEOUT_S, clean_environ


def refusal(home, *arguments):
    with ForkedDaemon(
        ["--home", home, *arguments], env=clean_environ(), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            _, said = process.communicate(timeout=TIMEOUT_S)
        finally:
            process.kill()
    assert process.returncode != 0
    assert "Traceback" not in said
    return said


def told(kin, state):
    """Reads what systemd is told until it is `state`."""
    while kin.notify.recv(100).decode() != state:
        pass


def reloaded(kin):
    kin.process.send_signal(signal.SIGHUP)
    told(kin, "RELOADING=1")
    told(kin, "READY=1")
    return kin.call("status")


def test_it_starts_in_an_empty_home_and_keeps_it_private(daemon):
    kin = daemon(None, forked=False)
    status = kin.call("status")
    assert (status["sources"], status["settings_error"]) == (0, None)
    assert all(actor["alive"] for actor in status["actors"].values())
    for path in (kin.home.socket, kin.home.database):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_second_daemon_is_refused_and_the_first_goes_on(daemon, home):
    kin = daemon()
    assert "已经有一个 Kin 在运行" in refusal(home)
    kin.hear("still here")
    assert kin.home.socket.exists()


def test_a_simulated_clock_is_refused_in_a_home_that_has_really_lived(daemon, home):
    kin = daemon(at=None)
    with pytest.raises(KinError, match="the clock is real"):
        kin.call("clock.advance", seconds=1)
    assert kin.stop() == 0
    assert "真实时钟" in refusal(home, "--simulated-clock", START)


@pytest.mark.daemon
def test_a_start_time_needs_its_zone(home):
    assert "no zone" in refusal(home, "--simulated-clock", "2026-03-02T12:00")


@pytest.mark.daemon
def test_bad_settings_stop_it_from_starting_on_defaults(home):
    home.mkdir()
    (home / "kin.toml").write_text('[contact]\nquiet_hour = "22:00-08:00"')
    assert "contact.quiet_hour：没有这一项" in refusal(home)
    (home / "kin.toml").write_text('language = "en"\n[contact]\nquiet_hour = "22:00-08:00"')
    assert "contact.quiet_hour: unknown key (did you mean quiet_hours?)" in refusal(home)


@pytest.mark.daemon
def test_a_locked_or_newer_database_is_named_and_left_alone(rig, home):
    kin = rig('language = "en"')
    kin.hear("keep this")
    kin.close()
    with closing(sqlite3.connect(kin.home.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked by another process" in refusal(home)
        other.execute("PRAGMA user_version = 999")
        other.execute("COMMIT")
    before = kin.home.database.read_bytes()
    assert "newer Kin" in refusal(home)
    assert kin.home.database.read_bytes() == before


def test_a_bad_edit_keeps_the_last_good_settings(daemon):
    kin = daemon('timezone = "Europe/Paris"')
    kin.write_settings('timezone = "Europe/Pariss"')
    kin.home.persona.write_text('name = "小满"', encoding="utf-8")
    status = reloaded(kin)
    assert (status["timezone"], status["name"]) == ("Europe/Paris", "小满")
    assert "timezone" in status["settings_error"] and "Pariss" in status["settings_error"]
    assert '"Europe/Pariss" 不是时区的名字' in status["settings_error_text"]

    kin.write_settings('timezone = "Asia/Tokyo"')
    status = reloaded(kin)
    assert (status["timezone"], status["settings_error"]) == ("Asia/Tokyo", None)


def test_a_saved_edit_applies_with_no_signal(rig):
    kin, changed = rig(), threading.Event()
    reloader = Reloader(kin.home, kin.world, lambda _: changed.set())
    reloader.start()
    replacement = kin.home.path / "kin.toml.new"  # as editors save
    replacement.write_text('language = "en"')
    replacement.replace(kin.home.settings)
    assert changed.wait(TIMEOUT_S)
    assert kin.world.settings.language == "en"
    kin.world.stopping.set()
    reloader.join(TIMEOUT_S)


def test_the_watchdog_is_fed_until_it_stops(daemon):
    kin = daemon(environ={"WATCHDOG_USEC": "200000"}, forked=False)
    assert [kin.notify.recv(100) for _ in range(3)] == [b"WATCHDOG=1"] * 3
    kin.process.terminate()
    told(kin, "STOPPING=1")
    assert kin.process.wait(TIMEOUT_S) == 0
    assert not kin.home.socket.exists()


def test_a_stuck_actor_starves_the_watchdog(rig, home):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{home}")
        systemd.setblocking(False)
        kin = rig(environ={"NOTIFY_SOCKET": f"@{home}", "WATCHDOG_USEC": "1000000"})
        kin.daemon.beat()
        assert systemd.recv(100) == b"WATCHDOG=1"

        kin.daemon.supervisor.actors["sender"].heartbeat.lease_ends = 0
        kin.daemon.beat()
        with pytest.raises(BlockingIOError):
            systemd.recv(100)


def test_a_watchdog_meant_for_another_process_is_left_alone():
    assert Notifier({"WATCHDOG_USEC": "1000000", "WATCHDOG_PID": "0"}).watchdog_s == 0


def test_sigterm_ends_it_during_a_model_call_and_the_reply_still_comes(daemon, model):
    kin, call = daemon(model.settings), Held()
    model.script("reply", call)
    kin.call("chat.send", id="1", text="在吗")
    call.wait_until_reached()

    assert kin.stop() == 0  # the model has still not answered

    kin.start(START)
    kin.settle()
    assert [each["state"] for each in kin.messages("reply")] == ["accepted"]


def test_healthz_answers_its_own_host_only(daemon):
    url = f"{daemon().call('status')['web']}/healthz"
    assert httpx.get(url, trust_env=False).json()["ok"] is True
    assert httpx.get(url, headers={"Host": "other.example"}, trust_env=False).status_code == 400


def test_a_taken_port_costs_only_the_web_server(daemon):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        kin = daemon(f'[web]\nlisten = "127.0.0.1:{taken.getsockname()[1]}"')
        status = kin.call("status")
        assert "web.listen" in status["web_error"]
        assert "已被别的程序占用" in status["web_error_text"]
    kin.write_settings("")
    status = reloaded(kin)
    assert status["web_error"] is None
    assert httpx.get(f"{status['web']}/healthz", trust_env=False).is_success
