import json
from contextlib import closing

import pytest

from actors.services.executors import agents
from kind.executors.contract import RunFailed
from tests.support.fakes.agents import ANSWER, DEAD_PAGE, KEY, PAGE, Watched, fake_codex, script
from tests.support.fakes.responses import FakeResponses, message, stream, web
from tests.support.fakes.server import Held, Response

UNCONFINED = "[agents]\nallow_unconfined = true\n"


@pytest.fixture
def provider():
    with closing(FakeResponses()) as fake:
        yield fake


@pytest.fixture
def start(rig, provider, tmp_path):
    """Its PATH holds the fake Codex, and no bubblewrap."""
    fake_codex(tmp_path)

    def start(settings=UNCONFINED, model=True):
        environ = {"PATH": str(tmp_path), "EXPLORE_KEY": KEY}
        kin = rig((provider.settings() if model else "") + settings, environ=environ)
        return kin, agents.codex(kin.world)

    return start


def given(watched):
    return json.loads((watched.workdir / "given.json").read_text())


def test_codex_explores_without_the_key_and_only_loaded_pages_count(start, provider, monkeypatch):
    monkeypatch.setenv("EXPLORE_KEY", KEY)
    kin, codex = start()
    pages = web(type="open_page", url=PAGE), web("failed", type="open_page", url=DEAD_PAGE)
    provider.script = [stream(web(type="search", query="酵母"), *pages, message(ANSWER))]
    watched = Watched(kin.home)
    assert [each.text for each in codex.run(watched.run).findings] == ["酵母怕热"]
    assert watched.opened == [PAGE]
    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in json.dumps(given(watched))
    config = given(watched)["config"]
    assert not config["check_for_update_on_startup"]
    assert not config["analytics"]["enabled"]
    assert set(config["otel"].values()) == {"none"}
    assert list(kin.home.cells.iterdir()) == []


@pytest.mark.parametrize(("kind", "has_web"), [("explore", True), ("create", False)])
def test_a_run_has_the_web_or_else_a_shell_and_memories(start, provider, kind, has_web):
    kin, codex = start()
    provider.script = [stream(message(ANSWER))]
    watched = Watched(kin.home, kind)
    codex.run(watched.run)
    config = given(watched)["config"]
    assert (config["web_search"] == "live") is has_web
    assert config["features"]["shell_tool"] is not has_web
    assert not config["sandbox_workspace_write"]["network_access"]
    assert ("杭州" in provider.requests[0].body["input"]) is not has_web


def test_a_halted_run_keeps_what_it_had_said(start, provider):
    kin, codex = start()
    provider.script = [stream(message(ANSWER), completed=False), held := Held(Response(500))]
    watched = Watched(kin.home)
    watched.halt = lambda: "deadline" if held.reached.is_set() else None
    result = codex.run(watched.run)
    held.release()
    assert watched.kept == [result]
    assert len(result.findings) == 1


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Response(401, {"error": KEY}), "the key was refused"),
        (stream(message("我查完了")), "no usable result: it held no JSON object"),
    ],
)
def test_a_failure_names_its_cause(start, provider, step, cause):
    kin, codex = start()
    provider.script = [step]
    with pytest.raises(RunFailed, match=cause) as failure:
        codex.run(Watched(kin.home).run)
    assert KEY not in str(failure.value)


@pytest.mark.parametrize(
    ("settings", "model", "target", "lack"),
    [
        ("", True, "knowledge", "not installed.*agents.allow_unconfined"),
        (UNCONFINED + 'codex = "absent"', True, "knowledge", "agents.codex"),
        (UNCONFINED, False, "knowledge", "a model for the explore role"),
        (UNCONFINED, True, "computer", "only the built-in executor"),
    ],
)
def test_what_is_missing_is_named_and_nothing_runs(start, settings, model, target, lack):
    kin, codex = start(settings, model)
    watched = Watched(kin.home, target=target)
    with pytest.raises(RunFailed, match=lack) as failure:
        codex.run(watched.run)
    assert codex.missing("explore", target) == str(failure.value)
    assert list(watched.workdir.iterdir()) == []


def test_a_bubblewrap_that_cannot_run_says_why(start, tmp_path):
    script(tmp_path / "bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1")
    _, codex = start("")
    assert "No permissions to create new namespace" in codex.missing("explore", "knowledge")
