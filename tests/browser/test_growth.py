"""Traits and changes, and the owner's last word on them."""

from importlib.resources import files

from playwright.sync_api import expect

from kind.mind.growth.records import Lack
from tests.browser.homes import growth
from tests.support.browser import MARKUP
from tests.support.growth import baseline


def entry(page, title):
    return page.locator(".list > li", has=page.get_by_role("heading", name=title))


def test_a_change_shows_its_grounds_and_is_reverted_only_once_confirmed(daemon, dashboard):
    kin = daemon('language = "en"')
    growth.furnish(kin, None, "en")
    page = dashboard(kin, "growth")
    expect(entry(page, "Usual care +5")).to_contain_text("a step within 2 points")
    change = entry(page, "Usual playfulness 65 → 67")
    expect(change).to_contain_text("The next talk of Mochi will make you laugh")
    change.get_by_text("Your words · 3").click()
    expect(change.get_by_text("Today's pun was actually good")).to_be_visible()

    change.get_by_role("button", name="Revert").click()
    page.get_by_role("button", name="Cancel").click()
    assert baseline(kin) == 67
    change.get_by_role("button", name="Revert").click()
    page.get_by_role("dialog").get_by_role("button", name="Revert").click()
    expect(change.locator(".tag")).to_have_text("Reverted")
    assert baseline(kin) == 65


def test_a_revoked_trait_stays_as_history_and_its_markup_as_text(daemon, dashboard):
    kin, words = daemon(), growth.WORDS["zh"]
    marked = {"reasons": [MARKUP] * 3, "predictions": [MARKUP] * 2}
    marked["traits"] = (MARKUP, *words["traits"][1:])
    marked["said"] = (MARKUP, *words["said"][1:])
    growth.fill(kin, words | marked)
    page = dashboard(kin, "growth")
    trait = entry(page, MARKUP)
    expect(trait.locator(".said", has_text=MARKUP)).to_have_count(4)
    expect(entry(page, "玩心").locator(".said", has_text=MARKUP)).to_have_count(3)
    expect(page.locator("main :is(img, b)")).to_have_count(0)

    trait.get_by_role("button", name="这不像你").click()
    page.get_by_role("dialog").get_by_role("button", name="这不像你").click()
    expect(trait.locator(".tag")).to_have_text(["已撤销", "应验了"])
    expect(entry(page, "玩心").locator(".tag")).to_have_text("已撤回")


def test_every_condition_has_plain_words():
    script = (
        files("actors.server.dashboard")
        .joinpath("static/views/growth/grounds.js")
        .read_text("utf-8")
    )
    assert [lack for lack in Lack if f"  {lack}: [" not in script] == []


def test_what_is_in_force_can_be_read_first(rig):
    kin = rig()
    growth.furnish(kin, None, "zh")

    def first(**order):
        page = kin.call("growth.read", limit=1, **order)
        return page["traits"][0]["state"], page["changes"][0]["state"]

    assert first() == ("hypothesis", "refused")
    assert first(standing_first=True) == ("established", "applied")
