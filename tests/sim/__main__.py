"""`python -m tests.sim`: one life, or a soak of many."""

import argparse
import os
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.sim.checks import EXERCISED
from tests.sim.faults import CHANCES
from tests.sim.run import Failure, live


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.sim", description="Simulates lives.")
    parser.add_argument("--seed", type=int, default=1, help="of the first life (default: 1)")
    parser.add_argument("--days", type=int, default=30, help="in each life (default: 30)")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--keep", metavar="DIR", type=Path, help="leave the home in this new folder")
    group.add_argument(
        "--soak", metavar="LIVES", type=int, help="and fail if a check had nothing to check"
    )
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    if "PYTHONHASHSEED" not in os.environ:  # in case the order of some set should ever matter
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONHASHSEED": "0"})

    counts, failed = Counter(), []
    for seed in range(options.seed, options.seed + (options.soak or 1)):
        try:
            records = live(seed, options.days, options.keep)
        except Failure:
            traceback.print_exc()
            failed.append(seed)
        else:
            print(f"seed {seed}: history {records.history.hexdigest()[:16]}", flush=True)
            counts += records.counts
    for name, count in sorted(counts.items()):
        print(f"{count:>10,}  {name}")
    print(f"{time.process_time():.0f} s of CPU", file=sys.stderr)
    if failed:
        sys.exit(f"These seeds failed: {failed}")
    if options.soak and (idle := [name for name in (*EXERCISED, *CHANCES) if not counts[name]]):
        sys.exit(f"These never happened: {idle}")


main()
