"""What every benchmark needs: a home, a stopwatch and a row of the report."""

import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median, quantiles

from tests.support.harness import Process


def report(work, figure, target="", holds=None):
    verdict = {None: "", True: "holds", False: "MISSED"}[holds]
    print(f"| {work} | {figure} | {target} | {verdict} |", flush=True)
    return holds is not False


def latency(work, seconds, target_ms):
    return report(work, spread(seconds), f"≤ {target_ms} ms", _p95_ms(seconds) <= target_ms)


def spread(seconds):
    return f"p95 {_p95_ms(seconds):.1f} ms (p50 {1000 * median(seconds):.1f})"


def _p95_ms(seconds):
    return 1000 * quantiles(seconds, n=20)[-1]


@contextmanager
def home(settings=""):
    settings = f'timezone = "UTC"\n{settings}'
    with (
        tempfile.TemporaryDirectory(prefix="kin-") as folder,
        closing(Process(Path(folder, "home"), settings, forked=False)) as kin,
    ):
        yield kin


def timed(kin, method, **params):
    started = time.perf_counter()
    result = kin.call(method, **params)
    return time.perf_counter() - started, result
