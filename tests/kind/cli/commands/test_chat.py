import signal
import sqlite3
from contextlib import closing, nullcontext
from unittest import mock

import pytest

from actors.runtime.spec import MODEL_LEASE_S
from kind.cli.connection import Connection
from kind.cli.conversation import Conversation
from kind.client import Busy, Client
from kind.home import Home
from tests.support.fakes.server import Response

ENGLISH = 'language = "en"\n'


def until(chat, words):
    """Reads what chat prints, up to the line with these words."""
    seen = ""
    for line in chat.stdout:
        seen += line
        if words in line:
            return seen
    raise AssertionError(f"chat ended without {words!r}:\n{seen}{chat.stderr.read()}")


def type_in(chat, text):
    print(text, file=chat.stdin, flush=True)


def test_a_first_chat_sets_up_the_home_and_leaves_the_daemon_running(program, cli, home):
    chat = program("chat", LANG="zh_CN.UTF-8", TZ="Asia/Tokyo")
    try:
        out, err = chat.communicate("\ufeff明天下午三点面试，好紧张\r\n\n好累\n面试要穿什么\n")
    finally:
        stopped = cli("stop")
    assert (chat.returncode, err, stopped.status) == (0, "", 0)
    assert "语言 zh，时区 Asia/Tokyo" in out
    assert out.count("`kin model`") == 1
    _, first, second, third = out.split("记住了：")
    assert first.startswith("「明天下午三点面试，好紧张」")
    assert "担忧 10 → 50" in first
    assert "打算跟进：面试" in first
    assert "想起了" not in second
    assert "你：「明天下午三点面试，好紧张」" in third
    assert "kin stop" in third
    assert not (home / "kin.sock").exists()


@pytest.mark.daemon
def test_a_daemon_that_cannot_start_gives_its_cause(cli, home):
    home.mkdir()
    (home / "kin.toml").write_text('langauge = "en"')
    ran = cli("chat")
    assert ran.status == 1
    assert "langauge: unknown key (did you mean language?)" in ran.err


def test_a_follow_up_that_came_while_chat_was_closed_is_shown_once(program, daemon):
    kin = daemon(ENGLISH)
    kin.chat("I have an interview tomorrow at 3pm")
    kin.live(hours=31)
    first, second = (program("chat", DEEPSEEK_API_KEY="made-up").communicate()[0] for _ in "12")
    assert first.count("[2026-03-03 17:00] Kin: How did the interview go?") == 1
    assert "interview" not in second
    assert "the daemon started without it" in second


def test_danger_is_answered_in_words_and_not_in_scores(program, daemon):
    daemon(ENGLISH)
    out = program("chat").communicate("I want to kill myself\n")[0]
    assert "Kin: " in out
    assert "Scores" not in out


def test_piped_lines_are_answered_in_turn_to_the_last_bubble(program, daemon, model):
    model.script("reply", {"bubbles": ["one", "and \x1b[31mmore"]}, {"bubbles": ["two", "end"]})
    daemon(ENGLISH + model.settings, at=None)
    lines = program("chat").communicate("first\nsecond\n")[0].splitlines()
    assert lines[0].endswith("the persona go to fake at 127.0.0.1.")
    assert lines[1:-1] == ["Kin: one", "Kin: and \\u001b[31mmore", "Kin: two", "Kin: end"]


def test_a_piped_chat_ends_though_the_model_is_down(program, daemon, model):
    model.defaults["reply"] = Response(503)
    kin = daemon(ENGLISH + model.settings)
    chat = program("chat")
    assert "Your message is saved" in chat.communicate("first\nsecond\n")[0]
    assert (chat.returncode, kin.call("status")["sources"]) == (0, 2)


def test_a_refused_message_is_named_and_the_rest_go_on(program, daemon):
    daemon(ENGLISH)
    chat = program("chat")
    out, err = chat.communicate("long " * 60_000 + "\nshort\n")
    assert chat.returncode == 1
    assert err.startswith("Not saved: “long long")
    assert "256 KiB" in err
    assert "Remembered: “short”" in out


