"""How soon each view of the dashboard is ready, in a browser with an empty cache."""

import shutil
import time
from statistics import median

from tests.bench.ageing import aged_home
from tests.bench.measuring import report
from tests.bench.speed import LARGE, large_home
from tests.browser import VIEWS, chromium, ready
from tests.harness import Process


def dashboard_rows(options):
    homes = {
        f"at {LARGE:,}": large_home(options, "zh", LARGE),
        "after ten simulated years": aged_home(options, Process),
    }
    for name, home in homes.items():
        with home as kin, chromium(shutil.which("chromium")) as browser:
            times = {view: median(_load(browser, kin, view) for _ in range(3)) for view in VIEWS}
        figure = ", ".join(f"{view} {seconds:.2f}" for view, seconds in times.items())
        yield report(f"Dashboard views {name}, s", figure, "≤ 1 s", max(times.values()) <= 1)


def _load(browser, kin, view):
    with browser.new_context() as context:
        page, url = context.new_page(), kin.call("dashboard.open")["url"]
        started = time.perf_counter()
        page.goto(f"{url}#/{view}", wait_until="commit")
        ready(page, view)
        return time.perf_counter() - started
