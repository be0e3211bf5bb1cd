"""What a signed-in browser may do, and `web.token` may not."""

import httpx
import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from actors.server.dashboard.allowlist import ALLOWED_METHODS, OWNER_METHODS
from actors.server.http import guard
from kind.protocol import METHODS
from tests.support.owner import sign_in

OPEN_IN_0_1_0 = """
    affect.history bond bond.figure bond.moments bond.titles bond.touch changes.wait
    channel.list chat.history chat.send chat.shown contact.pause contact.resume events.list
    events.read exploration.list exploration.stop facts.list figure.change figure.settings
    figure.skins graph.find graph.grounds graph.near growth.read growth.revert habits.list
    habits.set habits.undo jobs.list jobs.retry model.resume plan.abandon plan.list recall
    reminder.cancel reminder.list source.correct source.forget source.read state status
    task.list trait.revoke understandings.list usage.days why work.list work.read
"""


def ask(kin, web, method, **headers):
    request = {"jsonrpc": "2.0", "id": 1, "method": method}
    return web.post(f"{kin.call('status')['web']}/api", json=request, headers=headers).json()


@pytest.fixture
def web():
    with httpx.Client(trust_env=False, timeout=30) as client:
        yield client


def test_no_owner_s_method_is_a_tool_or_open_to_the_token():
    assert not OWNER_METHODS & ALLOWED_METHODS
    assert [name for name in OWNER_METHODS if METHODS[name].tool] == []


def test_the_token_opens_the_methods_that_it_did_in_0_1_0_and_no_more():
    assert set(OPEN_IN_0_1_0.split()) == ALLOWED_METHODS


def test_the_token_gains_no_power_in_any_form(daemon, web):
    kin = daemon()
    token = kin.home.token.read_text()
    bearer = {"Authorization": f"Bearer {token}"}
    for headers in (bearer, {"Cookie": f"kin_token={token}"}, bearer | {"Kin-Owner": token}):
        assert "result" in ask(kin, web, "status", **headers)
        for method in (*OWNER_METHODS, "dashboard.open"):
            assert ask(kin, web, method, **headers)["error"]["code"] == -32601, method


@pytest.mark.parametrize("file", ["owner.token", "web.token"])
def test_the_owner_s_key_outlives_a_restart_and_not_either_file(daemon, web, file):
    kin = daemon()

    def restart():
        now = kin.now()
        assert kin.stop() == 0
        kin.start(now.isoformat())
        return {"Authorization": f"Bearer {kin.home.token.read_text()}"}

    sign_in(web, kin)
    assert kin.home.owner_token.stat().st_mode & 0o777 == 0o600
    restart()
    assert "result" in ask(kin, web, "settings.read")
    (kin.home.path / file).unlink()
    assert "kin dashboard" in ask(kin, web, "settings.read", **restart())["error"]["message"]


def test_a_marked_route_needs_the_owner_s_key():
    app = guard.TokenGuard(guard.OwnerOnly(Response()), b"token", "key", guard.Tickets(), ())
    web = TestClient(app, headers={"Authorization": "Bearer token"})
    given = ("", "token", "key")
    assert [web.get("/", headers={"Kin-Owner": k}).status_code for k in given] == [403, 403, 200]
