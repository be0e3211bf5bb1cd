"""The front page."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.browser.homes import now
from tests.support.browser import MARKUP, PHONE, show


def test_a_baseline_is_no_feeling_until_an_event_moves_it(daemon, dashboard):
    kin = daemon()
    page = dashboard(kin)
    worry = page.locator(".gauge", has_text="担忧")
    expect(page.locator(".gauge")).to_have_count(20)
    expect(worry).to_contain_text("基线 10")
    expect(page.locator(".gauge .dot")).to_have_count(0)
    kin.feel(kin.hear("体检结果还没出", historical=True), worry=70)
    expect(worry.locator("b")).to_have_text("70")
    page.set_viewport_size(PHONE)
    mark = page.get_by_label("担忧 10 → 70")
    expect(mark).to_have_css("width", "44px")  # as wide as a finger makes it high, and so round
    mark.click()
    expect(page.get_by_role("dialog")).to_contain_text("体检结果还没出")


def test_the_owner_picks_what_is_drawn_and_over_how_long(daemon, dashboard, model):
    kin = daemon('language = "en"')
    now.furnish(kin, model, "en")
    page = dashboard(kin)
    expect(page.locator(".gauge", has_text="initiative")).to_contain_text("Heading for 75")
    expect(page.locator(".matters")).to_contain_text("Awaits your answer")
    expect(page.locator(".matters")).to_contain_text("Will ask after")
    kin.call("contact.pause", until=(kin.now() + timedelta(days=30)).isoformat())
    expect(page.locator(".matters")).to_contain_text("cannot as things stand: contact is paused")
    expect(page.locator(".now")).not_to_contain_text("will ask", ignore_case=True)
    page.get_by_label("Add a feeling").select_option("solitude")
    expect(page.get_by_label("solitude 30 → 18")).to_be_visible()
    expect(page.get_by_label("Add a feeling")).to_have_value("")
    kin.skip(days=1)
    page.get_by_role("button", name="Day", exact=True).click()
    expect(page.get_by_label("solitude 30 → 18")).to_have_count(0)
    show(page, "bond")
    page.go_back()
    expect(page.get_by_label("Hide solitude")).to_be_visible()
    expect(page.get_by_role("button", name="Day", exact=True, pressed=True)).to_be_visible()


def test_markup_stays_text(daemon, dashboard, model, monkeypatch):
    monkeypatch.setattr(now, "WORDS", {key: (f"{key} {MARKUP}",) for key in now.WORDS})
    kin = daemon()
    now.furnish(kin, model, "zh")
    page = dashboard(kin)
    for key in ("packing", "move", "ask", "cats", "intent", "choice"):
        expect(page.locator(".now")).to_contain_text(f"{key} {MARKUP}")
    expect(page.locator(".now img")).to_have_count(0)
