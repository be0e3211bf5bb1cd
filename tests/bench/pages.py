"""How soon each view of the dashboard is ready. By the page's clock: Playwright polls seldom."""

import shutil
from functools import partial
from statistics import median

from tests.bench.ageing import aged_home
from tests.bench.measuring import report
from tests.bench.speed import LARGE, large_home
from tests.support.browser import VIEWS, chromium
from tests.support.harness import Process

_STOPWATCH = """
window.ready = (view) => new Promise((done) => {
  const idle = `main[data-view="${view}"]:not(:has([aria-busy="true"]))`;
  const look = () => document.querySelector(idle) && done(performance.now());
  const changes = { subtree: true, childList: true, attributes: true };
  new MutationObserver(look).observe(document, changes);
  look();
});
"""
_SWITCH = """async (view) => {
  const started = performance.now();
  location.hash = `#/${view}`;
  return (await ready(view)) - started;
}"""


def dashboard_rows(options):
    if not (program := shutil.which("chromium")):
        yield report("The dashboard's views", "not run: chromium is not on PATH")
        return
    homes = {
        f"at {LARGE:,}": large_home(options, "zh", LARGE),
        "after ten simulated years": aged_home(options, partial(Process, forked=False)),
    }
    for name, home in homes.items():
        with home as kin, chromium(program) as browser:
            opened = {view: median(_open(browser, kin, view) for _ in range(3)) for view in VIEWS}
            switched = _switch(browser, kin)
        for how, times in (("in a new browser", opened), ("from another view", switched)):
            figure = ", ".join(f"{view} {seconds:.2f}" for view, seconds in times.items())
            yield report(f"Views {name}, {how}, s", figure, "≤ 1 s", max(times.values()) <= 1)


def _open(browser, kin, view):
    with browser.new_context() as context:
        return _visit(context, kin, view)[1]


def _switch(browser, kin):
    """Each view's first showing, so its code is fetched too."""
    with browser.new_context() as context:
        page, _ = _visit(context, kin, VIEWS[-1])
        return {view: page.evaluate(_SWITCH, view) / 1000 for view in VIEWS}


def _visit(context, kin, view):
    page = context.new_page()
    page.add_init_script(_STOPWATCH)
    page.goto(f"{kin.call('dashboard.open')['url']}#/{view}", wait_until="commit")
    return page, page.evaluate("(view) => ready(view)", view) / 1000
