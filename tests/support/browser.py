"""The dashboard in a real browser."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.harness import TIMEOUT_S

VIEWS = ("now", "chat", "memory", "profile", "graph", "doings", "growth", "bond", "upkeep")
DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 800}
MARKUP = '<img src=x onerror="document.title=1"><b>粗</b></script>'

# This replaces Playwright's own list, so it repeats what matters there. Without the last four,
# every new page costs twice as much, since Chromium draws parts of its window as web pages.
_FEATURES_OFF = (
    "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,RenderDocument,Translate,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup"
)

expect.set_options(timeout=TIMEOUT_S * 1000)


@contextmanager
def chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=[
                *("--disable-gpu", "--disable-quic", f"--disable-features={_FEATURES_OFF}"),
                "--use-fake-device-for-media-stream",
            ],
        )
        yield browser
        browser.close()


@contextmanager
def visit(browser, kin, view="now", viewport=DESKTOP, **options):
    """A page that is signed in. An error in a script or a breach of the policy fails the test."""

    with browser.new_context(viewport=viewport, **options) as context:
        page = context.new_page()
        faults = page.faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: _is_breach(line) and faults.append(line.text))
        page.goto(kin.call("dashboard.open")["url"] + (f"#/{view}" if view else ""))
        ready(page, view or "welcome")  # a new home, opened as `kin dashboard` opens it
        yield page
    assert not faults, faults


def show(page, view):
    page.locator(f'nav a[href="#/{view}"]').click()
    ready(page, view)


def ready(page, view):
    name = view.partition("?")[0]
    page.wait_for_selector(f'main[data-view="{name}"]:not(:has([aria-busy="true"]))')


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def correct(page, place, text):
    press(place, "更正")
    page.get_by_role("dialog").get_by_role("textbox").fill(text)
    press(page, "保存更正")
    expect(page.get_by_role("dialog")).to_have_count(0)


def _is_breach(line):
    return line.type == "error" and not line.text.startswith("Failed to load resource")
