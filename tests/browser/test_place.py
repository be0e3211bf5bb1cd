"""What Back, a reload and a stray click leave as it was."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.browser.homes import graph
from tests.browser.test_chat import import_days, said
from tests.browser.test_memory import search
from tests.support.browser import PHONE, press, ready, show

STORED = "JSON.stringify([{...sessionStorage}, {...localStorage}, history.state])"


def test_back_returns_to_the_place_in_the_results_and_to_the_day(daemon, dashboard):
    kin = daemon()
    import_days(kin, 200)
    for n in range(30):
        kin.hear(f"年糕的第{n}个玩具")
    page = dashboard(kin, "memory")
    search(page, "玩具")
    press(page, "显示更多")
    hit = page.locator(".sayings a").nth(25)
    hit.scroll_into_view_if_needed()
    where = hit.bounding_box()
    hit.click()
    expect(page.locator(".chosen")).to_be_visible()
    page.go_back()
    expect(hit).to_be_in_viewport()
    assert hit.bounding_box() == where
    search(page, "年糕")
    expect(page.locator(".sayings a")).to_have_count(20)

    show(page, "chat")
    day = str((kin.now() - timedelta(days=150)).date())
    page.get_by_label("跳到某天").fill(day)
    line = page.locator(".line", has_text="第70天")
    line.scroll_into_view_if_needed()
    where = line.bounding_box()
    line.get_by_role("link").click()
    page.get_by_role("link", name="在聊天里看前后文").click()
    expect(page.locator(".line[aria-current]")).to_contain_text("第70天")
    expect(line).to_be_in_viewport()
    page.go_back()
    ready(page, "memory")
    page.go_back()
    expect(page.get_by_label("跳到某天")).to_have_value(day)
    expect(line).to_be_in_viewport()
    assert abs(line.bounding_box()["y"] - where["y"]) < 1


def test_the_graph_on_a_phone_shows_what_is_tapped_and_back_keeps_it(daemon, dashboard, model):
    kin = daemon(model.settings)
    graph.furnish(kin, model, "zh")
    page = dashboard(kin, "graph", PHONE, has_touch=True)
    expect(page.locator("main .notice")).to_have_count(0)
    panel, picture = page.locator(".graph-panel"), page.locator(".graph-picture")
    spot = "box => box._cyreg.cy.nodes('[label = \"老王\"]').renderedPosition()"
    picture.tap(position=picture.evaluate(spot))
    expect(panel.locator("h2")).to_have_text("老王")
    expect(panel.locator(".quote")).to_be_in_viewport(ratio=1)

    page.get_by_role("button", name="下周入职 关联到").tap()
    expect(panel.locator("h2")).to_be_in_viewport(ratio=1)
    panel.locator(".quote a").tap()
    ready(page, "memory")
    page.go_back()
    expect(panel).to_contain_text("不能当作事实")
    expect(panel.locator("h2")).to_be_in_viewport(ratio=1)

    search(page, "面试")  # 模拟面试 is found too
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.locator(".graph-entry .said").first).to_have_text("面试")
    search(page, "小")
    expect(panel.locator("h2")).to_have_text("小林")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("小")


def test_back_shuts_a_dialog_and_a_click_outside_spares_typed_words(daemon, dashboard):
    kin = daemon()
    kin.hear("明天面试")
    page = dashboard(kin, "graph")
    expect(page.locator("main .notice")).to_contain_text("认出人物需要模型")
    show(page, "memory")
    page.get_by_role("link", name="明天面试").click()
    dialog = page.get_by_role("dialog")
    press(page, "Kin 怎么想")
    expect(dialog).to_be_visible()
    page.go_back()
    expect(dialog).to_have_count(0)
    expect(page.locator(".chosen")).to_be_visible()

    press(page, "更正")
    page.mouse.click(5, 5)
    expect(dialog).to_have_count(0)
    press(page, "更正")
    dialog.get_by_role("textbox").fill("后天面试")
    page.mouse.click(5, 5)
    expect(dialog.get_by_role("textbox")).to_have_value("后天面试")
    press(page, "取消")
    page.go_back()  # a dialog that was shut costs no press
    expect(page.get_by_role("searchbox")).to_be_visible()


def test_a_draft_outlives_a_reload_and_nothing_sent_or_forgotten_does(daemon, dashboard):
    kin = daemon()
    secret = kin.hear("密码是八八四八")
    page = dashboard(kin, "chat")
    box = page.get_by_role("textbox")
    press(page, "引用")
    box.fill("还没写完")
    note = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"}
    page.locator("[type=file]").set_input_files(note)
    page.reload()
    expect(box).to_have_value("还没写完")
    expect(page.locator(".composer .fault")).to_contain_text("重新添加")
    expect(page.locator(".quoting")).to_contain_text("八八四八")
    assert "八八四八" not in page.evaluate(STORED)
    kin.call("source.forget", source_id=secret)
    expect(page.locator(".quoting")).to_have_count(0)
    box.press("Enter")
    expect(box).to_have_value("")
    assert "还没写完" not in page.evaluate(STORED)

    def lose_the_answer(route):
        if route.request.post_data_json["method"] != "chat.send":
            return route.fallback()
        route.fetch()
        return route.abort()

    page.route("**/api", lose_the_answer)
    box.fill("其实到了")
    box.press("Enter")
    expect(page.locator(".composer .fault")).to_contain_text("你的话还在")
    page.unroute("**/api")
    page.reload()
    expect(box).to_have_value("")
    assert "其实到了" not in page.evaluate(STORED)
    assert said(kin) == ["还没写完", "其实到了"]
