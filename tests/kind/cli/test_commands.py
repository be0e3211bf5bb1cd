import io
import json
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from kind.cli import reference
from kind.cli.catalogue import COMMANDS

SAID = "I have an interview tomorrow at 3pm and I'm so nervous"
ENGLISH = 'language = "en"'


def test_the_reference_page_is_current():
    page = Path(__file__).parents[3] / "docs/reference/cli.md"
    assert page.read_text(encoding="utf-8") == reference.page()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    ran = cli(name, "--help")
    assert (ran.status, ran.out.split()[:3]) == (0, ["usage:", "kin", name])


def test_status_loads_nothing_heavy(home):
    code = (
        "import sys, kind.cli as c; c.main(['status', '--home', sys.argv[1]]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, home], text=True).split()
    assert "kind.cli.commands.status" in loaded
    assert {"pydantic", "httpx", "prompt_toolkit", "mcp"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["status"], "no daemon answers"),
        (["stop"], "no daemon answers"),
        (["recall"], "required: QUERY"),
        (["import", "missing.jsonl"], "missing.jsonl"),
        (["init", "--timezone", "Mars/Base"], "not a time zone"),
        (["pause", "2h", "--until", "18:00"], "not both"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status != 0, out, err.count("\n")) == (True, "", 1)
    assert cause in err


def test_home_goes_before_or_after_the_command(cli, tmp_path):
    cli("--home", tmp_path / "before", "init")
    cli("init", "--home", tmp_path / "after")
    assert {path.parent.name for path in tmp_path.glob("*/kin.toml")} == {"before", "after"}


def test_init_writes_once_in_the_language_of_the_machine(cli, home):
    ran = cli("init", "--timezone", "Europe/Berlin", LANG="zh_CN.UTF-8")
    assert "语言 zh，时区 Europe/Berlin" in ran.out
    assert "老朋友" in (home / "persona.toml").read_text(encoding="utf-8")

    again = cli("init", "--language", "en", "--timezone", "UTC")
    settings = tomllib.loads((home / "kin.toml").read_text(encoding="utf-8"))
    assert (settings["language"], settings["timezone"]) == ("zh", "Europe/Berlin")
    assert again.out.count("没有改动") == 2


@pytest.mark.parametrize(
    ("terminal", "typed", "reach"),
    [
        (True, "y\n", {"web_search": True}),
        (True, "\n", {"web_search": False}),
        (False, "y\n", None),
    ],
)
def test_init_asks_about_searching_once_and_only_on_a_terminal(
    cli, home, monkeypatch, terminal, typed, reach
):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    for stream in ("stdin", "stdout"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: terminal)
    assert ("search engines" in cli("init", "--language", "en").out) is terminal
    assert "search engines" not in cli("init", "--language", "en").out
    assert tomllib.loads((home / "kin.toml").read_text(encoding="utf-8")).get("reach") == reach


def test_init_says_what_goes_to_the_provider(cli):
    ran = cli("init", "--language", "en", DEEPSEEK_API_KEY="made-up")
    assert ran.out.count("the persona go to deepseek-flash at api.deepseek.com") == 1


def test_a_follow_up_can_be_read_from_every_side(cli, daemon):
    kin = daemon(ENGLISH)
    source_id = kin.chat(SAID)
    quote = f"2026-03-02 12:00 you: “{SAID}”"

    assert "Kin will ask about: interview (after 2026-03-03 17:00)" in cli("why").out
    assert quote in cli("why", "worry").out
    assert "worry 10 → 50" in cli("why", source_id).out
    assert "active  70  2026-03-03 17:00" in cli("state", "--history", 5).out
    assert cli("recall", "my", "interview").out == f"{quote}  {source_id}\n"
    assert SAID in cli("context", "interview").out
    assert json.loads(cli("state", "--json").out) == kin.call("state")

    kin.skip(hours=29)
    tree = cli("why", "last").out
    assert tree.count(quote) == 1
    assert tree.index("Message:") < tree.index("Desire:") < tree.index("Concern:")
    assert tree.index("Concern:") < tree.index(quote)
    assert "[accepted] How did the interview go?" in cli("outbox").out
    assert cli("jobs").out == "No jobs.\n"
    assert cli("jobs", "retry").out == "Retried: 0\n"
    assert cli("jobs", "retry", 999).status == 1


def test_status_names_a_bad_edit(cli, daemon):
    kin = daemon(ENGLISH)
    kin.write_settings('timezone = "Mars"')
    kin.process.send_signal(signal.SIGHUP)
    while kin.notify.recv(100) != b"READY=1":
        pass
    assert '! kin.toml: timezone: "Mars" is not a time zone' in cli("status").out


def test_control_characters_never_reach_the_terminal(cli, daemon):
    said = "bread [red]x[/red] {0} \x1b[2J\x9b31m\u202e\x07"
    source_id = daemon(ENGLISH).hear(said)
    for arguments in (["recall", "bread"], ["why", source_id], ["recall", "bread", "--json"]):
        out = cli(*arguments).out
        assert "[red]x[/red] {0} \\u001b[2J\\u009b31m\\u202e\\u0007" in out
    assert json.loads(out)["hits"][0]["text"] == said


def test_a_pause_is_read_as_people_type_it(cli, daemon):
    daemon(ENGLISH)
    for typed, until in {
        ("1h30m",): "2026-03-02 13:30",
        ("1month",): "2026-04-01 12:00",
        ("2", "days"): "2026-03-04 12:00",
        ("３小时",): "2026-03-02 15:00",
        ("--until", "9:00"): "2026-03-03 09:00",
        ("--until", "2026-03-05 18:00"): "2026-03-05 18:00",
        ("--until", "2026-03-05T00:00Z"): "2026-03-05 08:00",
        (): "`kin resume`",
    }.items():
        assert f"until {until}" in cli("pause", *typed).out
        assert f"paused until {until}" in cli("status").out
    for typed in (["5"], ["1mnth"], ["--until", "25:00"], ["--until", "2020-01-01"]):
        assert cli("pause", *typed).status == 1
    cli("resume")
    assert "not paused" in cli("status").out


def test_why_does_not_show_a_score_that_went_back_as_a_second_event(daemon, cli):
    kin = daemon('language = "en"')
    kin.feel(worry=60)
    last = kin.hear("a secret", historical=True)
    kin.feel(last, worry=90)
    kin.call("source.forget", source_id=last)
    tree = cli("why", "worry").out
    assert (tree.count("10 → 60"), tree.count("lost forgotten evidence")) == (1, 1)
