"""Searching, reading, correcting and forgetting."""

from playwright.sync_api import expect

from tests.browser.homes import profile
from tests.browser.homes.memory import NEW_HOME, OLD_HOME, furnish, understand
from tests.support.browser import MARKUP, correct, press, show
from tests.support.fakes.claims import citing_all, fact, facts, learn


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")


def test_a_forget_shows_what_goes_asks_and_leaves_no_trace(daemon, dashboard, model):
    kin = daemon(model.settings)
    kin.hear("今天天气不错")
    secret = kin.hear("我的门锁密码是八八四八", channel="wechat")
    page = dashboard(kin, "memory")
    search(page, "八八四八")
    expect(page.locator("h2")).to_have_text("最相关的在前")
    page.get_by_role("link", name="门锁密码").click()
    press(page, "忘掉")
    expect(page.get_by_role("dialog")).to_contain_text("八八四八")
    expect(page.get_by_role("dialog")).to_contain_text("聊天记录（微信）")
    press(page, "留着")
    assert kin.call("status")["sources"] == 2

    press(page, "忘掉")
    press(page, "永远忘掉")
    expect(page.get_by_role("status")).to_have_text("已经忘掉 1 条消息。")
    expect(page.locator(".sayings li")).to_contain_text(["今天天气不错"])
    expect(page.get_by_role("searchbox")).to_have_value("")
    assert "八八四八" not in page.content()
    assert kin.call("source.find", words=["八八四八"])["sources"] == []
    page.go_back()
    assert page.url.endswith(f"#/memory?source={secret}")
    expect(page.locator("main .empty")).to_contain_text("已经不在了")
    show(page, "chat")
    assert "八八四八" not in page.content()


def test_a_message_a_fact_and_an_understanding_are_corrected(daemon, dashboard, model):
    kin = daemon(model.settings)
    furnish(kin, model, "zh")
    page = dashboard(kin, "memory")
    page.get_by_role("link", name="打了疫苗").click()
    expect(page.locator(".sayings")).to_contain_text([NEW_HOME.zh])
    correct(page, page, "今天带年糕做了体检")
    expect(page.locator(".chosen")).to_contain_text("做了体检")
    page.get_by_role("link", name="看原先的").click()
    expect(page.locator(".chosen")).to_contain_text("已经不作数了")

    show(page, "memory")
    press(page, "理解")
    correct(page, page, "我其实觉得好笑")
    expect(page.locator(".list li")).to_contain_text(["我其实觉得好笑"])

    press(page, "事实")
    expect(page.locator(".list .why")).to_have_text(["住在苏州"])
    page.get_by_label("包括过去的").check()
    expect(page.locator(".list li")).to_contain_text(["住在苏州", "过去如此"])
    correct(page, page.locator(".list li").first, "我搬去的是无锡")
    expect(page.locator(".list li").first).to_contain_text("待复核")
    press(page.locator(".list li").last, "忘掉")
    expect(page.get_by_role("dialog")).to_contain_text(OLD_HOME.zh)
    press(page, "永远忘掉")
    expect(page.get_by_role("status")).to_contain_text("已经忘掉")
    assert "住在杭州" not in facts(kin, history=True)


def test_with_no_model_a_fact_is_replaced_at_once_and_its_message_says_so(daemon, dashboard):
    kin = daemon()
    profile.furnish(kin, "zh")
    page = dashboard(kin, "memory")
    press(page, "事实")
    correct(page, page.locator(".list li", has_text="花生"), "我对芒果过敏")
    expect(page.locator(".list .why", has_text="过敏")).to_have_text(["我对芒果过敏"])

    press(page, "原话")
    search(page, "花生")
    hit = page.locator(".sayings li", has=page.locator("mark", has_text="花生"))
    hit.get_by_role("link", name="看更正后的").click()
    expect(page.locator(".chosen > .said")).to_have_text("我对芒果过敏")
    page.get_by_role("link", name="花生").click()
    expect(page.locator(".chosen .tag")).to_have_text("已更正")


def test_a_search_marks_whole_words_and_keeps_markup_as_text(daemon, dashboard):
    kin = daemon()
    text = f"{MARKUP} The cat needs an education"
    kin.hear(text)
    page = dashboard(kin, "memory")
    search(page, "cat onerror")
    expect(page.locator("mark")).to_have_text(["onerror", "cat"])
    expect(page.locator(".sayings a > .said")).to_have_text(text)


def test_markup_stays_text_on_every_shelf_and_arrives_live(daemon, dashboard, model):
    kin = daemon(model.settings)
    page = dashboard(kin, "memory")
    expect(page.locator("main .empty")).to_be_visible()
    event = citing_all(events=[{"id": "it", "name": MARKUP}])
    model.script("summarise", {"summary": MARKUP})
    source_id = learn(kin, model, MARKUP, lambda told: fact(MARKUP)(told) | event(told))
    understand(kin, source_id, MARKUP)
    for shelf, count in [("原话", 1), ("事实", 1), ("理解", 1), ("经历", 2)]:
        press(page, shelf)
        expect(page.get_by_text(MARKUP, exact=True)).to_have_count(count)
    press(page, "1 条原话")
    page.get_by_role("link", name="onerror").click()
    expect(page.locator(".chosen > .said")).to_have_text(MARKUP)
    press(page, "忘掉")
    expect(page.locator("dialog .quote .said")).to_have_text(MARKUP)
    expect(page.locator(".losses li")).to_have_text([f"事实{MARKUP}", f"人或事{MARKUP}"])
    expect(page.locator("main img")).to_have_count(0)
