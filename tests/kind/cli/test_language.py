"""Help, errors and reports come in the home's language."""

import json
import re

import pytest

from kind.cli import parser
from kind.cli.catalogue import COMMANDS
from kind.cli.language import home_language
from kind.cli.terminal import Localizer, width

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture
def chinese(cli, home):
    home.mkdir(mode=0o700)
    (home / "kin.toml").write_text('language = "zh"\n')
    return cli


@pytest.mark.parametrize(
    ("settings", "locale", "language"),
    [
        (None, "zh_CN.UTF-8", "zh"),
        (None, "C", "en"),
        (b"\xef\xbb\xbflanguage='en'", "zh_CN.UTF-8", "en"),
        (b'timezone = "\xff\nlanguage = "zh"', "C", "zh"),
        ("language = “en”".encode(), "zh_CN.UTF-8", "en"),
        (b'language = "english"', "C", "en"),
        (b'langauge = "en"', "C", "en"),
        (b'# language = "en"\n[speech]\nlanguage = "en"', "C", "zh"),
    ],
)
def test_the_language_is_found_even_in_a_broken_file(
    tmp_path, monkeypatch, settings, locale, language
):
    monkeypatch.setenv("LANGUAGE", locale)
    if settings:
        (tmp_path / "kin.toml").write_bytes(settings)
    assert home_language(tmp_path) == language


@pytest.mark.parametrize("name", COMMANDS)
def test_all_of_a_commands_help_has_chinese(name):
    command = parser.command_parser(name, "zh")
    texts = [command.description, command.epilog, *(each.help for each in command._actions)]
    assert [text for text in texts if text and not CHINESE.search(text)] == []
    assert not re.search("usage:|options:|arguments:", command.format_help())


def test_the_overview_lists_each_command_once_and_fits_80_columns(chinese):
    lines = chinese("--help", COLUMNS="80").out.splitlines()
    listed = [found[1] for line in lines if (found := re.match(r"  ([a-z]+) ", line))]
    assert (lines[4], listed[0], sorted(listed)) == ("日常:", "chat", sorted(COMMANDS))
    assert max(map(width, lines)) <= 80


@pytest.mark.parametrize("language", ["zh", "en"])
def test_wrapping_loses_nothing_and_counts_columns(monkeypatch, language):
    monkeypatch.setenv("COLUMNS", "60")
    command = parser.command_parser("chat", language)
    shown = command.format_help()
    assert max(map(width, shown.splitlines())) <= 60
    assert "".join(shown.split()).endswith("".join(command.epilog.split()))


def test_help_follows_the_home_that_is_named(chinese, tmp_path):
    (tmp_path / "kin.toml").write_text('language = "en"\n')
    assert chinese("stop", "--help").out.startswith("用法")
    assert chinese("stop", "--help", f"--home={tmp_path}").out.startswith("usage")
    assert chinese("--home", tmp_path).out.startswith("usage")


@pytest.mark.parametrize(
    ("typed", "status", "cause"),
    [
        ("chta", 2, "没有 'chta' 这个命令"),
        ("recall", 2, "缺少参数：QUERY"),
        ("tasks finish", 2, "没有 'finish' 这个操作"),
        ("jobs --state x", 2, "--state 不能是 'x'，可选"),
        ("facts --limit many", 2, "--limit 要填整数"),
        ("facts --limit", 2, "--limit 后面要跟一个值"),
        ("graph --merge a", 2, "--merge 后面要跟 2 个值"),
        ("graph a --edits", 2, "--edits 不能和 NAME 一起用"),
        ("graph a b", 2, "不认识这些参数：b"),
        ("status --loud", 2, "不认识这些参数：--loud"),
        ("status", 1, "联系不上"),
        ("pause 2h --until 18:00", 1, "只能给一个"),
    ],
)
def test_a_failure_is_said_in_chinese(chinese, typed, status, cause):
    ran = chinese(*typed.split())
    assert (ran.status, ran.out) == (status, "")
    assert cause in ran.err


def test_a_system_error_is_said_in_chinese_with_its_path(cli, tmp_path):
    (tmp_path / "file").touch()
    ran = cli("init", "--home", tmp_path / "file/home", LANG="zh_CN.UTF-8")
    assert ran.err == f"kin: 路径里有一段不是文件夹：{tmp_path}/file/home\n"


def test_status_and_doctor_speak_chinese_and_tell_of_the_last_backup(cli, daemon):
    kin = daemon('timezone = "Asia/Shanghai"')
    assert re.search("备份 +还没有备份", cli("status").out)
    kin.call("archive.backup")
    status, doctor = cli("status").out, cli("doctor").out
    assert re.search("备份 +上次备份于 2026-03-02 12:00", status)
    assert re.search("正常 +备份 +上次备份于 2026-03-02 12:00", doctor)
    assert [
        line for line in (status + doctor).split("\n") if line and not CHINESE.search(line)
    ] == []
    checks = json.loads(cli("doctor", "--json").out)["checks"]
    assert {"name": "backup", "verdict": "ok", "detail": "last made 2026-03-02 12:00"} in checks
    assert not CHINESE.search(str(checks))


def test_a_daemon_that_cannot_start_says_why_in_chinese(chinese, home):
    (home / "kin.toml").write_text('language = "zh"\ntimezone = "Mars/Base"\n')
    ran = chinese("dashboard", "--no-browser")
    assert ran.status == 1
    assert re.match("kin: Kin 没能启动：kin.toml.*时区", ran.err)


def test_stored_codes_are_shown_as_words(daemon, cli):
    kin = daemon()
    event = {"role": "internal", "speaker": None, "text": "quiet_look", "at": kin.now().isoformat()}
    assert Localizer(kin.call("status")).quote(event).endswith("内部事件：「安静时自己想了想」")
    kin.want("打个招呼", reason="decision: the gate is shut: paused")
    assert "本来想说，但现在不方便" in cli("state", "--history", 5).out
