"""The short version of the soak."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.sim.run import live
from tests.sim.setting import Setting
from tests.support.harness import clean_environ


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_a_stormy_week_breaks_no_promise(seed):
    counts = live(seed, 6, setting=replace(Setting.of(seed), fault_rate=3)).counts
    assert counts["checked: acknowledged records"] and counts["checked: deliveries"]


def test_a_seed_gives_one_history_whatever_the_order_of_sets():
    def history(seed, hash_seed):
        return subprocess.check_output(
            [sys.executable, "-m", "tests.sim", "--seed", str(seed), "--days", "1"],
            cwd=Path(__file__).parents[2],
            env=clean_environ(PYTHONHASHSEED=hash_seed),
            text=True,
        )

    first = history(1, "1")
    assert first == history(1, "2")
    assert "model calls: appraise" in first and "checked: deliveries" in first
