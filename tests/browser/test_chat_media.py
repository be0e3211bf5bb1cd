"""Pictures, recordings, quotes, downloads and the buttons for /retry and /undo."""

from base64 import b64decode

from playwright.sync_api import expect

from tests.support.browser import MARKUP, PHONE, press

PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
HAND_OVER = """(box, [how, name, size]) => {
    const files = new DataTransfer();
    files.items.add(new File(["x".repeat(size)], name, { type: "text/plain" }));
    const Kind = how === "paste" ? ClipboardEvent : DragEvent;
    box.dispatchEvent(new Kind(how, { clipboardData: files, dataTransfer: files, bubbles: true }));
}"""


def last_said(kin):
    return [line for line in kin.call("chat.history")["lines"] if line["role"] == "owner"][-1]


def test_files_are_picked_pasted_dropped_and_recorded_on_a_phone(daemon, dashboard):
    kin = daemon()
    page = dashboard(kin, "chat", PHONE, permissions=["microphone"])
    box = page.get_by_role("textbox")
    page.set_input_files("[type=file]", {"name": "猫.png", "mimeType": "image/png", "buffer": PNG})
    box.evaluate(HAND_OVER, ["paste", "pasted.txt", 3])
    box.evaluate(HAND_OVER, ["drop", "dropped.txt", 3])
    box.evaluate(HAND_OVER, ["drop", "mistake.txt", 3])
    box.evaluate(HAND_OVER, ["drop", "huge.txt", 6_000_000])
    expect(page.locator(".composer .fault")).to_contain_text("没有加上：huge.txt")
    press(page, "去掉 mistake.txt")
    press(page, "录一段语音")
    expect(page.get_by_role("button", name="停止录音")).not_to_contain_text("0:00")
    press(page, "停止录音")
    expect(page.locator(".staged audio")).to_be_visible()
    press(page, "发送")
    expect(page.locator(".thread img")).to_have_js_property("naturalWidth", 1)
    expect(page.locator(".staged")).to_have_count(0)
    page.locator(".thread audio").evaluate("audio => audio.play()")
    sent = [(each["name"], each["medium"]) for each in last_said(kin)["attachments"]]
    texts = [("pasted.txt", "file"), ("dropped.txt", "file")]
    assert sent == [("猫.png", "picture"), *texts, ("voice.webm", "voice")]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_message_is_quoted_retried_and_undone_and_a_work_downloaded(
    daemon, dashboard, model, tmp_path
):
    kin = daemon('language = "en"\n' + model.settings)
    model.script("reply", *({"bubbles": [text]} for text in (MARKUP, "First try", "Second try")))
    kin.chat("hello")
    page = dashboard(kin, "chat")
    press(page.locator(".line.kin"), "Quote")
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("why this?\n")
    expect(page.locator(".line.owner .quoted")).to_contain_text(MARKUP)
    expect(page.locator(".line.kin .bubble")).to_have_text([MARKUP, "First try"])
    press(page, "Retry")
    expect(page.locator(".line.kin .bubble")).to_have_text([MARKUP, "Second try"])
    page.get_by_role("button", name="Undo").evaluate("b => { b.click(); b.click(); }")
    expect(page.locator(".line.aside")).to_contain_text("Taken back")
    assert last_said(kin)["text"] == "hello"

    (made := tmp_path / "清单.html").write_text(MARKUP)
    work = kin.call("work.register", id="w", path=str(made), title="A list")
    kin.call("work.send", id="s", work_id=work["id"])
    with page.expect_download() as download:
        page.get_by_role("link", name="清单.html").click()
    assert download.value.suggested_filename == "清单.html"
    assert download.value.path().read_text() == MARKUP
