from contextlib import ExitStack, closing

import httpx
import openai
import pytest

from tests.support.fakes.chat_model import FakeChatModel


class App:
    """A chat client, on the official library."""

    def __init__(self, kin, url):
        self.kin, self.url, self.token = kin, url, kin.home.token.read_text()
        self.api = openai.OpenAI(
            base_url=f"{url}/v1",
            api_key=self.token,
            max_retries=0,
            http_client=httpx.Client(trust_env=False),
        )

    def create(self, *turns, model="kin", **options):
        """A turn is a message, or a text: the user's and the assistant's alternate."""
        messages, role = [], "user"
        for turn in turns:
            if isinstance(turn, str):
                turn = {"role": role, "content": turn}
            if turn["role"] != "system":
                role = "assistant" if turn["role"] == "user" else "user"
            messages.append(turn)
        return self.api.chat.completions.create(model=model, messages=messages, **options)

    def say(self, *turns, **options):
        return self.create(*turns, **options).choices[0].message.content

    def stream(self, *turns):
        for chunk in self.create(*turns, stream=True):
            if text := chunk.choices[0].delta.content:
                yield text

    def remembered(self):
        said = self.kin.store.sources.page(0, 100)
        spoken = (each for each in said if each.role in ("owner", "kin") and not each.replaced_by)
        return [f"{each.role}: {each.text}" for each in spoken]


@pytest.fixture
def upstream():
    with closing(FakeChatModel()) as fake:
        yield fake


@pytest.fixture
def serve(rig):
    """Call it with the text of kin.toml, for a client of a rig's web server."""
    with ExitStack() as running:

        def start(settings):
            kin = rig(settings)
            kin.daemon.web.start()
            running.callback(kin.daemon.web.stop)
            return App(kin, kin.daemon.web.url)

        yield start


@pytest.fixture
def app(serve, upstream):
    return serve(upstream.settings())


@pytest.fixture
def app_of():
    return lambda kin: App(kin, kin.call("status")["web"])
