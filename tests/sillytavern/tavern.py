"""Runs real SillyTavern on loopback, and uses its page as an owner does."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

FOLDER = Path(__file__).parents[2] / ".sillytavern"
USER = FOLDER / "data" / "default-user"
PERSONA = "小林"

_GENERATE = "**/api/backends/chat-completions/generate"
_OFFLINE = {
    "listen": False,
    "whitelistDockerHosts": False,
    "browserLaunch": {"enabled": False},
    "extensions": {"autoUpdate": False, "models": {"autoDownload": False}},
    "enableDownloadableTokenizers": False,
    "enableServerPluginsAutoUpdate": False,
    "logging": {"minLogLevel": 2},  # after start-up nobody reads its output
}


@contextmanager
def server(node):
    """Starts it with a new user, and yields its address. Its compiled page is kept."""
    shutil.rmtree(USER, ignore_errors=True)
    config = FOLDER / "config.yaml"
    config.write_text(json.dumps(_OFFLINE))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = FOLDER / "node_modules" / "sillytavern" / "server.js"
    options = ["--configPath", config, "--dataRoot", USER.parent, "--port", str(port)]
    with subprocess.Popen([node, program, *options], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("is listening" in line for line in process.stdout), "it did not start"
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


@contextmanager
def connected(browser, url, kin):
    """Opens its page, with Kin as its model."""
    _choose_custom_api(f"{kin.call('status')['web']}/v1")
    with browser.new_context(viewport={"width": 1400, "height": 1000}, locale="en-US") as context:
        # Its server would pass a request for the Horde on to the internet.
        context.route(lambda to: not to.startswith(url) or "/horde/" in to, lambda r: r.abort())
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        tavern = Tavern(page)
        tavern.connect(kin.home.token.read_text())
        yield tavern


def _choose_custom_api(base_url):
    """Done before the page first loads, since the default API is on the internet."""
    path = USER / "settings.json"
    settings = json.loads(path.read_text())
    settings |= {"firstRun": False, "main_api": "openai", "username": PERSONA}
    settings["oai_settings"] |= {
        "chat_completion_source": "custom",
        "custom_url": base_url,
        "custom_model": "kin",
    }
    path.write_text(json.dumps(settings))


class Tavern:
    def __init__(self, page):
        self.page = page

    def connect(self, key):
        expect(self.page.locator("#chat .mes").first).to_be_visible(timeout=120_000)
        with self.drawer("sys-settings-button"):
            self.page.fill("#api_key_custom", key)
            self.page.click("#api_button_openai")
            expect(self.page.locator("#model_custom_select option[value=kin]")).to_be_attached()

    @contextmanager
    def drawer(self, name):
        self.page.click(f"#{name} .drawer-toggle")
        yield
        self.page.click(f"#{name} .drawer-toggle")

    def command(self, script):
        """Runs slash commands through the interface for extensions, and waits for their result."""
        run = "text => SillyTavern.getContext().executeSlashCommandsWithOptions(text)"
        return self.page.evaluate(f"async text => (await ({run})(text)).pipe", script)

    @contextmanager
    def generating(self):
        with self.page.expect_response(_GENERATE) as answer:
            yield
        answer.value.finished()
        expect(self.page.locator("#mes_stop")).to_be_hidden()
        expect(self.page.locator("#send_but")).to_be_visible()

    def say(self, text):
        self.page.fill("#send_textarea", text)
        with self.generating():
            self.page.click("#send_but")

    def swipe(self):
        with self.generating():
            self.page.click(".last_mes .swipe_right")

    def choose(self, option):
        """Picks regenerate, continue or impersonate from the menu."""
        self.page.click("#options_button")
        with self.generating():
            self.page.locator(f"#option_{option}:visible").click()

    @property
    def last_message(self):
        return self.page.locator(".last_mes .mes_text")

    @property
    def description(self):
        return self.page.input_value("#description_textarea")

    def set_streaming(self, on):
        with self.drawer("ai-config-button"):
            self.page.set_checked("#stream_toggle", on)

    def set_note(self, text, depth):
        place = f"/note-position chat | /note-depth {depth} | /note-frequency 1"
        self.command(f"/note {text} | /note-role user | {place}")

    @contextmanager
    def post_processing(self, name):
        self.page.select_option("#custom_prompt_post_processing", name, force=True)
        try:
            yield
        finally:
            self.page.select_option("#custom_prompt_post_processing", "", force=True)

    @contextmanager
    def model(self, name):
        self.command(f"/model {name}")
        try:
            yield
        finally:
            self.command("/model kin")

    def saved_log(self):
        """Returns the file of the open chat."""
        self.command("/forcesave")
        return USER / "chats" / "default_Seraphina" / f"{self.command('/getchatname')}.jsonl"

    def classify(self, text, prompt):
        """Has the main API name a text's emotion, by the stock prompt or by another."""
        wording = f'prompt="{prompt}"' if prompt else ""
        return self.command(f"/expression-classify api=llm filter=false {wording} {text}")

    def summarize(self, builder):
        self.page.select_option("#summary_source", "main", force=True)
        self.page.dispatch_event(f"#memory_prompt_builder_{builder}", "click")
        self.page.dispatch_event("#memory_force_summarize", "click")
