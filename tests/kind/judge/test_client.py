"""The model client, against a fake server on loopback."""

import re

import pytest

from config.models import ModelRole, Models
from kind.errors import Interrupted
from kind.judge.client import ModelClient
from kind.judge.errors import Filtered, ModelError, ModelPaused, ModelServerError, ModelUnavailable
from kind.judge.model import Reply
from tests.support.fakes.model import completion
from tests.support.fakes.server import DROP, TRICKLE, Response

KEY = "sk-SECRET"


class Tally:
    def __init__(self):
        self.calls, self.pauses = [], []
        self.pause = self.pauses.append

    def admit(self):
        pass

    def report(self, fault):
        pass

    def record(self, result, tokens):
        self.calls.append((result, tokens.prompt_tokens + tokens.completion_tokens))


@pytest.fixture
def meter():
    return Tally()


@pytest.fixture
def ask(model, meter):
    def run(role=ModelRole.REPLY, key=KEY, interrupted=lambda: False, **choice):
        chosen = {"base_url": f"{model.url}/v1", "name": "qwen3", "api_key_env": "KEY"} | choice
        client = ModelClient(Models(**chosen).endpoint(role, {"KEY": key}), meter, interrupted, {})
        return client.ask("# Your task: reply", "{}", Reply, Reply.model_validate).bubbles

    return run


@pytest.mark.parametrize(("role", "effort"), [("appraise", "high"), ("reply", "low")])
def test_deepseek_is_asked_to_think_in_json_mode(ask, model, role, effort):
    ask(ModelRole(role), name="deepseek-flash")
    [request] = model.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body["response_format"] == {"type": "json_object"}
    assert request.body["thinking"] == {"type": "enabled"}
    assert request.body["reasoning_effort"] == effort


def test_deepseek_with_no_effort_does_not_think(ask, model):
    ask(name="deepseek-flash", effort="none")
    assert model.requests[0].body["thinking"] == {"type": "disabled"}
    assert "reasoning_effort" not in model.requests[0].body


def test_a_local_server_is_given_the_schema_and_nothing_of_deepseeks(ask, model):
    ask(key="")
    [request] = model.requests
    assert "authorization" not in request.headers
    assert set(request.body) == {"model", "messages", "max_tokens", "response_format"}
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["bubbles"]
    assert not re.search("maxLength|maxItems", str(schema))


def test_blank_lines_do_not_stretch_the_deadline(ask, model, meter):
    model.script("reply", TRICKLE)
    with pytest.raises(ModelError, match=r"no answer within 0\.5 s"):
        ask(deadline_seconds=0.5)
    [(result, tokens)] = meter.calls
    assert result == "abandoned"
    assert tokens > 0


def test_a_call_can_be_abandoned_part_way(ask, model):
    model.script("reply", TRICKLE)
    with pytest.raises(Interrupted):
        ask(interrupted=lambda: bool(model.requests))


def test_one_repair_names_the_fault_and_both_calls_are_counted(ask, model, meter):
    model.defaults["reply"] = {"bubbles": []}
    with pytest.raises(ModelError, match="no usable answer"):
        ask()
    assert "could not be used: bubbles" in model.requests[1].body["messages"][-1]["content"]
    assert meter.calls == [("ok", 100)] * 2


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_a_call_whose_cost_is_not_reported_is_estimated(ask, model, meter, usage):
    model.script("reply", Response(body=completion('{"bubbles": ["hi"]}').body | {"usage": usage}))
    assert ask() == ["hi"]
    assert meter.calls[0][1] > 0


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        *((Response(status, KEY), ModelPaused) for status in (401, 402)),
        *((Response(status, KEY), ModelUnavailable) for status in (429, 503)),
        *((Response(status, KEY), ModelError) for status in (302, 400, 422)),
        *((Response(status, KEY), ModelServerError) for status in (200, 500, 502, 504)),
        (Response(body=b"\n\n"), ModelServerError),
        (Response(body={"choices": []}), ModelServerError),
        (DROP, ModelServerError),
        (completion(KEY, "insufficient_system_resource"), ModelServerError),
        (completion(KEY, "content_filter"), Filtered),
    ],
)
def test_each_failure_has_its_kind_and_never_shows_the_key(ask, model, meter, response, kind):
    model.script("reply", response)
    with pytest.raises(ModelError) as raised:
        ask()
    assert type(raised.value) is kind
    assert KEY not in repr([raised.value, meter.pauses])
    assert (len(model.requests), len(meter.pauses)) == (1, kind is ModelPaused)


@pytest.mark.parametrize("key", [f"“{KEY}”", f"{KEY}\u200b", f"{KEY}\nsecond line"])
def test_a_badly_pasted_key_pauses_the_model_and_is_not_shown(ask, model, key):
    with pytest.raises(ModelPaused) as raised:
        ask(key=key)
    assert str(raised.value) == "the key for 127.0.0.1 holds a character that no key has"
    assert model.requests == []


def test_the_wait_that_a_provider_asks_for_is_passed_on(ask, model):
    model.script("reply", Response(429, headers={"Retry-After": "90"}))
    with pytest.raises(ModelUnavailable) as raised:
        ask()
    assert raised.value.retry_after_s == 90


def test_loopback_bypasses_a_proxy(ask, monkeypatch, webhook):
    monkeypatch.setenv("http_proxy", webhook.url)
    monkeypatch.setenv("no_proxy", "")
    assert ask() == ["嗯，我在"]
    assert webhook.requests == []


def test_a_broken_proxy_setting_is_named_and_costs_nothing(ask, monkeypatch, meter, webhook):
    monkeypatch.setattr("kind.http.is_loopback", lambda host: False)
    monkeypatch.setenv("http_proxy", webhook.url.replace("http", "socks"))
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(ModelUnavailable, match="proxy"):
        ask()
    assert meter.calls == [("unreachable", 0)]


def test_a_server_that_is_down_costs_nothing(ask, model, meter):
    model.close()
    with pytest.raises(ModelUnavailable, match="cannot connect"):
        ask()
    assert meter.calls == [("unreachable", 0)]
