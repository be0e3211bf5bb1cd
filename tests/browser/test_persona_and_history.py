from playwright.sync_api import expect

from tests.actors.services.memory.test_threads import overlapping
from tests.kind.cli.commands.test_persona import card, picture, zipped
from tests.kind.importers.samples import NEWER
from tests.support.browser import MARKUP, PHONE, press, show


def choose(step, label, content, name="file"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    step.get_by_label(label).set_input_files(file)


def test_a_card_gives_chat_a_portrait_and_a_greeting_that_is_no_message(daemon, dashboard):
    kin = daemon()
    page = dashboard(kin, "settings")
    step = page.locator(".step.persona")
    choose(step, "导入角色卡", b"[]")
    expect(step.get_by_role("alert")).to_contain_text("这不是角色卡")
    step.get_by_label("怎么称呼你").fill("阿林")
    book = {"entries": [{"keys": ["灯塔"], "content": "在海边长大"}]}
    content = card("小满", first_mes="{{user}}，" + MARKUP, character_book=book)
    choose(step, "导入角色卡", picture((40, 60), "JPEG") + zipped({"card.json": content}))
    expect(step.get_by_label("名字")).to_have_value("小满")
    step.get_by_label("性格").fill("爱烤面包。\n起得很早。")
    press(step, "保存")
    expect(step.get_by_text("已保存")).to_be_visible()
    assert kin.call("persona.read")["persona"]["character"] == "爱烤面包。\n起得很早。"
    assert kin.call("persona.read")["persona"]["lore"][0]["text"] == "在海边长大"
    expect(step).to_contain_text("另有 1 条世界书设定")

    show(page, "chat")
    expect(page.locator(".greeting .bubble")).to_have_text(f"阿林，{MARKUP}")
    expect(page.locator(".greeting img")).to_have_js_property("naturalWidth", 40)
    assert (kin.call("status")["sources"], kin.call("outbox.list")["messages"]) == (0, [])
    kin.call("message.add", id="1", role="owner", text="你好")
    page.reload()
    expect(page.locator(".bubble")).to_have_text(["你好"])


def test_a_history_is_asked_about_before_it_is_imported(daemon, dashboard):
    kin = daemon()
    step = dashboard(kin, "settings", viewport=PHONE).locator(".step.history")
    choose(step, "选择导出的文件", NEWER.encode("gbk"), MARKUP)
    expect(step.get_by_role("heading", name=MARKUP)).to_be_visible()
    for answer in ("简体中文", "阿林"):
        step.get_by_label(answer).check()
        press(step, "继续")
    expect(step).to_contain_text("除了你，还有：小满 (2)")
    assert kin.call("status")["sources"] == 0

    press(step, "导入")
    expect(step.locator(".done")).to_have_text("新增 4 条，已有 0 条，跳过 0 条。")
    assert kin.call("recall", query="面包")["hits"][0]["role"] == "owner"


def test_earlier_imports_are_read_chat_by_chat_and_can_still_be_learned(daemon, dashboard, model):
    kin = daemon(model.settings)
    overlapping(kin)
    page = dashboard(kin, "settings")
    step = page.locator(".step.history")
    press(step, "开始整理")
    expect(step.get_by_role("button", name="开始整理")).to_have_count(0)
    kin.settle()
    assert len(model.briefings["consolidate"]) == 2

    show(page, "memory")
    expect(page.locator(".sayings span.said")).to_contain_text(["custard", "crumble", "ship", "No"])
    page.get_by_text("Shall I make the crumble?").first.click()
    page.get_by_role("link", name="在聊天里看前后文").click()
    expect(page.locator(".line .bubble")).to_have_text(
        ["Shall I make the crumble?", "Yes please, with custard"]
    )
    expect(page.get_by_role("button", name="撤回")).to_have_count(0)
    press(page, "回到最新")
    expect(page.get_by_text("crumble")).to_have_count(0)
