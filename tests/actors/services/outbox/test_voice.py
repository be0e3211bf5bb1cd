from contextlib import closing
from datetime import timedelta
from threading import Thread

import pytest
from pydantic import ValidationError

from config.settings import Settings
from kind.mind.outbox import MessageKind
from tests.scenarios.steps import draft_only, states, urge
from tests.support.fakes.model import call
from tests.support.fakes.phones import hear, put, sent
from tests.support.fakes.server import DROP, Held, Response
from tests.support.fakes.speech import FakeSpeech, audio
from tests.support.fakes.webhook import Arrives

ON = "[conversation]\nvoice_replies = true\n"
speaking = pytest.mark.parametrize("name", ["telegram", "feishu"])


@pytest.fixture
def speech():
    with closing(FakeSpeech()) as fake:
        yield fake


def note(text):
    return "voice", 2, audio(text)


def reply(kin, fake, *bubbles):
    message_id = put(kin, *bubbles, kind=MessageKind.REPLY, channel=fake.name)
    kin.settle()
    return message_id


@speaking
def test_each_bubble_is_spoken_once_and_remembered_as_text(phones, speech, name):
    kin, fake = phones(name, settings=speech.settings + ON)
    fake.posts.append(Arrives(DROP))
    reply(kin, fake, "晚安", "做个好梦")
    kin.live(timedelta(minutes=5), minutes=20)
    assert (fake.texts, len(speech.requests)) == ([note("晚安"), note("做个好梦")], 2)
    assert kin.call("recall", query="好梦", limit=1)["hits"][0]["text"] == "做个好梦"


@pytest.mark.parametrize(
    "answer",
    [Response(500), DROP, Response(body=b"ID3 an MP3"), Response(body=audio("一")[:40])],
    ids=["error", "dropped", "mp3", "cut"],
)
def test_if_speech_fails_the_words_go_as_text_and_it_is_left_alone_a_while(phones, speech, answer):
    kin, fake = phones("telegram", settings=speech.settings + ON)
    speech.script.append(answer)
    reply(kin, fake, "一", "二")
    kin.skip(minutes=5)
    reply(kin, fake, "三")
    assert fake.texts == ["一", "二", note("三")]


def test_the_key_is_sent_and_a_missing_one_is_named(phones, speech, caplog):
    kin, fake = phones("telegram", settings=f'{speech.settings}api_key_env = "TTS_KEY"\n{ON}')
    reply(kin, fake, "一")
    assert "TTS_KEY does not hold a key" in caplog.text
    kin.world.environ = {**kin.world.environ, "TTS_KEY": "k"}
    kin.skip(minutes=5)
    reply(kin, fake, "二")
    assert [each.headers["authorization"] for each in speech.requests] == ["Bearer k"]
    assert fake.texts == ["一", note("二")]


@speaking
def test_a_voice_note_that_the_platform_refuses_goes_as_text(phones, speech, name):
    kin, fake = phones(name, settings=speech.settings + ON)
    fake.voice_allowed = False
    assert states(sent(kin, reply(kin, fake, "晚安"))) == ["accepted"]
    assert fake.texts == ["晚安"]


def test_what_must_be_read_is_written(phones, speech):
    kin, fake, wechat = phones("telegram", "wechat", settings=speech.settings + ON)
    written = ["看 https://a.example", "用 `ls`", "打 400-161-9995", "一\n二", "🙂", "长" * 300]
    reply(kin, fake, *written)
    reply(kin, wechat, "微信不显示语音")
    put(kin, "吃药")
    kin.settle()
    assert fake.texts == [*written, "吃药"]
    hear(kin, fake, "我不想活了")
    reply(kin, fake, "我在")
    assert (fake.texts[-1], wechat.texts, speech.requests) == ("我在", ["微信不显示语音"], [])


def test_a_pause_during_the_recording_still_stops_the_message(phones, speech):
    kin, fake = phones("telegram", settings=speech.settings + ON)
    speech.script.append(held := Held())
    urge(kin)
    draft_only(kin)
    (sender := Thread(target=lambda: (kin.step("sender"), kin.store.db.disconnect()))).start()
    held.wait_until_reached()
    assert set(states(kin.messages()[0])) == {"unsent"}
    kin.call("contact.pause")
    held.release()
    sender.join()
    assert (fake.texts, kin.messages()[0]["state"]) == ([], "cancelled")


def test_the_owner_turns_it_on_and_off_in_chat(phones, speech, model):
    kin, fake = phones("telegram", settings=speech.settings + model.settings)
    for words, value in (("以后用语音回我", "on"), ("just type from now on", "off")):
        model.script("reply", call("change_habit", name="voice_replies", value=value, quote=words))
        hear(kin, fake, words)
        kin.skip(minutes=1)
    assert fake.texts == [note("嗯，我在"), "嗯，我在"]
    told = [each["abilities"]["send_bubbles_as_voice_notes"] for each in model.briefings["reply"]]
    assert "voice_replies" in told[0] and told[-1] is True


def test_without_an_endpoint_it_cannot_be_turned_on_and_costs_no_tokens(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("change_habit", name="voice_replies", value="on", quote="用语音"))
    kin.chat("用语音回我")
    briefing = model.briefings["reply"][-1]
    assert "[speech]" in briefing["tool_results"][0]["error"]
    assert "send_bubbles_as_voice_notes" not in briefing["abilities"]
    with pytest.raises(ValidationError, match=r"\[speech\] is not set"):
        Settings.model_validate({"conversation": {"voice_replies": True}})
