import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from actors.runtime.token_meter import spend_today
from actors.services.executors.gateway import open_gateway
from tests.support.fakes.agents import KEY, Watched
from tests.support.fakes.responses import FakeResponses, message, stream
from tests.support.fakes.server import Response


@pytest.fixture
def provider():
    with closing(FakeResponses()) as fake:
        yield fake


@pytest.fixture
def kin(rig, provider):
    budget = "[appraisal]\ndaily_tokens = 2000\n"
    return rig(provider.settings() + budget, environ={"EXPLORE_KEY": KEY})


def opened(kin, kind="explore"):
    return open_gateway(kin.world, Watched(kin.home, kind).run)


def ask(gateway, path="/responses", token=None, **fields):
    body = {"model": "deepseek-flash", "input": "你好", "stream": True} | fields
    headers = {"Authorization": f"Bearer {token or gateway.token}"}
    return httpx.post(gateway.url + path, json=body, headers=headers, trust_env=False, timeout=30)


def spent(kin):
    today = spend_today(kin.store, kin.world.settings, kin.world.now())
    return {role: (each.calls, each.tokens) for role, each in today.items()}


def test_calls_are_counted_by_role_and_stop_at_the_budget(kin, provider):
    provider.script = [stream(message("好"))] * 3
    with opened(kin) as gateway:
        answers = [ask(gateway) for _ in range(3)]
    assert [each.status_code for each in answers] == [200, 200, 402]
    assert "response.completed" in answers[0].text
    assert gateway.fault == "today's token budget is spent"
    assert spent(kin) == {"explore": (2, 1500)}


def test_the_owners_limits_replace_what_the_client_asks_for(kin, provider):
    provider.script = [stream(message("好"))]
    with opened(kin) as gateway:
        ask(gateway, store=True, max_output_tokens=10**6, previous_response_id="resp_0")
    assert provider.requests[0].path == "/responses"
    assert provider.requests[0].body == {
        "model": "deepseek-flash",
        "input": "你好",
        "max_output_tokens": 16_000,
        "reasoning": {"effort": "high"},
        "stream": True,
        "store": False,
    }


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"token": "wrong"}, 401),
        ({"path": "/chat/completions"}, 404),
        ({"model": "deepseek-v4-pro"}, 403),
        ({"stream": False}, 400),
        ({"tools": [{"type": "web_search"}]}, 403),
        ({"tools": 7}, 403),
    ],
)
def test_anything_else_is_refused_before_it_reaches_the_provider(kin, provider, fields, status):
    with opened(kin, "create") as gateway:
        assert ask(gateway, **fields).status_code == status
    assert provider.requests == []
    assert spent(kin) == {}


def test_a_token_dies_with_its_run(kin):
    with opened(kin) as first:
        pass
    assert first.socket.fileno() == -1
    with opened(kin) as second:
        assert ask(second, token=first.token).status_code == 401


def test_events_pass_as_they_come_and_the_runs_end_abandons_the_call(rig, provider):
    def begin_and_stall():
        connection, _ = listener.accept()
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        connection.sendall(b'data: {"delta": "hello"}\n\n')
        return connection

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(30)
        provider.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        kin, stalled = rig(provider.settings()), pool.submit(begin_and_stall)
        with httpx.Client(trust_env=False, timeout=30) as client, opened(kin) as gateway:
            body = {"model": "deepseek-flash", "stream": True}
            headers = {"Authorization": f"Bearer {gateway.token}"}
            url = f"{gateway.url}/responses"
            with client.stream("POST", url, json=body, headers=headers) as answer:
                assert next(answer.iter_lines()) == 'data: {"delta": "hello"}'
        stalled.result().close()
    assert spent(kin)["explore"][0] == 1


def test_a_broken_stream_is_still_counted(kin, provider):
    provider.script = [stream(message("好"), completed=False)]
    with opened(kin) as gateway:
        ask(gateway)
    assert "broke off" in gateway.fault
    calls, tokens = spent(kin)["explore"]
    assert calls == 1
    assert tokens > 0


def test_a_refused_key_pauses_the_role_and_is_not_echoed(kin, provider):
    provider.script = [Response(401, {"error": f"bad key {KEY}"})]
    with opened(kin) as gateway:
        answers = [ask(gateway).text for _ in range(2)]
    assert all("the key was refused" in each and KEY not in each for each in answers)
    assert len(provider.requests) == 1
