"""Measures Kin through the socket of the real daemon. See docs/dev/measurements.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.bench import ageing, cost, data, knowing, pages, recall, speed

ROWS = {
    "words": recall.words_rows,
    "vectors": recall.vectors_rows,
    "profile": knowing.rules_rows,
    "profile-vectors": knowing.vectors_rows,
    "cues": knowing.cues_rows,
    "mem0": recall.mem0_rows,
    "import": speed.import_rows,
    "add": speed.add_rows,
    "context": speed.context_rows,
    "facts": speed.facts_rows,
    "start": speed.start_rows,
    "idle": speed.idle_rows,
    "tick": ageing.tick_rows,
    "dashboard": pages.dashboard_rows,
    "cost": cost.cost_rows,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--python", default=".venv/bench/bin/python", help="the benchmark's own")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--keep", type=Path, help="a folder in which large homes last between runs")
    parser.add_argument("--labels", type=Path, help="a model's labels for facts, as JSON Lines")
    parser.add_argument("--tokenizer", type=Path, help="a tokenizer.json, in place of DeepSeek's")
    options = parser.parse_args()
    if not data.locomo(options.data):
        parser.error(f"{options.data} has no locomo/*.json: see docs/dev/measurements.md")
    print("| Work | Figure | Target | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        options.keep.mkdir(parents=True, exist_ok=True)
        verdicts = [holds for name in options.rows for holds in ROWS[name](options)]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
