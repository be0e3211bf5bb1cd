"""The conversation, and the box in which the owner writes."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from tests.browser.homes.chat import furnish
from tests.support.browser import MARKUP, show
from tests.support.fakes.server import Held

HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def said(kin):
    return [line["text"] for line in kin.call("chat.history")["lines"] if line["role"] == "owner"]


def import_days(kin, count):
    start = kin.now() - timedelta(days=count)
    messages = [
        {"id": f"old-{n}", "role": "owner", "text": f"第{n}天", "historical": True}
        | {"at": (start + timedelta(days=n)).isoformat()}
        for n in range(count)
    ]
    kin.call("message.add_many", messages=messages)


def test_a_reply_arrives_live_and_markup_stays_text(daemon, dashboard, model):
    kin = daemon(model.settings)
    furnish(kin, model, "zh")
    kin.hear("别人说的", role="kin", speaker=MARKUP, channel=MARKUP)
    page = dashboard(kin, "chat")
    model.script("reply", answer := Held({"bubbles": [MARKUP]}))
    page.get_by_role("textbox").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".writing")).to_be_visible()
    page.keyboard.type("还有")
    answer.release()
    expect(page.locator(".line.kin").last).to_contain_text(MARKUP)
    expect(page.locator(".line.kin").last).to_contain_text("已读")
    expect(page.locator(".line.owner .bubble").last).to_have_text(MARKUP)
    expect(page.locator(".thread img, .thread b, .writing")).to_have_count(0)
    expect(page.get_by_role("textbox")).to_have_value("还有")
    expect(page.get_by_role("textbox")).to_be_focused()
    page.get_by_role("button", name="提醒").click()
    expect(page.get_by_role("dialog")).to_contain_text("一脸无辜")


def test_the_composer_loses_and_doubles_nothing(daemon, dashboard):
    kin = daemon()
    page = dashboard(kin, "chat")
    expect(page.locator(".notice")).to_contain_text("还没有设置模型")
    box = page.get_by_role("textbox")
    box.fill("明天面试")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    box.press("Shift+Enter")
    page.keyboard.type("好紧张")
    show(page, "memory")
    show(page, "chat")
    expect(box).to_have_value("明天面试\n好紧张")
    assert said(kin) == []

    def lose_the_answer(route):
        if route.request.post_data_json["method"] != "chat.send":
            return route.fallback()
        route.fetch()
        return route.abort()

    def send_in_vain():
        page.route("**/api", lose_the_answer)
        box.press("Enter")
        expect(page.locator(".composer .fault")).to_contain_text("你的话还在")
        page.unroute("**/api")

    send_in_vain()
    box.press("Enter")
    expect(box).to_have_value("")
    assert said(kin) == ["明天面试\n好紧张"]

    box.fill("九点")
    send_in_vain()
    box.fill("十点")
    box.press("Enter")
    expect(page.locator(".composer .fault")).to_contain_text("其实已经发出去了")
    box.press("Enter")
    expect(box).to_have_value("")
    assert said(kin)[1:] == ["九点", "十点"]
    page.get_by_role("button", name="怎么想").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("它带来了")


def test_paging_back_keeps_the_place_and_a_day_can_be_opened(daemon, dashboard):
    kin = daemon()
    import_days(kin, 800)
    page = dashboard(kin, "chat")

    def line(number):
        return page.get_by_text(f"第{number}天", exact=True)

    expect(line(799)).to_be_in_viewport()
    for first in (750, 700):
        page.get_by_role("button", name="更早的消息").click()
        expect(line(first - 50)).to_be_attached()
        expect(line(first)).to_be_in_viewport()
    page.get_by_label("跳到某天").fill(str((kin.now() - timedelta(days=700)).date()))
    expect(line(100)).to_be_in_viewport()
    page.get_by_role("button", name="回到最新").click()
    expect(line(799)).to_be_in_viewport()


def test_a_bubble_is_shown_only_on_screen_in_a_visible_tab(daemon, dashboard, model):
    kin = daemon(model.settings)
    import_days(kin, 60)
    page = dashboard(kin, "chat")
    marked = []
    page.on("request", lambda sent: "chat.shown" in (sent.post_data or "") and marked.append(sent))
    page.get_by_text("第20天").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="回到最新")).to_be_visible()
    kin.chat("在吗")
    reply = page.locator(".line.kin")
    expect(reply).to_contain_text("已送达")
    expect(page.get_by_text("第20天")).to_be_in_viewport()
    page.evaluate(TWO_FRAMES)
    page.evaluate(HIDE, True)
    page.get_by_role("button", name="回到最新").click()
    expect(reply).to_be_in_viewport()
    page.evaluate(TWO_FRAMES)
    assert marked == []
    page.evaluate(HIDE, False)
    expect(reply).to_contain_text("已读")
    assert kin.call("chat.inbox")["bubbles"] == []


def test_a_message_of_two_bubbles_is_marked_once_and_its_evidence_has_no_codes(daemon, dashboard):
    kin = daemon()
    kin.hear("今天下午三点面试，好紧张")
    kin.live(timedelta(hours=2), hours=12)
    page = dashboard(kin, "chat")
    expect(page.locator(".line.kin")).to_have_count(2)
    expect(page.get_by_role("button", name="主动找你")).to_have_count(1)
    show(page, "now")
    page.locator(".gauge", has_text="主动值").click()
    expect(page.get_by_role("dialog")).to_contain_text("发出了一条消息")
    expect(page.get_by_role("dialog")).not_to_contain_text(re.compile("[a-z]_[a-z]"))
