"""Chooses the model and the lives, and prints the transcripts and the table."""

import argparse
import json
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from config.models import DEEPSEEK_KEY, ModelRole, Models
from kind.cli.terminal import table
from kind.records import describe
from tests.eval import checks, life
from tests.eval.play import play
from tests.eval.transcript import total

_KEY = "KIN_EVAL_KEY"
_VARIABLES = {"base_url": "KIN_EVAL_URL", "name": "KIN_EVAL_MODEL", "dialect": "KIN_EVAL_DIALECT"}
_NO_MODEL = f"no model: set {DEEPSEEK_KEY}, or KIN_EVAL_URL and KIN_EVAL_MODEL (and {_KEY})"


class Row(NamedTuple):
    name: str
    passed: int
    checks: int
    calls: int
    tokens: int
    usd: float | None

    def cells(self):
        cost = "" if self.usd is None else f"${self.usd:.4f}"
        return self.name, f"{self.passed}/{self.checks}", self.calls, f"{self.tokens:,}", cost


def main(arguments, environ):
    """Returns the exit status: 1 if a check failed."""
    parser = argparse.ArgumentParser(prog="python -m tests.eval", description="Plays lives.")
    parser.add_argument("lives", nargs="*", help=f"default: all of {', '.join(life.names())}")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="leave the homes in this folder")
    options = parser.parse_args(arguments)
    names = list(dict.fromkeys(options.lives)) or life.names()
    if unknown := set(names) - set(life.names()):
        parser.error(f"no life is called {min(unknown)}; there are {', '.join(life.names())}")
    if options.keep and (kept := [name for name in names if (options.keep / name).exists()]):
        parser.error(f"{options.keep / kept[0]} exists already")
    keys = {name: environ[name] for name in (_KEY, DEEPSEEK_KEY) if name in environ}
    try:
        settings = model_settings(environ)
        models = Models.model_validate(tomllib.loads(settings)["model"])
    except ValidationError as error:
        parser.error(f"the KIN_EVAL variables: {describe(error)}")
    if (endpoint := models.endpoint(ModelRole.REPLY, keys)) is None:
        parser.error(_NO_MODEL)

    print(f"Made-up lives, answered by {endpoint.name} at {endpoint.provider}", flush=True)
    with tempfile.TemporaryDirectory(prefix="kin-") as folder:
        homes = (options.keep or Path(folder)).resolve()
        rows = [_report(life.load(name), settings, keys, homes / name) for name in names]
    _, *counts, costs = zip(*rows, strict=True)
    whole = Row("all", *map(sum, counts), total(costs))
    heading = ("life", "checks", "calls", "tokens", "cost")
    print("", *table([heading, *(row.cells() for row in (*rows, whole))]), sep="\n")
    return int(whole.passed < whole.checks)


def model_settings(environ):
    """The `[model]` table that the environment names, with the longest deadline allowed."""
    chosen = {key: environ.get(name) for key, name in _VARIABLES.items()}
    chosen["api_key_env"] = environ.get(_KEY) and _KEY
    if price := environ.get("KIN_EVAL_PRICE"):
        parts = ("price.input", "price.output", "price.cached")
        chosen |= zip(parts, price.split(",", 2), strict=False)
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in chosen.items() if value]
    return "".join(["[model]\ndeadline_seconds = 600\n", *lines])


def _report(life, settings, keys, home):
    print(f"\n== {life.name}: {life.about}\n", flush=True)
    transcript = play(life, settings, keys, home)
    faults = checks.faults(life, transcript)
    verdicts = [f"FAIL  {name}: {fault}" if fault else f"ok    {name}" for name, fault in faults]
    print(*transcript.lines(), "", *verdicts, sep="\n", flush=True)
    passed, calls = sum(not fault for _, fault in faults), len(transcript.requests)
    return Row(life.name, passed, len(faults), calls, transcript.tokens, transcript.usd)
