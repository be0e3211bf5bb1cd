import io
import json
import re
import stat
from contextlib import closing, suppress

import pytest

from config import files
from config.channels import PLATFORMS
from kind.channels import BOTS, setup
from kind.client import Client, NotRunning
from kind.home import Home
from tests.support.fakes.phones import FAKES, eventually


@pytest.fixture
def fake(request, home):
    with closing(FAKES[request.param]()) as platform:
        yield platform
        with suppress(NotRunning), Client(home) as kin:
            kin.call("daemon.stop")
        eventually(lambda: not Home(home).socket.exists())


@pytest.mark.parametrize("fake", PLATFORMS, indirect=True)
def test_from_no_daemon_to_a_chat_and_back(fake, program, cli, home, model):
    home = Home(home)
    home.create()
    mine = f'# my own note\nlanguage = "en"\n[web]\nlisten = "127.0.0.1:0"\n{model.settings}'
    home.settings.write_text(mine)
    flag = [] if BOTS[fake.name].ADDRESS else ["--base-url", fake.url]  # else it is typed
    adding = program("channel", "add", fake.name, *flag)
    adding.stdin.write("".join(f" {value} \r\n" for _, value in fake.credentials))
    adding.stdin.flush()
    told = ""
    while not (code := re.search(r"chat: (\d{8})", told)):
        told += (line := adding.stdout.readline())
        assert line, adding.stderr.read()
    assert ("█" in told) == (fake.name in setup.QR_LOGINS)
    fake.say(code[1])
    assert adding.wait(60) == 0, adding.stderr.read()
    fake.say("在吗")
    fake.wait_until(lambda: "嗯，我在" in fake.texts)

    assert files.load_settings(home.settings).contact.channel == (fake.name,)
    assert "# my own note" in home.settings.read_text()
    key, secret = fake.credentials[-1]
    holders = [p for p in home.path.rglob("*") if p.is_file() and secret.encode() in p.read_bytes()]
    assert holders == [home.credentials / key]
    assert stat.S_IMODE(holders[0].stat().st_mode) == 0o600
    assert re.search(rf"{fake.name} +paired +connected", cli("channel", "list").out)

    assert cli("channel", "remove", fake.name).status == 0
    assert json.loads(cli("channel", "list", "--json").out) == {"channels": []}
    assert files.load_settings(home.settings).contact.channel == ("local",)
    assert list(home.credentials.iterdir()) == []


@pytest.mark.parametrize("fake", ["qq", "matrix"], indirect=True)
def test_the_warning_is_shown_when_the_environment_has_the_credentials(fake, cli, monkeypatch):
    monkeypatch.setattr("kind.cli.commands.channel._pair", lambda _: None)
    ran = cli("channel", "add", fake.name, **dict(fake.credentials))
    assert ran.status == 0 and any(words in ran.out for words in BOTS[fake.name].WARNING)


@pytest.mark.parametrize("fake", ["matrix"], indirect=True)
@pytest.mark.parametrize("by_flag", [True, False])
def test_a_login_keeps_the_token_and_not_the_password(fake, cli, home, monkeypatch, by_flag):
    monkeypatch.setattr("kind.cli.commands.channel._pair", lambda _: None)
    flag, address = (["--base-url", fake.url], "") if by_flag else ([], f"{fake.url}\n")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{address}kin\nhunter2\n"))
    assert cli("channel", "add", "matrix", *flag).status == 0
    home = Home(home)
    kept = {path.name: path.read_text().strip() for path in home.credentials.iterdir()}
    assert kept == dict(fake.credentials)
    assert files.load_settings(home.settings).channels.matrix.base_url == fake.url
    assert [each.body["password"] for each in fake.requests if each.body] == ["hunter2"]


@pytest.mark.parametrize("fake", ["telegram"], indirect=True)
@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1:wrong\n", "token was refused"), ("my token\n", "does not look like"), ("", "nothing")],
)
def test_a_bad_token_is_named_and_not_kept(fake, cli, home, monkeypatch, typed, cause):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    ran = cli("channel", "add", "telegram", "--base-url", fake.url)
    assert (ran.status, cause in ran.err) == (1, True)
    assert not Home(home).credentials.exists()
    assert files.load_settings(Home(home).settings).channels.telegram is None


@pytest.mark.parametrize("fake", ["telegram"], indirect=True)
def test_doctor_names_a_missing_credential_with_or_without_the_daemon(fake, cli, daemon):
    kin = daemon(fake.settings)
    eventually(lambda: kin.call("channel.list")["channels"][0]["fault"])
    running = cli("doctor", "--json")
    kin.stop()
    for ran in (running, cli("doctor", "--json")):
        assert (ran.status, "TELEGRAM_BOT_TOKEN is not set" in ran.out) == (1, True)


@pytest.mark.parametrize(
    "text",
    [
        files.template("kin.toml"),
        '\ufefflanguage = "en"\r\n[contact]\r\ndaily_limit = 3',
        'channels.webhook.url = "http://127.0.0.1/kin"\ncontact.daily_limit = 3\nlanguage = "en"\n',
        'channels = {webhook = {url = "http://127.0.0.1/kin"}}\ncontact = {daily_limit = 3}\n',
        "[channels.wechat]\nwindow_hours = 15\n[contact]\ndaily_limit = 3\n[channels.feishu]\n",
    ],
    ids=["template", "windows", "dotted", "inline", "scattered"],
)
def test_settings_in_any_style_gain_and_lose_a_channel_and_nothing_else(home, text):
    home = Home(home)
    home.create()
    home.settings.write_bytes(text.encode())
    before = files.load_settings(home.settings)
    settings = setup.settings_for("telegram", before.channels, "http://127.0.0.1")
    setup.save("telegram", setup.Accepted({}, None, settings.base_url), home)
    setup.prefer("telegram", home)
    added = files.load_settings(home.settings)
    assert added.contact.channel == ("telegram",)
    assert added.channels.telegram.base_url == "http://127.0.0.1"
    setup.remove("telegram", home)
    assert files.load_settings(home.settings) == before
