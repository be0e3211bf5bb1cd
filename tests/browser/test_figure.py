"""The figure. The page's clock is Playwright's, and Kin's own stands still."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.actors.services.bond.steps import EN, do_task, open_task, report
from tests.support.browser import DESKTOP, MARKUP, PHONE, show


def stop_clock(page):
    page.clock.install(time=0)
    page.reload()
    expect(page.locator(".figure")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 5)


def hear_news(page):
    page.clock.run_for(400)  # the page's pause between two waits for a change


def shows(page, state):
    expect(page.locator(".figure .drawing")).to_have_attribute("data-state", state)


def box(page, selector=".figure"):
    return page.locator(selector).evaluate("node => node.getBoundingClientRect().toJSON()")


def test_every_feature_that_a_skin_names_is_drawn(daemon, dashboard):
    unknown = dashboard(daemon(), "bond").evaluate(
        """async () => {
          const { FEATURES } = await import("/static/figure/features.js");
          const skins = await (await fetch("/static/figure/skins.json")).json();
          return Object.values(skins).map(({ parts, states }) =>
            Object.values(states).join(" ").split(" ").filter((n) => !(parts[n] ?? FEATURES[n])));
        }"""
    )
    assert unknown == [[], []]


def test_states_run_out_by_the_page_s_clock_and_do_not_come_back(daemon, dashboard):
    kin = daemon(EN)
    page = dashboard(kin, "bond")
    stop_clock(page)
    do_task(kin, "failed")
    report(kin, "finished")
    hear_news(page)
    shows(page, "error")
    expect(page.locator(".figure-bubble")).to_have_text("Over to you")
    page.clock.run_for(4500)
    shows(page, "disappointed")
    page.clock.run_for(6000)
    shows(page, "idle")
    open_task(kin)
    hear_news(page)
    shows(page, "working")
    expect(page.locator(".figure-bubble")).to_have_count(0)


def test_it_is_fed_by_keyboard_and_played_with_by_mouse(daemon, dashboard):
    kin = daemon(f"{EN}[bond]\nfeed_lines = ['{MARKUP}']")
    do_task(kin, title=MARKUP)
    do_task(kin, title=MARKUP)
    page = dashboard(kin, "bond")
    stop_clock(page)
    page.locator(".figure-body").focus()
    expect(page.locator(".figure-card")).to_contain_text(MARKUP)
    page.keyboard.press("Tab")
    for _ in range(2):
        page.keyboard.press("Enter")
        shows(page, "eat")
        expect(page.locator(".figure-bubble")).to_have_text(MARKUP)
        expect(page.locator(".figure-hearts")).to_have_count(1)
        page.clock.run_for(1600)
        shows(page, "joy")
        page.clock.run_for(1600)
        shows(page, "idle")
        expect(page.locator(".figure-hearts")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".figure-card")).to_have_count(0)
    page.locator(".figure-body").hover()
    page.get_by_role("button", name="Play", exact=True).click()
    shows(page, "play")


def test_it_stretches_on_waking(daemon, dashboard):
    kin = daemon(at="2026-03-06T03:00:00+08:00")
    for day in range(1, 5):
        for hour in (6, 10, 14, 19):
            at = kin.now() + timedelta(days=-day, hours=hour)
            kin.hear("嗯", at=at.isoformat(), historical=True)
    page = dashboard(kin, "bond")
    stop_clock(page)
    shows(page, "sleep")
    open_task(kin)
    hear_news(page)
    shows(page, "wake")
    page.clock.run_for(1700)
    shows(page, "working")


def test_it_wanders_unless_motion_is_reduced_and_at_rest_nothing_moves(daemon, dashboard):
    page = dashboard(daemon(), "bond", reduced_motion="reduce")
    stop_clock(page)
    home = box(page)
    page.clock.fast_forward(90_000)
    shows(page, "idle")
    assert box(page) == home
    page.emulate_media(reduced_motion="no-preference")
    page.reload()
    shows(page, "idle")
    page.clock.fast_forward(90_000)
    shows(page, "walk")
    page.evaluate("Promise.all(document.getAnimations().map((each) => each.finish()))")
    page.clock.run_for(3000)
    shows(page, "idle")
    assert home["right"] < box(page)["right"] <= box(page, "main > header")["left"]
    assert box(page)["bottom"] == home["bottom"]
    page.clock.run_for(4000)
    shows(page, "walk")
    page.evaluate("Promise.all(document.getAnimations().map((each) => each.finish()))")
    page.clock.run_for(3000)
    shows(page, "idle")
    assert box(page) == home
    page.evaluate("Promise.all(document.getAnimations().map((each) => each.finished))")


def test_a_drag_stays_in_the_window_and_is_kept(daemon, dashboard):
    kin = daemon(f"{EN}[figure]\nacross = 100")
    page = dashboard(kin, "bond")
    page.locator(".figure-body").hover()
    page.mouse.down()
    page.mouse.move(640, 0, steps=3)
    shows(page, "drag")
    page.mouse.up()
    shows(page, "idle")
    expect(page.get_by_label("Low to high")).to_have_value("100")
    across = int(page.get_by_label("Left to right").input_value())
    assert 45 < across < 55
    assert f"across = {across}\nup = 100" in kin.home.settings.read_text()
    page.reload()
    page.locator(".figure-body").hover()
    expect(page.locator(".figure-card")).to_be_in_viewport(ratio=1)
    assert (box(page)["top"], box(page)["width"]) == (6, 88)


def test_a_finger_taps_and_drags_it_but_not_onto_the_bar(daemon, dashboard):
    page = dashboard(daemon(EN), "bond", PHONE, has_touch=True)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")  # where nothing is in its way
    expect(page.locator(".figure")).to_have_css("width", "66px")
    expect(page.get_by_label("Left to right")).to_have_value("100")
    page.locator(".figure-body").tap()
    expect(page.locator(".figure-card")).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(5, 300)
    expect(page.locator(".figure-card")).to_have_count(0)
    screen, start = page.context.new_cdp_session(page), box(page)
    for kind, x, y in (("Start", start["x"] + 30, start["y"] + 30), ("Move", 5, 795)):
        points = [{"x": x, "y": y}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    shows(page, "drag")
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.get_by_label("Left to right")).to_have_value("1")
    assert box(page)["left"] < 20 < start["left"]
    assert box(page)["bottom"] <= box(page, "body > nav")["top"]


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_it_keeps_clear_of_the_composer(daemon, dashboard, viewport):
    page = dashboard(daemon("[figure]\nsize = 160\nacross = 50"), "bond", viewport)
    show(page, "chat")
    figure, composer = box(page), box(page, "main form")
    assert figure["right"] <= composer["left"] or figure["bottom"] <= composer["top"]


def test_it_hides_when_the_daemon_says_that_the_home_is_not_set_up(daemon, dashboard):
    def as_a_new_home(route):  # a real one would take the default port
        if route.request.post_data_json["method"] != "bond.figure":
            return route.continue_()
        answer = route.fetch().json()
        answer["result"]["hidden"] = True
        return route.fulfill(json=answer)

    kin = daemon()
    page = dashboard(kin, "bond")
    expect(page.locator(".figure")).to_be_visible()
    page.route("**/api", as_a_new_home)
    kin.skip(minutes=1)
    expect(page.locator(".figure")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")
