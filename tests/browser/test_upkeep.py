"""Pausing, preferences, models and failed work."""

from playwright.sync_api import expect

from kind.jobs import MAX_ATTEMPTS
from tests.browser.homes import upkeep
from tests.support.browser import MARKUP
from tests.support.fakes.server import Response


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_pause_ends_by_the_homes_clock_wherever_the_browser_is(daemon, dashboard):
    kin = daemon('timezone = "Asia/Shanghai"')
    page = dashboard(kin, "upkeep", timezone_id="America/New_York")
    page.get_by_label("停到").fill("2026-03-02T18:30")
    press(page, "确定")
    expect(page.get_by_text("暂停到 今天 18:30")).to_be_visible()
    assert kin.call("status")["pause"]["until"] == "2026-03-02T10:30:00Z"
    press(page, "恢复")
    expect(page.get_by_text("开着")).to_be_visible()


def test_a_preference_outlasts_a_live_update_and_is_saved_and_undone(daemon, dashboard, model):
    kin = daemon(upkeep.settings(model))
    upkeep.furnish(kin, model, "zh")
    page = dashboard(kin, "upkeep")
    limit = page.get_by_label("每天最多")
    limit.fill("5")
    kin.call("contact.pause")
    expect(page.get_by_text("已暂停")).to_be_visible()
    expect(limit).to_be_focused()
    press(page, "保存")
    expect(page.get_by_role("button", name="保存")).to_have_count(0)
    values = {each["name"]: each["value"] for each in kin.call("habits.list")["habits"]}
    assert values["daily_limit"] == "5"
    press(page, "撤销")
    expect(limit).to_have_value("3")


def test_quiet_hours_keep_the_owners_times_and_follow_changes_from_outside(daemon, dashboard):
    kin = daemon('[contact]\nquiet_hours = "23:30-07:15"')
    page = dashboard(kin, "upkeep")
    box, start = page.get_by_label("免打扰时段"), page.get_by_label("从", exact=True)

    def save():
        press(page, "保存")
        expect(page.get_by_role("button", name="保存")).to_have_count(0)

    start.fill("21:00")
    box.uncheck()
    box.check()
    expect(start).to_have_value("21:00")
    save()
    kin.call("habits.undo", name="quiet_hours")
    expect(start).to_have_value("23:30")

    kin.call("habits.set", name="quiet_hours", value="20:00-06:00")
    expect(start).to_have_value("20:00")
    box.uncheck()
    save()
    page.reload()
    box.check()
    expect(start).to_have_value("20:00")

    kin.write_settings('[contact]\nquiet_hours = "01:00-05:00"')
    expect(start).to_have_value("01:00")


def test_a_paused_model_is_resumed_and_its_name_stays_text(daemon, dashboard, model):
    kin = daemon(model.settings.replace('"fake"', f"'{MARKUP}'"))
    model.outage = Response(401, {"error": {"message": MARKUP}})
    kin.hear("早")
    kin.skip(minutes=5)
    page = dashboard(kin, "upkeep")
    expect(page.locator(".upkeep")).to_contain_text(MARKUP)
    expect(page.locator(".upkeep img")).to_have_count(0)
    model.outage = None
    press(page, "再试试模型")
    expect(page.get_by_text("已暂停")).to_have_count(0)


def test_a_quarantined_job_is_retried(daemon, dashboard, model):
    kin = daemon(model.settings)
    model.outage = Response(400, {"error": {"message": MARKUP}})
    kin.hear("早")
    for _ in range(MAX_ATTEMPTS):
        kin.skip(hours=2)
    page = dashboard(kin, "upkeep")
    card = page.locator(".card", has_text="搁置的工作")
    expect(card).to_contain_text("体会新消息")
    expect(card).to_contain_text("返回了错误（HTTP 400）")
    waiting = card.locator("li").count()
    model.outage = None
    card.get_by_role("button", name="重试", exact=True).first.click()
    expect(card.locator("li")).to_have_count(waiting - 1)


def test_the_days_cost_is_beside_its_tokens_where_the_price_is_known(daemon, dashboard, model):
    kin = daemon(model.settings + "[model.roles.reply]\nprice = { input = 1000, output = 3000 }")
    kin.chat("早")
    page = dashboard(kin, "upkeep")
    total = page.locator(".upkeep p:has(.total)")
    expect(total).to_have_text("100 / 1,500,000 · 约 0.12 美元")
    kin.skip(hours=1)  # roles with no price do their work
    expect(total).not_to_contain_text("美元")
    expect(page.get_by_text("约 0.12 美元")).to_have_count(1)
