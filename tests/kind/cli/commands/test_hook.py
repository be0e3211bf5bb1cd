import json
import signal

import pytest


def hook(program, given, **environ):
    process = program("hook", **environ)
    out, err = process.communicate(given if isinstance(given, str) else json.dumps(given), 30)
    assert process.returncode == 0
    assert "Traceback" not in err
    return (json.loads(out)["appendSystemContext"] if out else None), err


@pytest.fixture
def notes(home):
    home.mkdir()
    (home / "memory.md").write_text("不吃香菜", encoding="utf-8")
    return "# Memory\n\n## Home memory.md\n\n不吃香菜"


def test_in_a_missing_home_it_prints_and_creates_nothing(program, home):
    assert hook(program, {"prompt": "hello"}) == (None, "")
    assert not home.exists()


def test_with_no_daemon_it_gives_both_files_without_loading_pydantic(
    program, home, notes, tmp_path
):
    (home / "kin.toml").write_text('[memory]\nfolder = ".notes"', encoding="utf-8-sig")
    (tmp_path / ".notes").mkdir()
    (tmp_path / ".notes/memory.md").write_text("tabs")
    given = {"cwd": str(tmp_path), "prompt": "hello", "other": 1}
    text, imports = hook(program, given, PYTHONPROFILEIMPORTTIME="1")
    assert text == f"{notes}\n\n## Workspace memory.md\n\ntabs"
    assert "kind.memory_files" in imports
    assert "pydantic" not in imports


@pytest.mark.parametrize(
    "given",
    ["", "\ufeff{}", "{", "[1]", "[" * 9999, '{"cwd": 5}', r'{"cwd": "/\u0000"}'],
    ids=range(7),
)
def test_bad_input_still_gives_the_home_file(program, notes, given):
    assert hook(program, given)[0].startswith(notes)


@pytest.mark.parametrize("given", ["{}", ""])
def test_a_pipe_left_open_does_not_hang_it(program, notes, given):
    process = program("hook")
    print(given, file=process.stdin, flush=True)
    assert process.wait(30) == 0
    assert json.load(process.stdout) == {"appendSystemContext": notes}


def test_a_prompt_gets_the_context_unless_the_daemon_is_frozen(program, notes, daemon):
    kin = daemon()
    kin.hear("我的猫叫年糕")
    assert hook(program, {})[0] == notes
    text, _ = hook(program, {"prompt": "猫\ud83d" + " x" * 200_000})
    assert text.startswith(f"{notes}\n\n<kin_profile")
    assert text.index("</kin_profile>") < text.index("<kin_context")
    assert "年糕" in text
    kin.process.send_signal(signal.SIGSTOP)
    assert hook(program, {"prompt": "猫"}) == (
        notes,
        "kin hook: the daemon gave no answer in 2 s\n",
    )


def test_memory_is_added_to_with_or_without_a_daemon(cli, daemon):
    assert cli("memory", "add", "不吃香菜").status == 0
    daemon()
    assert cli("memory", "add", "likes", "tea").status == 0
    assert cli("memory").out == "不吃香菜\n\nlikes tea\n"
    assert cli("memory", "add").status == 1


def test_tiers_say_why_they_do_not_act(cli, daemon):
    source_id = daemon('language = "en"').hear("hello")
    shown = cli("tiers", "--source", source_id).out
    assert "need your consent" in shown
    assert f"{source_id} is hot" in shown
    assert "undone" in cli("tiers", "undo").out
