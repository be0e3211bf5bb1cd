import io
import json
import stat
import tomllib
import zipfile
from contextlib import closing

import pytest

from config.providers import PROVIDERS, Provider
from kind.cli import model_questions
from tests.support.fakes.candidate import Candidate
from tests.support.fakes.server import Response

KEY = "sk-right"


@pytest.fixture
def server():
    with closing(Candidate(KEY)) as fake:
        yield fake


@pytest.fixture
def piped(cli, monkeypatch):
    def run(text, *arguments, **environ):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        return cli("model", *arguments, **{"LANG": "C"} | environ)

    return run


def model_table(home):
    return tomllib.loads((home / "kin.toml").read_text())["model"]


def holders(home):
    files = (path for path in home.rglob("*") if path.is_file())
    return [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_model_that_passes_is_saved_with_its_key_apart(piped, cli, server, home):
    ran = piped(f" {KEY}\r\n", "--base-url", server.url, "--json")
    result = json.loads(ran.out)
    assert (ran.status, result["name"], result["daemon"]) == (0, "fake", "stopped")
    assert [each["verdict"] for each in result["checks"]] == ["ok"] * 4
    assert model_table(home) == {"base_url": server.url, "name": "fake"}
    assert "# daily_limit" in (home / "kin.toml").read_text()
    [file] = holders(home)
    assert (file.parent.name, stat.S_IMODE(file.stat().st_mode)) == ("credentials", 0o600)
    assert KEY not in ran.out + ran.err
    assert cli("doctor").status == 0


@pytest.mark.parametrize(
    ("typed", "lang", "cause"),
    [
        ("sk-wrong", "C", "nothing was saved: 127.0.0.1 refuses the key"),
        ("sk-wrong", "zh_CN.UTF-8", "什么都没保存：127.0.0.1 不认这个密钥"),
        ("", "C", "needs a key"),
        ("sk-wrong 密钥", "C", "does not look like a key"),
    ],
)
def test_a_failure_saves_nothing_and_shows_no_key(piped, server, home, typed, lang, cause):
    ran = piped(typed, "--base-url", server.url, "--name", "fake", LANG=lang)
    assert (ran.status, cause in ran.err, home.exists()) == (1, True, False)
    assert "sk-wrong" not in ran.out + ran.err


def test_what_a_model_lacks_is_noted_and_it_is_saved(piped, server, home):
    server.takes_tools, server.on_picture = False, Response(400)
    ran = piped(KEY, "--base-url", server.url, "--role", "audit")
    assert (ran.status, ran.out.count("note  ")) == (0, 2)
    assert model_table(home) == {"roles": {"audit": {"base_url": server.url, "name": "fake"}}}


def test_without_a_terminal_nothing_is_guessed(piped, server, home):
    server.names = ["b", "a"]
    assert "name a provider" in piped(KEY).err
    assert "--name (--list shows all): a, b" in piped(KEY, "--base-url", server.url).err
    assert piped(KEY, "--base-url", server.url, "--list").out == "a\nb\n"
    assert not home.exists()


def test_a_key_is_kept_for_its_address_and_sent_to_no_other(piped, server):
    server.names = ["fake", "larger"]
    piped(KEY, "--base-url", server.url, "--name", "fake")
    assert piped("", "--name", "larger").status == 0
    with closing(Candidate(key=None)) as other:
        assert piped("", "--base-url", other.url).status == 0
        assert other.keys_seen == {None}


def test_at_a_terminal_it_asks_for_provider_key_and_model(cli, server, home, monkeypatch):
    server.names = [f"model-{number}" for number in range(40)] + ["x-large", "x-small"]
    monkeypatch.setitem(PROVIDERS, "openai", Provider("OpenAI", server.url))
    typed = io.StringIO("99\n2\nx-\n2\n")
    typed.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", typed)
    monkeypatch.setattr(model_questions, "getpass", lambda _: KEY)
    ran = cli("model", LANG="C")
    assert (ran.status, "12 more" in ran.out, "another address" in ran.out) == (0, True, True)
    assert model_table(home) == {"base_url": server.url, "name": "x-small"}


def test_a_running_daemon_takes_a_first_model(piped, daemon, server):
    kin = daemon('language = "en"\n')
    assert "Kin uses it now" in piped(KEY, "--base-url", server.url).out
    kin.chat("hello")
    assert (len(server.briefings["reply"]), server.keys_seen) == (1, {f"Bearer {KEY}"})


def test_a_new_key_resumes_a_paused_model_and_is_in_no_copy(piped, cli, daemon, server, tmp_path):
    kin = daemon(f'{server.settings}api_key_env = "MY_KEY"\n', environ={"MY_KEY": "sk-stale"})
    kin.chat("hello")
    assert kin.call("status")["models"]["reply"]["paused"]
    assert json.loads(piped(KEY, "--json").out)["daemon"] == "updated"
    kin.call("settle")
    assert kin.call("status")["models"]["reply"]["paused"] is None
    assert len(server.briefings["reply"]) == 1
    for command in ("backup", "export"):
        copy = tmp_path / command
        assert cli(command, copy).status == 0
        content = copy.read_bytes()
        if zipfile.is_zipfile(copy):
            with zipfile.ZipFile(copy) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert b"hello" in content
        assert KEY.encode() not in content
    assert [path.parent.name for path in holders(kin.home.path)] == ["credentials"]


def test_the_service_needs_no_credential_for_a_saved_key(piped, cli, server, home):
    home.mkdir(mode=0o700)
    (home / "kin.toml").write_text(f'{server.settings}api_key_env = "MY_KEY"\n')
    assert "MY_KEY" in cli("service", "print").out
    assert piped("", MY_KEY=KEY).status == 0
    assert "MY_KEY" not in cli("service", "print").out
