"""From a new home to a model's first reply and a paired phone, with no terminal and no file."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from config import files
from tests.support.browser import PHONE, press, ready
from tests.support.fakes.candidate import Candidate
from tests.support.fakes.phones import FAKES

TEMPLATE = files.template("kin.toml")


@pytest.fixture
def candidate():
    with closing(Candidate("sk-right")) as fake:
        yield fake


@pytest.fixture
def telegram():
    with closing(FAKES["telegram"]()) as fake:
        yield fake


def test_a_new_owner_is_led_to_a_first_reply_and_a_paired_phone(
    daemon, dashboard, candidate, telegram
):
    candidate.names = ["fake", "other"]
    kin = daemon(TEMPLATE + telegram.settings)  # which only says where the fake Telegram is
    page = dashboard(kin, None, viewport=PHONE, locale="en-GB", timezone_id="Europe/Paris")

    def at(step):
        expect(page.locator(f".step.{step}")).to_be_visible()
        ready(page, "welcome")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    at("locale")
    expect(page.get_by_role("combobox")).to_have_value("Europe/Paris")
    press(page, "Next")

    at("model")
    press(page, "Another")
    page.get_by_label("Key").fill("sk-for-elsewhere")
    page.get_by_role("textbox", name="Model").fill("fak")
    page.get_by_label("Address").fill(candidate.url)
    expect(page.get_by_label("Key")).to_be_empty()
    expect(page.get_by_role("textbox", name="Model")).to_have_value("fak")
    page.get_by_label("Key").fill("sk-wrong")
    press(page, "Next")
    expect(page.get_by_role("alert")).to_contain_text("refuses the key")
    page.get_by_label("Key").fill(candidate.key)
    press(page, "List models")
    press(page, "fake")
    press(page, "Next")

    at("persona")
    page.get_by_label("Name", exact=True).fill("Mira")
    press(page, "Back")
    at("model")
    press(page, "Next")
    at("persona")
    press(page, "Skip unsaved")
    at("phone")
    page.go_back()
    at("persona")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Mira")
    assert kin.call("status")["name"] != "Mira"
    press(page, "Next")

    at("phone")
    press(page, "Telegram")
    page.get_by_label("Token").fill(telegram.credentials[0][1])
    press(page, "Connect")
    telegram.say(page.get_by_label("Pairing code").inner_text())
    expect(page.get_by_role("status")).to_contain_text("Paired")
    press(page, "Next")

    at("history")
    press(page, "Start chatting")

    ready(page, "chat")
    candidate.script("reply", {"bubbles": ["Good to meet you"]})
    page.get_by_role("textbox").fill("Hello")
    press(page, "Send")
    expect(page.get_by_text("Good to meet you")).to_be_visible()
    assert kin.call("status")["name"] == "Mira"
    settings = files.load_settings(kin.home.settings)
    assert (settings.language, settings.timezone.key) == ("en", "Europe/Paris")
    assert settings.contact.channel == ("telegram",)
    assert "# daily_limit = 3" in kin.home.settings.read_text()


def test_a_guide_that_was_skipped_saves_nothing_and_does_not_return(daemon, dashboard):
    kin = daemon(TEMPLATE)
    before = kin.home.settings.read_text()
    page = dashboard(kin, None, locale="zh-CN", timezone_id="Europe/Paris")
    for mark in page.get_by_role("navigation").get_by_role("link").all():
        expect(mark).to_have_attribute("aria-current", "step")
        page.get_by_role("button", name="跳过").click()
    ready(page, "chat")
    page.goto(kin.call("dashboard.open")["url"])
    ready(page, "now")
    assert kin.home.settings.read_text() == before
