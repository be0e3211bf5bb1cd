"""Real SillyTavern against the real daemon and a fake model. `make sillytavern` runs these."""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from kind.mind.text.transcript import NOT_YET
from store import Store
from tests.sillytavern.tavern import USER, connected, server
from tests.support.browser import chromium
from tests.support.fakes.chat_model import FakeChatModel
from tests.support.harness import BIN, Process
from tests.support.programs import need


@pytest.fixture(scope="module")
def upstream():
    with closing(FakeChatModel()) as fake:
        yield fake


@pytest.fixture(scope="module")
def kin(upstream):
    with (
        tempfile.TemporaryDirectory(prefix="kin-") as folder,
        closing(Process(Path(folder, "home"), upstream.settings(), forked=False)) as running,
    ):
        yield running


@pytest.fixture(scope="module")
def opened(kin):
    with (
        server(need("node")) as url,
        chromium(need("chromium", "chromium-browser", "google-chrome")) as browser,
        connected(browser, url, kin) as tavern,
    ):
        yield tavern


@pytest.fixture
def tavern(opened, upstream):
    """A new chat with the character that SillyTavern comes with."""
    opened.command("/go Seraphina")
    opened.command("/newchat")
    expect(opened.page.locator("#chat .mes")).to_have_count(1)
    upstream.script.clear()
    upstream.requests.clear()
    return opened


@pytest.fixture
def stored(kin, tavern):
    """Call it for the messages that stand, of those that Kin has stored during the case."""
    store = Store(kin.home.database)
    before = {each.id for each in store.sources.page(0, 1000)}

    def since():
        kin.settle()
        new = (each for each in store.sources.page(0, 1000) if each.id not in before)
        return [f"{each.role}: {each.text}" for each in new if not each.replaced_by]

    yield since
    store.db.disconnect()


def run_kin(kin, *arguments):
    environ = kin.environ | {"KIN_HOME": str(kin.home.path)}
    subprocess.run([BIN / "kin", *arguments], env=environ, stdin=subprocess.DEVNULL, check=True)


def has_mind(request):
    return "# The briefing" in request["messages"][0]["content"]


@pytest.mark.parametrize("streams", [False, True])
def test_talk_swipe_regenerate_continue_and_impersonate(tavern, upstream, stored, streams):
    tavern.set_streaming(streams)
    asked = f"我的猫{2 + streams}岁了"
    upstream.script += [
        ["真", "可爱"] if streams else "真可爱",
        "好乖",
        "它一定",
        "很黏人",
        "是呀",
        "嗯",
    ]
    tavern.say(asked)
    expect(tavern.last_message).to_have_text("真可爱")
    assert stored() == [f"owner: {asked}", "kin: 真可爱"]
    [sent] = upstream.requests
    assert (has_mind(sent), sent["stream"]) == (True, streams)
    assert sent["messages"][-1] == {"role": "user", "content": asked}

    tavern.swipe()
    assert stored() == [f"owner: {asked}", "kin: 好乖"]
    tavern.choose("regenerate")
    assert stored() == [f"owner: {asked}", "kin: 它一定"]
    tavern.choose("continue")
    assert stored() == [f"owner: {asked}", "kin: 它一定很黏人"]
    tavern.choose("impersonate")
    expect(tavern.page.locator("#send_textarea")).to_have_value("是呀")
    assert not has_mind(upstream.requests[-1])
    tavern.say("叫年糕")
    assert stored() == [f"owner: {asked}", "kin: 它一定很黏人", "owner: 叫年糕", "kin: 嗯"]


@pytest.mark.parametrize("depth", [0, 1])
def test_an_authors_note_in_the_users_role(tavern, upstream, stored, depth):
    note, asked = f"Write {depth + 1} lines at most.", f"我{depth + 1}号搬家"
    tavern.set_note(note, depth)
    upstream.script += ["搬去哪", "要帮忙吗", "还是", "我替你说", "好地方", "真好", "呀"]
    tavern.say(asked)
    assert upstream.requests[0]["messages"][-1 - depth] == {"role": "user", "content": note}
    tavern.swipe()
    expect(tavern.last_message).to_contain_text(NOT_YET.zh)
    tavern.choose("continue")
    tavern.choose("impersonate")
    assert stored() == []
    tavern.say("去杭州")
    expect(tavern.last_message).to_have_text("好地方")
    tavern.swipe()
    tavern.choose("continue")
    assert stored() == [f"owner: {asked}", "kin: 要帮忙吗 还是", "owner: 去杭州", "kin: 真好呀"]


