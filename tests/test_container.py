"""The image's own command and health check, run with no container around them."""

import json
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

from config import files
from kind.errors import Invalid, KinError
from tests.support.harness import BIN, TIMEOUT_S, clean_environ

DOCKERFILE = (Path(__file__).parents[1] / "Dockerfile").read_text().replace("\\\n", "")
HEALTH_CHECK, COMMAND = map(json.loads, re.findall(r"CMD (\[.*\])$", DOCKERFILE, re.MULTILINE))


@pytest.mark.daemon
def test_a_first_visit_and_a_clean_stop(environ, home):
    def run(*command):
        return subprocess.run(command, env=environ, cwd=home, capture_output=True, text=True)

    assert run(*HEALTH_CHECK).returncode == 1
    with subprocess.Popen(COMMAND, env=environ, cwd=home, stderr=subprocess.PIPE) as first:
        try:
            assert any(b"is ready" in line for line in first.stderr)
            assert run(*HEALTH_CHECK).returncode == 0
            settings = files.load_settings(home / "kin.toml")
            assert (settings.language, str(settings.timezone)) == ("zh", "Asia/Shanghai")

            address = run("kin", "dashboard", "--no-browser").stdout.split()[-1]
            port = environ["KIN_WEB_LISTEN"].split(":")[1]
            assert address.startswith(f"http://127.0.0.1:{port}/")
            with httpx.Client(trust_env=False, follow_redirects=True) as browser:
                page = browser.get(address).raise_for_status()
                assert browser.get(page.url, headers={"Host": "example.org"}).status_code == 400
            first.send_signal(signal.SIGTERM)
            assert first.wait(TIMEOUT_S) == 0
        finally:
            first.kill()


def test_a_bad_address_is_named(rig):
    with pytest.raises(Invalid, match="KIN_WEB_LISTEN is 'everywhere'"):
        rig(environ={"KIN_WEB_LISTEN": "everywhere"})


@pytest.mark.daemon
def test_a_taken_port_is_blamed_on_the_variable_and_not_on_the_settings(daemon):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        kin = daemon(environ={"KIN_WEB_LISTEN": f"127.0.0.1:{taken.getsockname()[1]}"})
        status = kin.call("status")
        with pytest.raises(KinError, match="a free port in KIN_WEB_LISTEN"):
            kin.call("dashboard.open")
    assert status["web_error"].startswith("KIN_WEB_LISTEN: ")
    assert status["web_error_text"].endswith("请在 KIN_WEB_LISTEN 里换一个端口")


@pytest.fixture
def environ(home):
    home.mkdir(mode=0o700, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return clean_environ(
        PATH=f"{BIN}:{os.defpath}",
        KIN_HOME=str(home),
        KIN_WEB_LISTEN=f"0.0.0.0:{port}",
        LANGUAGE="zh_CN.UTF-8",
        TZ="Asia/Shanghai",
    )
