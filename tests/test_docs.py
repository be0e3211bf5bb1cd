"""The manual says what is so."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from config.persona import Persona
from config.settings import Settings
from config.values import Section
from tests.support.harness import clean_environ

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def keys(section, prefix=""):
    for name, field in section.model_fields.items():
        kinds = getattr(field.annotation, "__args__", [field.annotation])
        tables = [each for each in kinds if isinstance(each, type) and issubclass(each, Section)]
        if name != "roles":
            yield from keys(tables[0], f"{prefix}{name}.") if tables else [prefix + name]


def test_every_setting_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [key for key in keys(Settings) if f"`{key}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_settings_samples_load(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for sample in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        model = Persona if sample.startswith("# persona.toml") else Settings
        model.model_validate(tomllib.loads(sample))


def test_the_example_host_runs(daemon):
    kin = daemon()
    example = ROOT / "docs/examples/mind_behind_an_agent.py"
    environ = clean_environ(KIN_HOME=str(kin.home.path))
    printed = subprocess.check_output([sys.executable, example], env=environ, text=True)
    assert "Your name is Kin." in printed
    assert printed.endswith("I'm nervous\"}\nKin: Good luck on Friday!\n")
    assert kin.call("status")["sources"] == 2