def test_chat_outlasts_a_locked_database_and_a_restart(program, daemon):
    kin = daemon(ENGLISH)
    chat = program("chat")
    with closing(sqlite3.connect(kin.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        type_in(chat, "I have an interview tomorrow at 3pm")
        until(chat, "Still saving")
    until(chat, "Will follow up")

    now = kin.now().isoformat()
    kin.stop(signal.SIGKILL)
    type_in(chat, "are you there")
    kin.start(now)
    until(chat, "Remembered: “are you there”")
    assert kin.call("status")["sources"] == 2
    kin.skip(hours=29)
    until(chat, "Kin: How did the interview go?")
    assert (chat.communicate()[1], chat.returncode) == ("", 0)


def test_a_write_that_finds_the_database_busy_is_sent_again(daemon, monkeypatch):
    kin, sent, call = daemon(), [], Client.call

    def busy_at_first(client, method, **params):
        sent.append(params["id"])
        if len(sent) == 1:
            raise Busy("the database is locked")
        return call(client, method, **params)

    monkeypatch.setattr(Client, "call", busy_at_first)
    saved = Connection(Home(kin.home.path)).call_until_unlocked("chat.send", id="a", text="hello")
    assert (sent, saved["duplicate"]) == (["a", "a"], False)


def test_a_pipe_waits_for_as_long_as_a_reply_may_take(daemon, model, monkeypatch, capsys):
    kin, call = daemon(f"{ENGLISH}{model.settings}deadline_seconds = 600\n"), Client.call
    waits = []

    def slow(client, method, **params):
        if method == "settle":
            waits.append(params["timeout_s"])
            if sum(waits) <= MODEL_LEASE_S:
                raise Busy("the responder is still working")
        return call(client, method, **params)

    monkeypatch.setattr(Client, "call", slow)
    chat = Conversation(Home(kin.home.path))
    with closing(chat.inbox):
        assert chat.from_pipe(["hello"])
    shown = capsys.readouterr().out
    assert "嗯，我在" in shown
    assert "No answer yet" not in shown


def test_a_pause_is_explained_in_the_owners_language(daemon, model, capsys):
    kin, model.outage = daemon(model.settings), Response(402)
    kin.chat("在吗")
    Conversation(Home(kin.home.path))
    assert "模型已暂停：127.0.0.1 的账户余额不足。" in capsys.readouterr().out


def test_chat_takes_commands_and_sends_a_file(program, daemon, tmp_path):
    kin, note, large = daemon(ENGLISH), tmp_path / "my note.txt", tmp_path / "large.bin"
    note.write_text("eggs")
    large.write_bytes(bytes(6_000_001))
    chat = program("chat")
    typed = f"/help\n/file '{note}' it's the list\n/file {large}\n/file {note}\n/file '\n/filed\n"
    out, err = chat.communicate(typed)
    assert all(each in out for each in ("/undo: ", "/file PATH: ", "Sent: my note.txt"))
    assert (chat.returncode, err.count("Not saved"), err.count("there is no file")) == (1, 3, 2)
    assert "over the limit of 6 MB" in err
    lines = [each for each in kin.call("chat.history")["lines"] if each["role"] == "owner"]
    assert [each["text"] for each in lines] == ["it's the list", "/filed"]
    assert kin.call("attachment.read", source_id=lines[0]["source_id"])["data"] == "ZWdncw=="


def test_the_greeting_opens_a_chat_at_a_keyboard_until_something_is_said(daemon, cli, monkeypatch):
    kin = daemon()
    kin.call("persona.change", name="小满", greeting="你来啦")
    monkeypatch.setattr("sys.stdin", mock.Mock(isatty=lambda: True))
    monkeypatch.setattr("prompt_toolkit.patch_stdout.patch_stdout", nullcontext)
    with mock.patch("prompt_toolkit.PromptSession") as session:
        session[str]().prompt.side_effect = EOFError
        assert "小满: 你来啦" in cli("chat").out
        kin.hear("你好")
        assert "你来啦" not in cli("chat").out


def test_no_follow_up_is_promised_during_a_pause(program, daemon):
    daemon(ENGLISH).call("contact.pause")
    out, _ = program("chat").communicate("I have an interview tomorrow at 3pm\n")
    assert "cannot as things stand: contact is paused" in out
    assert "Will follow up" not in out