def test_a_note_that_post_processing_merges_into_the_message(tavern, upstream, stored):
    tavern.set_note("Never use lists.", 1)
    with tavern.post_processing("merge"):
        upstream.script += ["哪里人", "好远"]
        tavern.say("我想家了")
        assert upstream.requests[0]["messages"][-1]["content"] == "Never use lists.\n\n我想家了"
        tavern.say("哈尔滨")
    assert sorted(stored()) == sorted(
        ["owner: 我想家了", "kin: 哪里人", "owner: 哈尔滨", "kin: 好远"]
    )


@pytest.mark.parametrize("prompt", [None, "Quelle humeur ? {{labels}}"])
def test_the_emotion_classifier(tavern, upstream, stored, prompt):
    asked, reply = f"我升职了{'！' * bool(prompt)}", '*笑* "恭喜你"。' + "今晚想怎么庆祝呢. " * 80
    upstream.script += [reply, "joy"]
    tavern.say(asked)
    assert tavern.classify(reply, prompt) == "joy"
    assert [has_mind(each) for each in upstream.requests] == [True, False]
    assert stored() == [f"owner: {asked}", f"kin: {reply.strip()}"]


def test_the_test_message(tavern, upstream, stored):
    with tavern.drawer("sys-settings-button"):
        tavern.page.click("#test_api_button")
        expect(tavern.page.get_by_text("API connection successful")).to_be_visible()
    assert (len(upstream.requests), stored()) == (1, [])


@pytest.mark.parametrize("builder", ["default", "raw_blocking"])
def test_a_summary(tavern, upstream, stored, builder):
    asked = f"今天学了 {builder}"
    upstream.script += ["厉害", "他在学习"]
    tavern.say(asked)
    tavern.summarize(builder)
    expect(tavern.page.locator("#memory_contents")).to_have_value("他在学习")
    assert [has_mind(each) for each in upstream.requests] == [True, False]
    assert stored() == [f"owner: {asked}", "kin: 厉害"]


def test_a_story_is_stored_as_fiction(tavern, upstream, stored):
    upstream.script.append("跟我来")
    with tavern.model("kin-story"):
        tavern.say("我是孤儿")
    assert has_mind(upstream.requests[0])
    assert stored() == ["owner_in_story: 我是孤儿", "kin_in_story: 跟我来"]


def test_a_card_that_both_have_reaches_the_model_once(tavern, upstream, kin):
    run_kin(kin, "persona", "import", USER / "characters" / "default_Seraphina.png")
    kin.call("persona.change", voice="Speaks softly.")  # which also has the daemon reload at once
    tavern.say("你是谁")
    lines = [line.strip() for line in tavern.description.splitlines()]
    plain = [line[:80] for line in lines if len(line) > 80 and "{{" not in line[:80]]
    sent = "\n".join(each["content"] for each in upstream.requests[0]["messages"])
    assert "Seraphina" in sent.partition("# The briefing")[0]
    assert {sent.count(line) for line in plain} == {1}


@pytest.mark.parametrize("noted", [False, True])
def test_importing_a_log_that_went_through_kin_doubles_nothing(
    tavern, upstream, stored, kin, noted
):
    if noted:
        tavern.set_note("Speak softly.", 1)
    asked = f"我跑了{5 + noted}公里"
    upstream.script += ["累吗", "真棒", "歇歇吧"]
    tavern.say(asked)
    tavern.swipe()
    tavern.say(f"{asked}，腿酸")
    before = stored()
    assert before == [f"owner: {asked}", "kin: 真棒", f"owner: {asked}，腿酸", "kin: 歇歇吧"]
    run_kin(kin, "import", tavern.saved_log())
    assert [each for each in stored() if "You wake with a start" not in each] == before
