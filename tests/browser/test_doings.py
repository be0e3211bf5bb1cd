"""Plans, explorations, works, tasks and reminders."""

from contextlib import closing

from playwright.sync_api import expect

from tests.actors.explorer.steps import runs, wonder
from tests.browser.homes import doings
from tests.scenarios.test_plans import plan, states, step
from tests.support.browser import MARKUP, press, show
from tests.support.fakes.explorer import FakeExplorer
from tests.support.fakes.model import call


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
    confirm(page, "标为完成")
    expect(card(page, "手上的任务")).not_to_contain_text("不会主动找你闲聊")
    assert kin.call("task.read", id="papers")["state"] == "completed"

    model.script("reply", call("take_task", title="行李清单", kind="list"), {"bubbles": ["好"]})
    kin.chat("帮我整理个清单")
    expect(card(page, "手上的任务").locator(".tag")).to_have_text("刚接下")
    confirm(page, "不用做了")
    expect(card(page, "手上的任务").locator(".empty")).to_be_visible()
    kin.skip(minutes=2)
    assert kin.call("task.list")["tasks"][-1]["state"] == "dismissed"


def test_a_work_is_read_as_text_downloaded_and_sent(daemon, dashboard, tmp_path):
    kin = daemon()
    for title, text in [("菜谱", "盐"), *(("周报", f"{n} {MARKUP}") for n in range(7))]:
        (path := tmp_path / f"{title}.html").write_text(text)
        kin.call("work.register", id=text, path=str(path), title=title)
    page = dashboard(kin, "doings")
    expect(card(page, "作品").locator("h3")).to_have_text(["周报", "菜谱"])
    work = card(page, "作品").locator("li").first

    press(work, "打开")
    expect(page.locator("dialog pre")).to_have_text(f"6 {MARKUP}")
    expect(page.locator("dialog :is(img, b)")).to_have_count(0)
    with page.expect_download() as saved:
        page.get_by_role("dialog").get_by_role("link", name="下载").click()
    assert saved.value.suggested_filename == "周报.html"
    assert saved.value.path().read_text() == f"6 {MARKUP}"
    press(page, "关闭")

    press(work, "发给我")
    expect(work.locator(".tag")).not_to_have_text("还没发")
    assert len(kin.messages("reply")) == 1

    for n in range(4):
        (path := tmp_path / f"{n}.txt").write_text(str(n))
        kin.call("work.register", id=str(n), path=str(path), title=f"第 {n} 件")
    press(page, "显示更多")
    show(page, "memory")
    expect(page.locator(".sayings span.said").first).to_have_text("📎 周报.html")
    page.go_back()
    expect(card(page, "作品").locator("h3")).to_have_count(6)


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


def test_stopping_a_plans_run_names_the_loss_and_can_keep_the_plan(daemon, dashboard, tmp_path):
    with closing(FakeExplorer(tmp_path)) as explorer:
        explorer.will(hang=True)
        kin = daemon(explorer.settings)
        page = dashboard(kin, "doings")
        kin.feel(curiosity=0)
        plan_id = plan(kin, step("explore"), step(after=[1]))
        kin.feel(curiosity=95)
        kin.tick(minutes=1)
        explorer.wait_until_hung()
        press(page, "停下")
        expect(page.get_by_role("dialog")).to_contain_text("停下就等于放弃整个计划")
        expect(page.get_by_role("button", name="停下并放弃计划")).to_be_visible()
        press(page, "推迟一天")
        explorer.wait_until_gone()
        expect(card(page, "探索")).to_contain_text("中途停下")
        kin.skip(minutes=1)
        assert states(kin, plan_id) == ("active", ["running", "pending"])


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
    expect(page.locator("main :is(a:not([download]), img, b)")).to_have_count(0)
