"""Plans, explorations, works, tasks and reminders."""

from contextlib import closing

from playwright.sync_api import expect

from tests.actors.explorer.steps import runs, wonder
from tests.browser.homes import doings
from tests.support.browser import MARKUP
from tests.support.fakes.explorer import FakeExplorer


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def confirm(page, label):
    page.get_by_role("button", name=label).click()
    page.get_by_role("dialog").get_by_role("button", name=label).click()


def test_the_owner_sees_what_kin_is_about_and_calls_things_off(daemon, dashboard, model):
    kin = daemon(model.settings + doings.settings(model))
    doings.furnish(kin, model, "zh")
    page = dashboard(kin, "doings")
    told, untold = page.locator(".inset").all()
    expect(told).to_contain_text("讲过了")
    expect(told.get_by_role("link")).to_have_attribute("href", doings.SOURCE)
    expect(untold).to_contain_text("还没讲")
    page.get_by_text("以前的版本").click()
    expect(card(page, "作品").locator(".tag")).to_have_text(["已发给你", "还没发"])

    confirm(page, "放弃计划")
    expect(card(page, "计划").locator(".tag")).to_have_text(["放弃了"] * 4)
    confirm(page, "不用提醒了")
    expect(card(page, "提醒").locator(".empty")).to_be_visible()
    expect(card(page, "手上的任务")).to_contain_text("不会主动找你闲聊")
    kin.call("task.close", id="papers", outcome="completed")
    expect(card(page, "手上的任务")).not_to_contain_text("不会主动找你闲聊")


def test_a_running_exploration_can_be_stopped(daemon, dashboard, tmp_path):
    with closing(FakeExplorer(tmp_path)) as explorer:
        explorer.will(hang=True)
        kin = daemon(explorer.settings)
        page = dashboard(kin, "doings")
        wonder(kin)
        kin.tick(minutes=1)
        explorer.wait_until_hung()
        confirm(page, "停下")
        explorer.wait_until_gone()
        expect(card(page, "探索")).to_contain_text("中途停下")
        assert runs(kin)[0]["halt"] == "cancelled"


def test_markup_stays_text_and_only_the_web_is_linked(daemon, dashboard, model, tmp_path):
    texts = ("said", "plan", "question", "open", "work", "task", "reminder", "why")
    words = dict.fromkeys(texts, MARKUP) | {"steps": [MARKUP] * 3, "found": (MARKUP, "暖和")}
    with closing(FakeExplorer(tmp_path)) as explorer:
        explorer.will(doings.result(words, source="javascript:alert(1)"))
        kin = daemon(model.settings + explorer.settings)
        doings.fill(kin, model, words)
    page = dashboard(kin, "doings")
    expect(page.locator("main .said", has_text=MARKUP)).to_have_count(10)
    expect(card(page, "探索")).to_contain_text("javascript:alert(1)")
    expect(page.locator("main :is(a, img, b)")).to_have_count(0)
