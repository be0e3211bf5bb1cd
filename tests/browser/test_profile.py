"""Reading the profile, adding to it and changing it."""

from playwright.sync_api import expect

from kind.mind.knowledge.profile import HEADINGS, INSTRUCTIONS
from tests.browser.homes.profile import furnish
from tests.support.browser import MARKUP, PHONE, correct, press


def line(page, words):
    return page.locator(".list > li").filter(has=page.locator(".why", has_text=words))


def saved(kin):
    sections = kin.call("profile.read")["sections"]
    return {fact["text"]: fact for section in sections for fact in section["facts"]}


def test_lines_are_traced_reweighed_corrected_lifted_and_forgotten(daemon, dashboard):
    kin = daemon()
    furnish(kin, "zh")
    page = dashboard(kin, "profile")
    expect(page.locator(".card h2")).to_have_text(["你的要求", "健康", "住处"])
    line(page, "花生").locator(".why").click()
    expect(page.locator("dialog .quote .said")).to_have_text("我对花生过敏")
    press(page, "关闭")

    with page.expect_response(lambda answer: "fact.reweigh" in (answer.request.post_data or "")):
        line(page, "杭州").get_by_label("分量").select_option(label="小事")
    correct(page, line(page, "杭州"), "我住在苏州")
    expect(line(page, "苏州").get_by_label("分量")).to_have_value("1")

    press(line(page, "话少点"), "收回")
    press(page.get_by_role("dialog"), "收回")
    expect(page.locator(".card h2")).to_have_text(["健康", "住处"])

    press(line(page, "花生"), "忘掉")
    expect(page.locator(".losses li")).to_contain_text(["花生过敏"])
    press(page, "永远忘掉")
    expect(page.get_by_role("status")).to_have_text("已经忘掉 1 条消息。")
    expect(page.locator(".list .why")).to_have_text(["我住在苏州"])
    assert list(saved(kin)) == ["我住在苏州"]


def test_lines_are_added_on_a_phone_and_those_left_out_are_marked(daemon, dashboard):
    kin = daemon('language = "en"\n[context]\nprofile = 200')
    page = dashboard(kin, "profile", viewport=PHONE)
    press(page, "Add a line")
    subjects = [each.say("en") for key, each in HEADINGS.items() if key != INSTRUCTIONS]
    expect(page.get_by_label("Subject").locator("option")).to_have_text(subjects)
    long = MARKUP + " and so on" * 100
    page.get_by_label("Your words").fill(long)
    page.get_by_label("Subject").select_option(label="Habits")
    page.get_by_label("Importance").select_option(label="Important")
    press(page, "Save")
    expect(line(page, MARKUP)).to_contain_text("Not always in mind")
    assert saved(kin)[long]["importance"] == 3

    press(page, "Add a line")
    press(page, "An instruction")
    page.get_by_label("Your words").fill("No emoji")
    press(page, "Save")
    expect(page.locator(".card h2")).to_have_text(["What you have asked", "Habits"])
    expect(line(page, "No emoji").locator(".tag")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
