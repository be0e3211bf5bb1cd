import os
import subprocess
from typing import NamedTuple

import pytest

from tests.chaos.bounds import cap_memory
from tests.support.harness import BIN, TIMEOUT_S, clean_environ


class Size(NamedTuple):
    kills: int
    requests: int  # for each method
    files: int  # for each format


@pytest.fixture
def size():
    return Size(200, 60, 2000) if os.environ.get("KIN_CHAOS") == "full" else Size(5, 6, 100)


@pytest.fixture
def seed():
    """Printed, so that a failure shows it."""
    chosen = int(os.environ.get("KIN_CHAOS_SEED") or 1)
    print(f"seed {chosen}")
    return chosen


@pytest.fixture
def run(home):
    """Runs `kin`, or another of the programs, to its end and under the memory cap."""

    def run(*arguments, program="kin", limit=cap_memory):
        with subprocess.Popen(
            [BIN / program, *arguments],
            env=clean_environ(KIN_HOME=str(home)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as process:
            try:
                limit(process.pid)
                said, _ = process.communicate(timeout=2 * TIMEOUT_S)
            finally:
                process.kill()
        assert "Traceback" not in said, said
        return process.returncode, said

    return run
