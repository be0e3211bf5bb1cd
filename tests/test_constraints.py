"""constraints.txt must let every extra be installed, though `make test` installs only `dev`."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PINNED = [line.split("==") for line in (ROOT / "constraints.txt").read_text().split()]
PINS = {canonicalize_name(name): version for name, version in PINNED}
# What fastembed 0.10.0 asks of the packages that it shares with `dev`.
FASTEMBED = ["tokenizers>=0.20,<1", "huggingface-hub>=0.20,<3"]


def unmet(lines):
    asked = [each for each in map(Requirement, lines) if each.name != PROJECT["name"]]
    pinned = ((each, PINS.get(canonicalize_name(each.name))) for each in asked)
    return [str(each) for each, pin in pinned if not pin or pin not in each.specifier]


def test_every_dependency_and_extra_has_a_pin_that_it_accepts():
    extras = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
    assert unmet([*PROJECT["dependencies"], *extras]) == []


def test_fastembed_accepts_the_pins():
    assert PINS["fastembed"] == "0.10.0", "bring FASTEMBED up to date"
    assert unmet(FASTEMBED) == []
