"""Settings, and the first visit's guide."""

from playwright.sync_api import expect

from config import files
from tests.support.browser import PHONE, press, ready


def test_settings_apply_at_once(daemon, dashboard):
    kin = daemon()
    page = dashboard(kin, viewport=PHONE)
    page.get_by_role("link", name="设置", exact=True).click()
    press(page, "English")
    expect(page.locator("h1")).to_have_text("Settings")
    page.get_by_label("Tokens a day").fill("9000")
    press(page.locator(".budget"), "Save")
    expect(page.locator(".budget").get_by_role("status")).to_have_text("Saved")
    assert kin.call("status")["budget"]["daily_tokens"] == 9000
    backups = page.locator(".backups")
    page.get_by_label("How many to keep").fill("3")
    press(backups, "Save")
    expect(backups.get_by_role("status")).to_have_text("Saved")
    assert files.load_settings(kin.home.settings).backup.keep == 3
    press(backups, "Back up now")
    expect(backups.get_by_role("listitem")).to_have_count(1)
    [made] = kin.home.backups.iterdir()
    expect(backups).to_contain_text(made.name)


def test_a_browser_with_only_the_token_keeps_its_views_and_is_told_how_to_sign_in(
    daemon, dashboard
):
    kin = daemon()
    page = dashboard(kin, "settings")
    # A cookie would go to other ports too, so the owner's key is not left in one.
    assert [each["value"] for each in page.context.cookies()] == [kin.home.token.read_text()]
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("kin dashboard")
    page.goto(kin.call("status")["web"])
    ready(page, "now")
