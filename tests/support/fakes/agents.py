"""What the tests of Codex and Kimi share."""

import json
import shlex
import sys
from pathlib import Path

from kind.executors.contract import Run

PAGE, DEAD_PAGE = "https://example.org/yeast", "https://example.org/gone"
ANSWER = {"findings": [{"text": "酵母怕热", "sources": [PAGE, DEAD_PAGE]}]}
KEY = "sk-explore-secret"


class Watched:
    """A run, and what its executor has told it."""

    def __init__(self, home, kind="explore", target="knowledge", question="面包为什么会发"):
        self.opened, self.kept, self.halt = [], [], lambda: None
        self.workdir = home.runs / kind
        self.workdir.mkdir(parents=True, exist_ok=True)
        hooks = (lambda: self.halt(), self.opened.append, self.kept.append)
        self.run = Run("run_1", kind, target, question, "她住在杭州", self.workdir, *hooks)


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def fake_codex(folder):
    program = [sys.executable, "-I", str(Path(__file__).with_name("codex.py"))]
    return script(folder / "codex", f'exec {shlex.join(program)} "$@"')


def printing(*events):
    return "\n".join(f"printf '%s\\n' {shlex.quote(json.dumps(each))}" for each in events)
