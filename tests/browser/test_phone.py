import json
from collections import deque
from contextlib import closing

from playwright.sync_api import expect

from config import files
from tests.support.browser import PHONE, press
from tests.support.fakes.phones import FAKES


def pair(step, fake):
    fake.say(step.get_by_label("配对码").inner_text())
    expect(step.get_by_role("status")).to_contain_text("配对成功")


def test_a_phone_is_paired_by_token_or_by_qr_code_and_removed(daemon, dashboard):
    with closing(FAKES["telegram"]()) as telegram, closing(FAKES["wechat"]()) as wechat:
        kin = daemon(f"# my own note\n{telegram.settings}{wechat.settings}")
        page = dashboard(kin, "settings", viewport=PHONE)
        step, ((key, token),) = page.locator(".step.phone"), telegram.credentials

        press(step, "Telegram")
        step.get_by_label("Token").fill("1:wrong")
        press(step, "连接")
        expect(step.get_by_role("alert")).to_be_visible()
        assert not (kin.home.credentials / key).exists()
        step.get_by_label("Token").fill(f" “{token}” ")
        press(step, "连接")
        expect(step.get_by_label("配对码")).to_be_visible()
        page.reload()
        pair(step, telegram)
        assert token not in json.dumps(kin.call("phone.list"))

        wechat.scans = deque([*["wait"] * 4, "expired", "need_verifycode", "confirmed"])
        press(step, "微信")
        expect(step.get_by_role("img", name="二维码")).to_be_visible()
        step.get_by_label("手机上显示的数字").fill("42")
        press(step, "确认")
        pair(step, wechat)
        assert files.load_settings(kin.home.settings).contact.channel == ("telegram", "wechat")

        press(step, "移除")
        press(page.get_by_role("dialog"), "移除")
        expect(step.get_by_text("已配对")).to_have_count(1)
        assert files.load_settings(kin.home.settings).contact.channel == ("telegram",)
        assert [each.name for each in kin.home.credentials.iterdir()] == [key]
        assert "# my own note" in kin.home.settings.read_text()
