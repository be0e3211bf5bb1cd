"""The units, metrics and alert rules, checked by the programs that will read them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from actors import metrics_reference
from tests.support.programs import need

FOLDER = Path(__file__).parents[2] / "systemd"


def run(program, *arguments, **options):
    done = subprocess.run([need(program), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("unit", ["kin.service", "kin@.service"])
def test_systemd_accepts_the_unit(unit):
    run("systemd-analyze", "verify", "--recursive-errors=no", FOLDER / unit)


def test_the_template_unit_is_hardened():
    report = run("systemd-analyze", "security", "--offline=true", FOLDER / "kin@.service")
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", report)[1]) <= 3.0


def test_the_manuals_drop_in_lifts_what_stops_the_agents(tmp_path):
    manual = (FOLDER.parent / "docs/reference/operating.md").read_text(encoding="utf-8")
    unit = Path(shutil.copy(FOLDER / "kin@.service", tmp_path))
    (tmp_path / "kin@.service.d").mkdir()
    (tmp_path / "kin@.service.d/override.conf").write_text(manual.split("```ini")[1].split("`")[0])
    report = run("systemd-analyze", "security", "--offline=true", "--json=short", unit)
    allowed = {each["name"] for each in json.loads(report) if each["set"] is False}
    assert {"MemoryDenyWriteExecute=", "RestrictNamespaces=~user"} <= allowed
    assert "SystemCallFilter=~@mount" in allowed and "ProtectHome=" not in allowed


def test_promtool_accepts_the_rules():
    run("promtool", "check", "rules", FOLDER / "kin.rules.yml")


def test_metrics_are_valid_documented_and_free_of_what_was_said(daemon, model, pytestconfig):
    kin = daemon(model.settings)
    kin.chat("my secret plan")
    kin.skip(minutes=2)
    page = httpx.get(f"{kin.call('status')['web']}/metrics", trust_env=False).text

    assert "secret" not in page
    assert 'kin_model_calls_total{result="ok",role="reply"} 1.0' in page
    assert 'kin_model_tokens_total{kind="prompt",role="appraise"} 90.0' in page
    assert 'kin_bubbles{state="accepted"} 1.0' in page
    assert 'kin_dimension{dimension="mood"} 65.0' in page
    served = set(re.findall(r"^# TYPE (\w+)", page, re.MULTILINE))
    alerted = set(re.findall(r"\bkin_\w+", (FOLDER / "kin.rules.yml").read_text()))
    manual = (pytestconfig.rootpath / "docs/reference/metrics.md").read_text(encoding="utf-8")
    assert alerted <= served
    assert served == set(re.findall(r"^\| `(kin_\w+)`", manual, re.MULTILINE))
    run("promtool", "check", "metrics", input=page)


def test_the_reference_of_metrics_is_current(pytestconfig):
    written = (pytestconfig.rootpath / "docs/reference/metrics.md").read_text(encoding="utf-8")
    assert written == metrics_reference.page(), "run `make docs`"
