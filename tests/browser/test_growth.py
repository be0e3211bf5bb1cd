"""Traits and changes, and the owner's last word on them."""

from importlib.resources import files

from playwright.sync_api import expect

from kind.mind.growth.records import Lack
from tests.browser.homes import growth
from tests.support.browser import MARKUP, press
from tests.support.growth import ask, baseline, earn, grown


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


def test_a_later_change_shows_the_level_that_a_revert_leaves(daemon, dashboard):
    kin = daemon('language = "en"')
    trait_id, *_ = grown(kin)
    ask(kin, trait_id, earn(kin, trait_id))
    kin.skip(days=1)
    page = dashboard(kin, "growth")
    page.get_by_role("button", name="Last review").click()
    drawer = page.get_by_role("dialog")
    expect(drawer).to_contain_text("Applied a change: baseline of playfulness 67 → 69")
    expect(drawer).not_to_contain_text("under review")
    press(page, "Close")

    press(entry(page, "65 → 67"), "Revert")
    press(drawer, "Revert")
    in_force = page.locator(".list > li", has_text="In force").get_by_role("heading")
    expect(in_force).to_have_text(["Usual playfulness 65 → 67"])
    assert baseline(kin) == 67
    in_force.get_by_role("button").click()
    expect(drawer).to_contain_text("65 → 67 (in force)")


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
