import json

import pytest

from tests.support.fakes.agents import script


@pytest.mark.parametrize(
    ("allowed", "verdict", "detail"),
    [("false", "fail", "agents.allow_unconfined"), ("true", "note", "runs unconfined")],
)
def test_doctor_says_when_bubblewrap_cannot_run(cli, home, tmp_path, allowed, verdict, detail):
    programs = script(tmp_path / "kimi-code/kimi", "exit 1").parent
    (tmp_path / "config.toml").touch()
    home.mkdir(mode=0o700)
    (home / "kin.toml").write_text(
        '[explore]\nexecutors = ["codex", "kimi"]\n[agents]\nallow_kimi = true\n'
        f'kimi_home = "{tmp_path}"\nallow_unconfined = {allowed}\n'
    )
    report = json.loads(cli("doctor", "--json", PATH=str(programs)).out)
    checks = {each["name"]: each for each in report["checks"]}
    assert checks["kimi"]["verdict"] == verdict
    assert "bubblewrap (bwrap) is not installed" in checks["kimi"]["detail"]
    assert detail in checks["kimi"]["detail"]
    assert "Codex CLI is not found" in checks["codex"]["detail"]
