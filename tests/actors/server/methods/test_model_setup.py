import json
from contextlib import closing

import pytest

from config.models import ModelRole
from kind.client import KinError
from tests.support.fakes.candidate import Candidate

KEY = "sk-right"


@pytest.fixture
def server():
    with closing(Candidate(KEY)) as fake:
        yield fake


@pytest.fixture
def other():
    with closing(Candidate(None)) as fake:
        yield fake


def choose(kin, server, **fields):
    return kin.call("model.choose", **{"base_url": server.url, "name": "fake"} | fields)


def test_a_model_is_saved_only_once_it_answers_and_its_key_is_never_shown(rig, server, caplog):
    caplog.set_level("DEBUG")
    kin = rig("# mine\n")
    before = kin.home.settings.read_text()
    with pytest.raises(KinError, match="refuses the key") as refused:
        choose(kin, server, key="sk-wrong")  # which the fake echoes
    assert (kin.home.settings.read_text(), kin.home.credentials.exists()) == (before, False)
    assert kin.call("model.list", base_url=server.url, key=KEY) == {"names": ["fake"]}
    assert choose(kin, server, key=f" {KEY}\n") == {"limits": []}
    setup = kin.call("model.read")
    assert setup["in_use"] == {"base_url": server.url, "name": "fake", "has_key": True}
    assert kin.home.settings.read_text().startswith(before)
    shown = json.dumps([setup, kin.call("status"), str(refused.value), caplog.text])
    assert "sk-" not in shown + kin.home.settings.read_text()


def test_another_model_at_the_same_address_needs_no_key_and_tells_its_limits(rig, server):
    kin = rig('language = "en"')
    choose(kin, server, key=KEY)
    server.names, server.takes_tools = ["small"], False
    [limit] = choose(kin, server, name="small")["limits"]
    assert limit.startswith("small takes no tools")


def test_no_role_takes_a_stored_key_to_a_new_address(rig, server, other):
    old = f'[model]\nbase_url = "{server.url}"\nname = "fake"\napi_key_env = "OLD"\n'
    roles = '[model.roles.audit]\nname = "big"\n[model.roles.reply]\neffort = "low"\n'
    kin = rig(old + roles, environ={"OLD": KEY})
    choose(kin, server, key=KEY)
    kin.call("model.list", base_url=other.url)
    choose(kin, other)
    assert other.keys_seen == {None}
    endpoints = {role: kin.world.endpoint(role) for role in ModelRole}
    assert {role: e.base_url for role, e in endpoints.items() if e.api_key} == {"audit": server.url}
    assert kin.call("model.read")["own_roles"] == ["audit"]

    server.requests.clear()
    for method, more in (("model.list", {}), ("model.choose", {"name": "fake"})):
        with pytest.raises(KinError, match="enter its key again"):
            kin.call(method, base_url=server.url, **more)
    assert not server.requests


def test_a_new_key_ends_the_pause_that_the_old_one_caused(rig, server):
    kin = rig()
    choose(kin, server, key=KEY)
    server.key = "sk-new"
    kin.chat("在吗")
    assert kin.call("status")["models"]["reply"]["paused"]
    choose(kin, server, key="sk-new")
    kin.settle()
    assert len(server.briefings["reply"]) == 1
