import json
import signal
import socket
from contextlib import closing

import pytest

from tests.support.fakes.candidate import Candidate
from tests.support.fakes.server import Response


@pytest.fixture
def dead_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def use_model(home, url, more=""):
    home.mkdir(mode=0o700, exist_ok=True)
    (home / "kin.toml").write_text(
        f'language = "en"\n[model]\nbase_url = "{url}"\nname = "fake"\n{more}'
    )


def failures(ran):
    report = json.loads(ran.out)
    assert ran.status == (0 if report["ok"] else 1)
    return {each["name"]: each["detail"] for each in report["checks"] if each["verdict"] == "fail"}


def test_a_home_that_is_yet_to_be_made_is_sound(cli, home):
    assert failures(cli("doctor", "--json")) == {}
    assert not home.exists()


def test_faults_in_the_home_are_all_named(cli, home):
    deep = home / ("x" * 100)
    deep.mkdir(parents=True)
    deep.chmod(0o777)
    (deep / "kin.toml").write_text('timezone = "Mars"')
    (deep / "persona.toml").write_text("name = ")
    found = failures(cli("doctor", "--json", "--home", deep))
    assert set(found) == {"home", "socket", "settings", "persona"}
    assert "timezone" in found["settings"]


def test_the_daemon_is_examined_where_one_runs(cli, daemon):
    kin = daemon()
    assert failures(cli("doctor", "--json")) == {}
    kin.home.socket.chmod(0o666)
    assert "chmod it to 600" in failures(cli("doctor", "--json"))["socket"]
    kin.stop(signal.SIGKILL)
    assert "no daemon answers" in failures(cli("doctor", "--json"))["daemon"]


def test_a_model_that_answers_without_tools_is_noted_and_no_failure(cli, daemon, model):
    model.takes_tools, model.defaults["probe"] = False, {"word": "here"}
    daemon(f'language = "en"\n{model.settings}').chat("hello")
    result = cli("doctor", "--json")
    assert failures(result) == {}
    assert "the reply model: fake takes no tools" in result.out


def test_a_model_is_tried_once_and_its_failure_names_the_remedy(cli, home, dead_port):
    with closing(Candidate("right")) as server:
        use_model(home, f"{server.url}/v1", 'api_key_env = "MY_KEY"')
        server.on_picture = Response(400)
        assert failures(cli("doctor", "--json", MY_KEY="right")) == {}
        assert [each.path for each in server.requests] == ["/v1/chat/completions"] * 5
        refused = failures(cli("doctor", "--json", MY_KEY="wrong"))["model"]
        assert refused.endswith("refuses the key. Run `kin model` to give it a key.")
        assert "MY_KEY is not set" in failures(cli("doctor", "--json"))["model"]
        server.outage = Response(402)
        assert "no balance. Top it up" in failures(cli("doctor", "--json", MY_KEY="right"))["model"]
    use_model(home, f"http://127.0.0.1:{dead_port}")
    assert "cannot be reached" in failures(cli("doctor", "--json"))["model"]


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("socks://127.0.0.1:{}", "scheme socks://"),
        ("http://me:secret@127.0.0.1:{}", "where no proxy answers"),
        ("http://127.0.0.1:port", "not an address"),
    ],
)
def test_a_proxy_fault_is_named_without_its_password(cli, home, dead_port, proxy, cause):
    use_model(home, "https://model.invalid")
    ran = cli("doctor", "--json", ALL_PROXY=proxy.format(dead_port))
    assert cause in failures(ran)["proxy"]
    assert "secret" not in ran.out


def search_check(ran):
    [check] = (each for each in json.loads(ran.out)["checks"] if each["name"] == "search")
    return check["verdict"], check["detail"]


def test_searching_is_reported_as_the_daemon_has_it(cli, daemon):
    daemon()
    verdict, detail = search_check(cli("doctor", "--json"))
    assert (verdict, "kin habits set web_search on" in detail) == ("note", True)
    assert cli("habits", "set", "web_search", "on").out == "上网搜索（web_search） = 开\n"
    verdict, detail = search_check(cli("doctor", "--json"))
    assert (verdict, "DuckDuckGo" in detail) == ("ok", True)


def test_a_missing_search_key_and_a_dead_proxy_are_named(cli, home, dead_port):
    home.mkdir(mode=0o700)
    proxy = f"http://me:secret@127.0.0.1:{dead_port}"
    reach = f'[reach]\nweb_search = true\nsearch = "bocha"\nproxy = "{proxy}"\n'
    (home / "kin.toml").write_text(reach)
    found = failures(cli("doctor", "--json"))
    assert "BOCHA_API_KEY" in found["search"]
    assert found["proxy"] == f"reach.proxy names 127.0.0.1:{dead_port}, where no proxy answers"
    assert search_check(cli("doctor", "--json", BOCHA_API_KEY="made-up"))[0] == "ok"
