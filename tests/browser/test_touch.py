"""Whether a finger can reach every control, at each size of screen."""

from playwright.sync_api import expect

from tests.browser.homes import chat, doings, graph, profile
from tests.support.browser import VIEWS, show

SCREENS = [(390, 844), (844, 390), (1280, 800)]
TOUCH_PX = 44

# A box to tick is pressed by its label.
CONTROLS = """[...document.querySelectorAll("a, button, input, select, textarea, summary")]
    .filter(each => each.checkVisibility() && !each.closest(".figure"))
    .map(each => (each.type === "checkbox" && each.closest("label")) || each)
    .map(each => [each.outerHTML.slice(0, 90), each.getBoundingClientRect()])"""
LOW = f"{CONTROLS}.filter(([, box]) => box.height < {TOUCH_PX} - 0.5).map(([name]) => name)"
COVERED = f"""async () => {{
    const covered = [];
    for (let y = 0; y < document.body.scrollHeight; y += innerHeight / 2) {{
        scrollTo(0, y);
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        const it = document.querySelector(".figure").getBoundingClientRect();
        covered.push(...{CONTROLS}.filter(([, box]) =>
            box.left < it.right && it.left < box.right && box.top < it.bottom && it.top < box.bottom
        ).map(([name]) => name));
    }}
    return covered;
}}"""


def test_every_control_is_large_enough_and_clear_of_the_figure(daemon, dashboard, model):
    kin = daemon('language = "en"\n' + model.settings + doings.settings(model))
    for home in (chat, doings, graph):
        home.furnish(kin, model, "en")
    profile.furnish(kin, "en")
    page = dashboard(kin, has_touch=True)
    expect(page.locator(".figure")).to_be_visible()
    for view in (*VIEWS, "settings"):
        show(page, view)
        link = page.locator(f':is(body > nav, main > header) > a[href="#/{view}"]')
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("scrollTo(0, 0)")
            expect(link).to_be_in_viewport(ratio=1)
            assert link.evaluate("link => link.scrollWidth <= link.clientWidth"), (view, width)
            assert page.evaluate(COVERED) == [], (view, width)
            assert page.evaluate(LOW) == [], (view, width)
