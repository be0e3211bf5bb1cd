"""A failing model, as Chat, Now and Upkeep show it."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import press, show
from tests.support.fakes.server import DROP, Held, Response


@pytest.mark.parametrize(
    ("language", "cause", "next_try", "failing", "retry"),
    [
        ("zh", "127.0.0.1 的服务出错了", "下次尝试：今天 12:00", "出错了", "现在重试"),
        ("en", "the server at 127.0.0.1 failed", "Next try: Today 12:00", "Failing", "Retry now"),
    ],
)
def test_each_view_has_the_cause_and_next_try_until_a_retry_works(
    daemon, dashboard, model, language, cause, next_try, failing, retry
):
    kin = daemon(f'language = "{language}"\ntimezone = "Asia/Shanghai"\n{model.settings}')
    model.outage = Response(500, {})
    kin.chat("hello")
    page = dashboard(kin, "upkeep")
    expect(page.locator(".tag.bad")).to_have_text(failing)
    for view, part in [("upkeep", ".card:has(.trouble)"), ("now", ".outlook"), ("chat", ".owed")]:
        show(page, view)
        expect(page.locator(part)).to_contain_text(cause)
        expect(page.locator(part)).to_contain_text(next_try)
        expect(page.locator(f"{part} code")).to_have_text("kin model")
        expect(page.locator(f'{part} a[href="#/settings?step=model"]')).to_be_visible()
    model.outage = None
    press(page, retry)
    expect(page.locator(".line.kin")).to_contain_text("嗯，我在")
    expect(page.locator(".owed")).to_have_count(0)


def test_a_hung_call_stops_passing_for_writing_and_is_retried(daemon, dashboard, model):
    kin = daemon(model.settings)
    model.script("reply", hung := Held(DROP))
    kin.call("chat.send", id="1", text="在吗")
    hung.wait_until_reached()
    page = dashboard(kin, "chat")
    expect(page.locator(".writing")).to_be_visible()
    kin.tick(minutes=2)
    expect(page.locator(".owed")).to_contain_text("已经等了 2 分钟")
    expect(page.locator(".writing")).to_have_count(0)
    press(page, "现在重试")
    expect(page.locator(".line.kin")).to_contain_text("嗯，我在")
    hung.release()
