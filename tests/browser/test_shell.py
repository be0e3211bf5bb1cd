"""The frame that every view stands in."""

from importlib.resources import files

import pytest
from playwright.sync_api import expect

from kind.mind.proposal import Trigger
from tests.support.browser import DESKTOP, MARKUP, PHONE, VIEWS, press, show


def test_a_browser_without_the_token_is_told_what_to_do(browser, daemon):
    with browser.new_context() as context:
        page = context.new_page()
        assert page.goto(daemon().call("status")["web"]).status == 401
        expect(page.locator("body")).to_contain_text("kin dashboard")


@pytest.mark.parametrize(("language", "viewport"), [("zh", DESKTOP), ("en", PHONE)])
def test_every_view_of_an_empty_home_fits_and_says_something(daemon, dashboard, language, viewport):
    page = dashboard(daemon(f'language = "{language}"'), viewport=viewport)
    header = page.locator("main > header").bounding_box()
    for view in VIEWS:
        show(page, view)
        assert page.locator("main > header").bounding_box() == header, view
        expect(page.locator("main .empty").first).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], view


def test_no_script_can_turn_text_into_markup(daemon, dashboard):
    page = dashboard(daemon())
    with page.expect_console_message(), pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("text => { document.body.innerHTML = text }", MARKUP)
    page.faults.clear()


def test_the_theme_follows_the_system_until_it_is_switched(daemon, dashboard):
    page = dashboard(daemon(), color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_label("切换明暗").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")


def test_the_page_says_when_kin_is_gone_and_goes_on_when_it_is_back(daemon, dashboard):
    kin = daemon()
    page = dashboard(kin)
    address, now = kin.call("status")["web"].removeprefix("http://"), kin.now()
    assert kin.stop() == 0
    expect(page.get_by_role("alert")).to_contain_text("联系不上")
    kin.write_settings(f'language = "en"\n[web]\nlisten = "{address}"')
    kin.start(now.isoformat())
    expect(page.locator("h1")).to_have_text("Now")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_failed_write_is_explained_in_the_pages_language(daemon, dashboard):
    page = dashboard(daemon(), "upkeep")
    fault = page.locator("p.fault")
    page.get_by_label("停到").fill("2020-01-01T09:00")
    page.get_by_label("停到").evaluate("field => field.removeAttribute('min')")
    press(page, "确定")
    expect(fault).to_have_text("暂停的结束时间已经过去了")
    for answer, said in (
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "HTTP 502"),
        (lambda route: route.fulfill(status=413, body="too large"), "内容太大了"),
        (lambda route: route.abort(), "联系不上 Kin"),
    ):
        page.route("**/api", answer)
        press(page, "确定")
        expect(fault).to_contain_text(said)


def test_every_ledger_and_occasion_has_plain_words(rig):
    shell = files("actors.server.dashboard") / "static/shell"
    for script, keys in (("terms.js", rig().world.store.ledgers), ("words.js", Trigger)):
        text = (shell / script).read_text("utf-8")
        assert [key for key in keys if f"  {key}: [" not in text] == []
