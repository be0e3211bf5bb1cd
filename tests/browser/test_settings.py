"""Settings, and the first visit's guide."""

from playwright.sync_api import expect

from tests.support.browser import press


def test_the_page_changes_language_at_once(daemon, dashboard):
    page = dashboard(daemon(), "settings")
    press(page, "English")
    expect(page.locator("h1")).to_have_text("Settings")
