"""On native Windows, each installed program says where Kin does run."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
_AS_WINDOWS = """
import os, pkgutil, signal, socket, sys
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
del os.geteuid, os.getuid, signal.SIGHUP, socket.AF_UNIX
main = pkgutil.resolve_name(sys.argv.pop())
sys.platform = "win32"
main()
"""


@pytest.mark.parametrize("entry", PROJECT["scripts"].values())
def test_windows_gets_a_sentence_in_each_language(entry):
    ran = subprocess.run([sys.executable, "-c", _AS_WINDOWS, entry], capture_output=True, text=True)
    zh, en = ran.stderr.splitlines()
    assert ran.returncode == 1 and "WSL 或 Docker" in zh and "WSL or Docker" in en
