"""Every provider works with only its address, a model's name and a key, or says why it does not."""

import json
from contextlib import ExitStack, closing
from itertools import product

import httpx
import pytest

from tests.support.fakes.claims import fact, facts
from tests.support.fakes.model import call, completion
from tests.support.fakes.providers import (
    KEY,
    KEY_NAME,
    PROVIDERS,
    FakeProvider,
    ended,
    error,
)
from tests.support.fakes.server import Response

HELLO = "Hello there."
ASKED = "Remind me to feed the cat at seven tomorrow"
REMINDER = {"text": "feed the cat", "at": "2026-03-03T07:00"}
PROMISE = "I will remind you at seven."
MARKUP = (
    '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="set_reminder">\n'
    '<｜DSML｜parameter name="text" string="true">feed the cat</｜DSML｜parameter>\n'
    '<｜DSML｜parameter name="at" string="true">2026-03-03T07:00:00+08:00</｜DSML｜parameter>\n'
    "</｜DSML｜invoke>\n</｜DSML｜tool_calls>"
)

every_provider = pytest.mark.parametrize("server", PROVIDERS, indirect=True)
whole_and_streamed = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def only(*names):
    return pytest.mark.parametrize("server", names, indirect=True)


def those_with(feature):
    return only(*(name for name, each in PROVIDERS.items() if getattr(each, feature)))


@pytest.fixture
def server(request):
    with closing(FakeProvider(PROVIDERS[request.param])) as fake:
        fake.window = max(fake.window, 16_384)  # small windows have tests of their own
        fake.defaults["reply"] = bubbles(HELLO)
        yield fake


@pytest.fixture
def start(rig, server):
    def started(settings=server.settings, key=KEY):
        return rig(f'language = "en"\n{settings}', environ={KEY_NAME: key})

    return started


@pytest.fixture
def kin(start):
    return start()


@pytest.fixture
def app(kin):
    """Call it with a user's text, for the response of Kin's chat endpoint."""
    kin.daemon.web.start()
    with ExitStack() as running:
        running.callback(kin.daemon.web.stop)
        headers = {"Authorization": f"Bearer {kin.home.token.read_text()}"}
        client = running.enter_context(httpx.Client(headers=headers, trust_env=False, timeout=30))

        def send(text, **options):
            body = {"model": "kin", "messages": [{"role": "user", "content": text}], **options}
            return client.post(f"{kin.daemon.web.url}/v1/chat/completions", json=body)

        yield send


def bubbles(*texts):
    return {"bubbles": texts}


def read(kin):
    return [bubble["text"] for bubble in kin.call("chat.inbox")["bubbles"]]


def shown(response):
    """The text that a chat app would show."""
    assert response.status_code == 200, response.text
    if "event-stream" not in response.headers["content-type"]:
        return response.json()["choices"][0]["message"]["content"]
    lines = [line for line in response.text.splitlines() if line.startswith("data: {")]
    events = [json.loads(line.removeprefix("data: ")) for line in lines]
    return "".join(c["delta"].get("content") or "" for each in events for c in each["choices"])


def reminders(kin):
    return [(each["text"], each["timing"]) for each in kin.call("reminder.list")["reminders"]]


def remembered(kin):
    return [source.text for source in kin.store.sources.page(0, 100) if source.role == "kin"]


def paused(kin):
    return kin.call("status")["models"]["reply"]["paused"]


def promise_if_set(briefing):
    """As a model does that reads its tool results."""
    if "tool_results" in briefing:
        return bubbles(PROMISE)
    return call("set_reminder", **REMINDER)


@every_provider
def test_a_message_is_answered(kin):
    kin.chat("hello")
    assert read(kin) == [HELLO]


@every_provider
def test_a_reminder_that_is_promised_is_set(kin, server):
    server.script("reply", call("set_reminder", **REMINDER), bubbles(PROMISE))
    kin.chat(ASKED)
    assert read(kin) == [PROMISE]
    assert reminders(kin) == [("feed the cat", "tomorrow at 07:00")]
    assert "feed the cat" in str(server.briefings["reply"][-1]["tool_results"])


@every_provider
def test_a_message_is_appraised_and_consolidated(kin, server):
    server.script("appraise", {"decision": {"action": "wait", "reason": "they are busy"}})
    server.script("consolidate", fact("I keep bees"))
    kin.hear("I keep bees")
    kin.skip(minutes=11)
    assert "they are busy" in str(kin.call("state"))
    assert not kin.call("state")["pending"]
    assert facts(kin) == ["I keep bees"]


