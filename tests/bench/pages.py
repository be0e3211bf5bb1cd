"""How soon each view of the dashboard is ready, in a browser with an empty cache."""

import shutil
from statistics import median

from tests.bench.ageing import aged_home
from tests.bench.measuring import report
from tests.bench.speed import LARGE, large_home
from tests.browser import VIEWS, chromium
from tests.harness import Process

_STOPWATCH = """
window.ready = new Promise((done) => new MutationObserver(() => {
  const idle = document.querySelector('main[data-view]:not(:has([aria-busy="true"]))');
  if (idle) done(performance.now());
}).observe(document, { subtree: true, childList: true, attributes: true }));
"""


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
    """By the page's own clock, which starts with the navigation. Playwright polls too seldom."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_STOPWATCH)
        page.goto(f"{kin.call('dashboard.open')['url']}#/{view}", wait_until="commit")
        return page.evaluate("window.ready") / 1000
