"""Settings, and the first visit's guide."""

from contextlib import closing

from playwright.sync_api import expect

from config import files
from tests.support.browser import PHONE, press, ready, show
from tests.support.fakes.candidate import Candidate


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
    press(page, "Allow")
    expect(page.get_by_role("button", name="Allow", pressed=True)).to_be_visible()
    habits = {each["name"]: each["value"] for each in kin.call("habits.list")["habits"]}
    assert habits["web_search"] == "on"
    backups = page.locator(".backups")
    page.get_by_label("How many to keep").fill("3")
    press(backups, "Save")
    expect(backups.get_by_role("status")).to_have_text("Saved")
    assert files.load_settings(kin.home.settings).backup.keep == 3
    press(backups, "Back up now")
    expect(backups.get_by_role("listitem")).to_have_count(1)
    [made] = kin.home.backups.iterdir()
    expect(backups).to_contain_text(made.name)


def test_what_is_missing_leads_to_its_section(daemon, dashboard):
    page = dashboard(daemon())
    for view, link, section in [
        ("chat", "去设置模型", "模型"),
        ("upkeep", "去设置模型", "模型"),
        ("upkeep", "去连上手机", "连上手机"),
        ("memory", "导入以前的聊天记录", "带上从前的聊天"),
    ]:
        show(page, view)
        page.get_by_role("link", name=link).click()
        expect(page.locator(".step h2").first).to_have_text(section)


def test_a_typed_key_stays_with_its_address_when_another_tab_changes_the_model(daemon, dashboard):
    kin = daemon()
    with closing(Candidate(None)) as first, closing(Candidate(None)) as second:
        kin.call("model.choose", base_url=first.url, name="fake")
        page = dashboard(kin, "settings")
        step = page.locator(".step.model")
        step.get_by_label("密钥").fill("sk-for-the-first")
        kin.call("model.choose", base_url=second.url, name="fake")
        expect(step).to_contain_text("还没保存")
        show(page, "now")
        show(page, "settings")  # which reads the model anew
        press(step, "试一试并保存")
        expect(step.locator(".done")).to_be_visible()
        assert "Bearer sk-for-the-first" in first.keys_seen - second.keys_seen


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