@every_provider
@whole_and_streamed
def test_a_chat_app_is_answered_whatever_options_it_sends(kin, app, stream):
    response = app("hello", stream=stream, temperature=0.7, stop=["User:"], max_tokens=50)
    assert shown(response) == "I am here."
    assert remembered(kin) == ["I am here."]


@every_provider
def test_no_refusal_is_met_twice(kin, app, server):
    server.defaults["reply"] = promise_if_set
    for text in (ASKED, "And again, please"):
        kin.chat(text)
        assert shown(app("Hello", temperature=0.7, stop=["User:"])) == "I am here."
        kin.live(hours=1)
    assert read(kin) == [PROMISE, PROMISE]
    assert len(server.briefings["consolidate"]) == 2
    assert sorted(server.refused) == sorted(set(server.refused))


@those_with("no_balance")
def test_an_empty_balance_is_named_and_a_message_after_topping_up_is_answered(kin, server):
    server.has_balance = False
    kin.chat("hello")
    [notice] = read(kin)
    assert "no balance" in notice
    assert "balance" in paused(kin)

    kin.live(hours=1)
    asked = len(server.requests)
    kin.live(hours=3)
    assert len(server.requests) == asked

    server.has_balance = True
    kin.chat("I have paid")
    assert read(kin) == [notice, HELLO]
    answered = [each["text"] for each in server.briefings["reply"][-1]["answer"]]
    assert answered == ["hello", "I have paid"]
    assert paused(kin) is None


@those_with("wrong_key")
def test_a_wrong_key_is_named_and_never_shown(start, caplog):
    kin = start(key="sk-wrong-key")
    kin.chat("hello")
    [notice] = read(kin)
    assert "refuses the key" in notice
    assert "kin model" in notice
    assert "sk-wrong-key" not in notice + paused(kin) + caplog.text


@those_with("wrong_name")
def test_a_wrong_name_is_named(start, server):
    kin = start(server.settings.replace(f'"{server.provider.model}"', '"misspelt"'))
    kin.chat("hello")
    [notice] = read(kin)
    assert "no model misspelt" in notice


@only("ollama")
def test_a_wrong_address_is_named(start, server):
    kin = start(server.settings.replace("/v1", ""))
    kin.chat("hello")
    [notice] = read(kin)
    assert "address" in notice


@those_with("filtered")
def test_a_filter_is_named_and_the_message_is_not_tried_again(kin, server):
    server.banned = "gunpowder"
    kin.chat("Tell me about gunpowder")
    kin.live(hours=2)
    [notice] = read(kin)
    assert "will not handle" in notice
    assert paused(kin) is None
    assert not any(actor["quarantined"] for actor in kin.call("status")["actors"].values())


@those_with("filtered")
def test_a_chat_app_is_told_of_a_filter(app, server):
    server.banned = "gunpowder"
    for stream in (False, True):
        assert '"content_filter"' in app("Tell me about gunpowder", stream=stream).text


@those_with("cached")
def test_cached_tokens_are_counted(kin, app, server):
    kin.chat("hello")
    kin.chat("hello again")
    for _ in range(2):
        app("and from here", stream=True)
    counted = sum(each.cached_tokens for each in kin.store.usage.calls_since(kin.now()))
    assert counted == server.cached_tokens > 1000


@only("openrouter")
@pytest.mark.parametrize(
    ("inside", "cause"),
    [
        (error(200, "Insufficient credits", code=402), "no balance"),
        (error(200, "Rate limit exceeded upstream", code=429), "overloaded"),
        (error(200, "Provider returned error", code=502), "failed"),
        (ended("error", message={"content": '{"bubbles": ["Half"]}'}), "failed"),
    ],
)
def test_an_error_inside_a_success_keeps_its_cause(kin, server, inside, cause):
    server.outage = inside
    kin.chat("hello")
    [notice] = read(kin)
    assert cause in notice


@only("openrouter")
def test_an_error_inside_a_stream_keeps_its_cause(kin, app, server):
    server.script("chat", error(200, "Insufficient credits", code=402))
    assert "no balance" in app("hello", stream=True).text
    assert "balance" in paused(kin)


