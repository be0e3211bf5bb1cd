"""Who gets into the dashboard, and what it offers."""

import json
import re
import subprocess
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import httpx
import pytest

from actors.server.dashboard.allowlist import ALLOWED_METHODS, OWNER_METHODS
from actors.server.http import guard
from kind.protocol import METHODS
from tests.support.harness import BIN, clean_environ


def asking(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


@pytest.fixture
def kin(daemon):
    return daemon()


@pytest.fixture
def web(kin):
    with httpx.Client(base_url=kin.call("status")["web"], trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture
def signed_in(kin, web):
    web.get(kin.call("dashboard.open")["url"])
    return web


def test_nothing_is_served_without_the_token(web):
    for path in ("/", "/?ticket=", "/?ticket=guess", "/static/shell/app.js"):
        assert web.get(path).status_code == 401
    assert web.post("/api", json=asking("status")).status_code == 401
    assert "kin dashboard" in web.get("/", headers={"Accept": "text/html"}).text


def test_a_ticket_lets_one_browser_in_and_is_not_the_token(kin, web):
    url = kin.call("dashboard.open")["url"]
    assert kin.home.token.read_text() not in url
    assert "HttpOnly" in web.get(url).headers["Set-Cookie"]
    assert web.get("/").is_success
    web.cookies.clear()
    assert web.get(url).status_code == 401


def test_a_ticket_lapses(monkeypatch):
    tickets = guard.Tickets()
    monkeypatch.setattr(guard, "TICKET_S", 0)
    assert not tickets.redeem(tickets.issue())


def test_a_foreign_host_or_origin_is_refused(kin, signed_in):
    def post(**headers):
        return signed_in.post("/api", json=asking("status"), headers=headers).status_code

    assert post(Origin=kin.call("status")["web"]) == 200
    assert post(Host="kin.example") == 400
    for origin in ("https://kin.example", "http://127.0.0.1:1", "null"):
        assert post(Origin=origin) == 403
    key = {"Authorization": f"Bearer {kin.home.token.read_text()}", "Origin": "app://chat"}
    assert post(**key) == 403
    assert signed_in.get("/v1/models", headers=key).is_success


def test_the_policy_allows_only_the_page_s_own_files(signed_in):
    policy = signed_in.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert signed_in.post("/api", json=asking("status")).headers["Cache-Control"] == "no-store"


def test_the_token_opens_no_method_that_names_a_file_or_stops_kin(signed_in):
    for method in ("archive.export", "archive.restore", "work.register", "daemon.stop"):
        assert signed_in.post("/api", json=asking(method)).json()["error"]["code"] == -32601


def test_the_page_is_offered_just_the_methods_that_it_calls():
    scripts = (files("actors.server.dashboard") / "static").rglob("*.js")
    own = "".join(each.read_text("utf-8") for each in scripts if each.parent.name != "vendor")
    called = set(re.findall(r'(?:\bcall|useCall)\(\s*"([\w.]+)"', own))
    passed_on = METHODS.keys() & re.findall(r'"(\w+\.\w+)"', own)
    assert called | passed_on == ALLOWED_METHODS | OWNER_METHODS <= METHODS.keys()


def test_a_wait_ends_with_the_next_write(kin, signed_in):
    kin.settle()
    since = kin.call("changes.wait")["mark"]
    assert kin.call("changes.wait", since=since)["mark"] == since
    with ThreadPoolExecutor() as pool:
        request = asking("changes.wait", since=since, wait_s=60)
        waiting = pool.submit(signed_in.post, "/api", json=request)
        kin.hear("你好")
        assert waiting.result().json()["result"]["mark"] != since


def test_the_command_opens_a_browser_with_a_ticket_of_its_own(kin, web, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    environ = clean_environ(KIN_HOME=str(kin.home.path), BROWSER=str(browser))
    printed = subprocess.check_output([BIN / "kin", "dashboard"], env=environ, text=True)
    as_json = subprocess.check_output([BIN / "kin", "dashboard", "--json"], env=environ)
    for url in ((tmp_path / "opened").read_text(), printed.split()[-1], json.loads(as_json)["url"]):
        web.cookies.clear()
        assert web.get(url.strip(), follow_redirects=True).is_success


def test_a_file_needs_the_token_never_opens_as_a_page_and_goes_when_forgotten(kin, web):
    page = b"<script>alert(1)</script>"
    types = ("text/html", "image/svg+xml", "image/png", "audio/ogg")
    data = b64encode(page).decode()
    sent = [{"name": '猫";\r\n.html', "media_type": each, "data": data} for each in types]
    source_id = kin.call("chat.send", id="files", attachments=sent)["source_id"]
    paths = [f"/files/attachments/{source_id}/{index}" for index in range(len(types))]
    assert {web.get(path).status_code for path in (*paths, "/files/works/wor_1")} == {401}
    web.get(kin.call("dashboard.open")["url"])
    answers = [web.get(path) for path in paths]
    served = [each.headers["Content-Type"] for each in answers]
    assert served == ["application/octet-stream"] * 2 + ["image/png", "audio/ogg"]
    for each in answers:
        assert (each.content, each.headers["Cache-Control"]) == (page, "no-store")
        assert each.headers["Content-Disposition"].startswith("attachment;")
        assert each.headers["X-Content-Type-Options"] == "nosniff"
    assert web.get(paths[3], headers={"Range": "bytes=1-6"}).content == b"script"
    kin.call("source.forget", source_id=source_id)
    missing = (paths[0], f"/files/attachments/{source_id}/9", "/files/works/wor_1")
    assert {web.get(path).status_code for path in missing} == {404}
