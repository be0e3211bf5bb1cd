import os
import select
import socket

import pytest

from config.agents import Agents
from kind.executors.sandbox import Sandbox
from kind.home import Home
from tests.support.fakes.agents import Watched, script
from tests.support.fakes.server import TIMEOUT_S
from tests.support.programs import need


@pytest.fixture
def sandbox(home):
    """Its home and credentials lie inside the program's installation, which a run is shown."""
    shown = home / "node_modules"
    (keys := shown / "keys").mkdir(parents=True)
    (keys / "DEEPSEEK_API_KEY").write_text("sk-secret")
    environ = {"PATH": os.environ["PATH"], "CREDENTIALS_DIRECTORY": str(keys)}
    sandbox = Sandbox(Home(shown / "kin"), Agents(), environ)
    need("bwrap")
    if fault := sandbox.fault():  # a container may forbid its namespaces
        pytest.skip(fault)
    sandbox.home.create()
    return sandbox


def said(sandbox, watched, body):
    program, lines = script(sandbox.home.path.parent / "agent", body), []
    with sandbox.cell() as cell:
        cell.run(program, [], watched.run, env={}, on_line=lines.append)
    return [line.decode() for line in lines]


def test_a_run_sees_nothing_that_would_let_it_pose_as_the_owner(sandbox, home, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-secret")
    kin, watched = sandbox.home, Watched(sandbox.home)
    private = [kin.token, kin.database, kin.credentials, kin.runs / "other", home / "diary.txt"]
    for path in private:
        path.write_text("secret")
    private += [kin.socket, kin.path.parent / "keys/DEEPSEEK_API_KEY", f"/proc/{os.getpid()}"]
    paths = " ".join(map(str, [*private, watched.workdir]))
    body = f"for each in {paths}; do test -e $each && echo $each; done; env | grep secret"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(kin.socket))
        assert said(sandbox, watched, body) == [str(watched.workdir)]


def test_only_what_is_written_in_the_workdir_lasts(sandbox):
    kin, watched = sandbox.home, Watched(sandbox.home)
    folders = f". $HOME {kin.path} {kin.runs} {kin.path.parent}"
    body = f"for each in {folders}; do touch $each/made && echo $each; done"
    assert said(sandbox, watched, body) == [".", "/agent"]
    assert list(kin.path.parent.rglob("made")) == [watched.workdir / "made"]


def test_a_halt_ends_even_a_child_that_left_the_process_group(sandbox):
    watched = Watched(sandbox.home)
    os.mkfifo(pipe := watched.workdir / "pipe")
    watched.halt = lambda: "deadline" if (watched.workdir / "begun").exists() else None
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as held:
        said(sandbox, watched, "setsid sh -c 'touch begun; sleep 600' > pipe & wait")
        assert select.select([held], [], [], TIMEOUT_S)[0]
        assert held.read() == b""
