import os
import subprocess
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple
from unittest import mock

import pytest

from kind.cli import main
from tests.support.forks import ForkedDaemon
from tests.support.harness import BIN, clean_environ


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(home, capsys):
    """Runs a command in this process, with nothing of the developer's environment."""

    def run(*arguments, **environ):
        with mock.patch.dict(os.environ, clean_environ(KIN_HOME=str(home), **environ), clear=True):
            try:
                status = main(list(map(str, arguments)))
            except SystemExit as leaving:
                status = leaving.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def forked_restore(monkeypatch):
    """Forks the `kin-daemon --restore` that `kin restore` runs when no daemon does."""
    import_module("kind.cli.launch")  # its annotations need the real Popen
    popen = subprocess.Popen

    def start(arguments, **options):
        if "--restore" in arguments:
            return ForkedDaemon(arguments[arguments.index("actors.main") + 1 :], **options)
        return popen(arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", start)


@pytest.fixture
def program(home):
    """Starts the real `kin`, with pipes on all three streams."""
    started = []

    def start(*arguments, **environ):
        process = subprocess.Popen(
            [BIN / "kin", *arguments],
            env=clean_environ(KIN_HOME=str(home), **environ),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with suppress(BrokenPipeError), process:
            process.kill()