@only("openai", "gemini")
def test_a_rate_limit_that_speaks_of_quota_is_waited_out(kin, server):
    message = "Quota exceeded for tokens per minute. Please check your plan and billing details."
    server.script("reply", Response(429, {"error": {"message": message}}))
    kin.chat("hello")
    kin.live(hours=1)
    assert read(kin)[-1] == HELLO
    assert "balance" not in str(read(kin))


@only("ollama")
def test_a_model_without_tools_answers_and_both_it_and_the_owner_are_told(kin, server):
    server.takes_tools = False
    kin.chat("hello")
    kin.chat("hello again")
    [notice] = [text for text in read(kin) if text != HELLO]
    assert "takes no tools" in notice
    assert read(kin).count(HELLO) == 2
    replies = [each.body for each in server.requests if "task: reply" in str(each.body)]
    assert ["tools" in body for body in replies] == [True, False, False]
    assert "no tools" in replies[-1]["messages"][1]["content"]


@only("ollama")
def test_a_model_that_thinks_its_tokens_away_is_asked_not_to_think(kin, server):
    server.reasoning_tokens = 5000
    server.defaults["reply"] = promise_if_set
    kin.chat(ASKED)
    assert read(kin) == [PROMISE]
    assert reminders(kin) == [("feed the cat", "tomorrow at 07:00")]


@only("ollama")
def test_a_chat_app_is_answered_by_a_model_that_thinks_its_tokens_away(app, server):
    server.reasoning_tokens = 5000
    assert shown(app("hello", stream=True)) == "I am here."


def talk_at_length(kin):
    for day in range(20):
        kin.hear(f"On walk {day} I went along the river and saw herons, barges and willows. " * 12)


@pytest.mark.parametrize(
    ("server", "window", "to_half"),
    [("llama-server", 4096, False), *product(["ollama"], [4096, 5000, 6144], [False, True])],
    indirect=["server"],
)
def test_a_prompt_is_fitted_to_a_small_window_and_the_owner_is_told(kin, server, window, to_half):
    talk_at_length(kin)
    server.window, server.cuts_to_half = window, to_half
    kin.chat("What did I see?")
    answer, notice = read(kin)
    assert answer == HELLO
    assert "context window" in notice
    assert server.briefings["reply"][-1]["answer"][0]["text"] == "What did I see?"


@only("ollama", "llama-server")
def test_a_window_too_small_for_the_rules_gives_a_notice_and_no_answer(kin, server):
    server.window = 2048
    kin.chat("hello")
    [notice] = read(kin)
    assert "context window" in notice


@only("ollama")
def test_a_chat_app_is_not_answered_from_a_cut_prompt(kin, app, server):
    talk_at_length(kin)
    server.window = 3072
    assert shown(app("What did I see?")) == "I am here."
    assert remembered(kin) == ["I am here."]


@only("ollama")
def test_a_stream_from_a_cut_prompt_ends_in_an_error_and_the_next_one_fits(kin, app, server):
    talk_at_length(kin)
    server.window = 3072
    assert "ask again" in app("What did I see?", stream=True).text
    assert shown(app("What did I see?", stream=True)) == "I am here."
    assert remembered(kin) == ["I am here."]


@only("deepseek", "openrouter")
@pytest.mark.parametrize(
    "content",
    [
        f"{MARKUP}\n{json.dumps(bubbles(PROMISE))}",
        json.dumps(bubbles(PROMISE + MARKUP), ensure_ascii=False),
        json.dumps(bubbles(PROMISE + MARKUP)),
    ],
    ids=["before the answer", "in a bubble", "escaped in a bubble"],
)
def test_a_call_written_as_markup_is_made_and_never_shown(kin, server, content):
    server.script("reply", completion(content))
    server.defaults["reply"] = promise_if_set
    kin.chat(ASKED)
    assert read(kin) == remembered(kin) == [PROMISE]
    assert reminders(kin) == [("feed the cat", "tomorrow at 07:00")]


@only("deepseek")
def test_a_promise_is_withheld_while_its_call_cannot_be_read(kin, server):
    server.defaults["reply"] = f"{MARKUP[:90]}\n{json.dumps(bubbles(PROMISE))}"
    kin.chat(ASKED)
    [notice] = read(kin)
    assert "no usable answer" in notice
    assert reminders(kin) == []


@only("deepseek", "qwen")
@whole_and_streamed
def test_markup_never_reaches_a_chat_app_or_memory(kin, app, server, stream):
    server.script("chat", f"One moment.{MARKUP}")
    assert shown(app("Look it up", stream=stream)) == "One moment."
    assert remembered(kin) == ["One moment."]
