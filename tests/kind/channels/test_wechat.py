from collections import deque
from datetime import timedelta
from pathlib import Path

import pytest

from actors.services.backup import archive
from actors.services.outbox import routing
from kind.channels import wechat_login
from kind.channels.bot import ChannelError
from kind.mind.outbox import MessageKind
from tests.scenarios.steps import THREE, draft_only, settings_for, texts, urge
from tests.support.fakes.phones import hear, heard, put, received, sent
from tests.support.fakes.server import DROP, Response
from tests.support.fakes.wechat import TOKEN


def test_bubbles_are_joined_as_sends_run_short_and_two_are_kept_for_reminders(phones):
    kin, fake = phones("wechat")
    for _ in range(5):
        put(kin, *THREE, kind=MessageKind.REPLY, channel="wechat")
    kin.settle()
    assert (len(fake.texts), "\n".join(fake.texts)) == (8, "\n".join(THREE * 4))
    assert routing.route(kin.world) is None
    put(kin, "吃药")
    put(kin, "喝水")
    kin.settle()
    assert (fake.texts[8:], fake.refusals) == (["吃药", "喝水"], 0)


def test_nothing_is_drafted_while_the_window_is_shut(phones, model):
    kin, fake = phones("wechat", settings=settings_for("model", model))
    assert routing.reachable_until(kin.world) == kin.now() + timedelta(hours=24)
    kin.skip(hours=24)
    urge(kin)
    kin.live(hours=2)
    assert (model.briefings["draft"], kin.messages(), fake.refusals) == ([], [], 0)
    assert kin.call("channel.list")["channels"][0]["sends_left"] == 0


def test_the_next_channel_is_used_while_it_is_shut(phones):
    kin, wechat, telegram = phones("wechat", "telegram")
    put(kin, "早")
    kin.settle()
    kin.skip(hours=24)
    put(kin, "晚")
    kin.settle()
    assert (wechat.texts, telegram.texts) == (["早"], ["晚"])
    assert routing.reachable_until(kin.world) is None


def test_a_refused_draft_is_judged_again_and_never_flushed(phones):
    kin, fake = phones("wechat")
    fake.window = timedelta(0)  # earlier than the settings say
    desire_id = urge(kin)
    draft_only(kin)
    kin.live(timedelta(minutes=10), minutes=50)
    assert ([each["state"] for each in kin.messages()], fake.refusals) == (["cancelled"], 1)
    assert kin.desire(desire_id)["state"] == "wanted"
    kin.move_desire(desire_id, "abandon")
    fake.window = timedelta(hours=24)
    hear(kin, fake, "在吗")
    kin.live(hours=1)
    assert fake.texts == texts(kin, "notice")  # that there is no model to reply


def test_a_held_reminder_goes_as_soon_as_the_owner_writes(phones):
    kin, fake = phones("wechat")
    kin.skip(hours=25)
    message_id = put(kin, "吃药")
    kin.live(hours=5)
    assert sent(kin, message_id)["state"] == "pending"
    hear(kin, fake, "在吗")
    kin.settle()
    assert (fake.texts, fake.refusals) == (["吃药", *texts(kin, "notice")], 0)


def test_neither_a_duplicate_nor_a_late_message_stretches_the_window(phones):
    kin, fake = phones("wechat")
    kin.skip(hours=30)
    (said,) = hear(kin, fake, "昨晚说的", at=kin.now() - timedelta(hours=20))
    put(kin, "一")
    kin.settle()
    fake.push(said)
    fake.wait_until_acknowledged()
    assert routing.reachable_until(kin.world) == kin.now() + timedelta(hours=4)
    assert kin.call("channel.list")["channels"][0]["sends_left"] == 10 - len(fake.texts) < 10


def test_the_tail_of_a_refused_reply_does_not_silence_the_next_channel(phones):
    kin, wechat, telegram = phones("wechat", "telegram")
    message_id = put(kin, *THREE, kind=MessageKind.REPLY, channel="wechat")
    kin.step("sender")
    wechat.window = timedelta(0)
    kin.live(hours=4)
    urge(kin)
    kin.live(hours=1)
    assert (sent(kin, message_id)["state"], wechat.texts) == ("partial", THREE[:1])
    assert "面包" in "".join(telegram.texts)


@pytest.mark.parametrize(("when", "warned"), [("半小时后", False), ("后天早上八点", True)])
def test_a_reminder_is_weighed_against_the_window_that_its_request_opens(phones, when, warned):
    kin, fake = phones("wechat")
    kin.skip(hours=48)
    hear(kin, fake, f"{when}提醒我吃药")
    kin.settle()
    assert "提醒你：吃药" in fake.texts[0]
    assert ("发不了消息" in "".join(fake.texts)) is warned


def test_a_second_copy_of_a_forgotten_message_does_not_reopen_the_window(phones):
    kin, fake = phones("wechat")
    (said,) = hear(kin, fake, "护照", file=b"scan")
    kin.settle()
    kin.call("source.forget", source_id=heard(kin)[0].id)
    fake.push(said)
    fake.wait_until_acknowledged()
    assert (heard(kin), len(fake.downloads)) == ([], 1)
    assert kin.call("channel.list")["channels"][0]["sends_left"] == 10 - len(fake.texts) < 10


@pytest.mark.parametrize("method", ["archive.export", "archive.backup"])
def test_no_copy_holds_the_token_for_replies(phones, method):
    kin, fake = phones("wechat")
    hear(kin, fake, "在吗")
    kin.settle()
    copy = Path(kin.call(method)["path"]).read_bytes()
    assert ("在吗".encode() in copy, b"context-" in copy) == (True, False)


def test_after_a_restore_it_is_paired_and_shut_until_the_owner_writes(phones, rig):
    kin, fake = phones("wechat")
    archive.stage_restore(Path(kin.call("archive.backup")["path"]), kin.home)
    kin.close()
    archive.finish_restore(kin.home, kin.clock.now())
    (view,) = rig(fake.settings).call("channel.list")["channels"]
    assert (view["paired"], view["sends_left"]) == (True, 0)


def test_quotes_and_transcripts_are_kept_apart_from_what_was_typed(phones):
    kin, fake = phones("wechat")
    typed = {"type": 1, "text_item": {"text": "好"}}
    whole = {"message_item": {"msg_id": "7", "text_item": {"text": "先睡觉"}}, "title": "先…"}
    for item in (
        typed | {"ref_msg": whole},
        typed | {"ref_msg": {"svr_id": "8"}},
        {"type": 3, "voice_item": {"media": {}, "text": "明天见"}},
        {"type": 3, "voice_item": {"media": {}}},
        {"type": 11, "tool_call_start_item": {}},
    ):
        fake.say(fields={"item_list": [item]})
    *quoting, spoken, unheard = received(kin, fake)
    assert [(m.text, m.reply_to, m.quote) for m in quoting] == [
        ("好", "7", "先睡觉"),
        ("好", "8", ""),
    ]
    notes = [(m.text, f.media_type, f.transcript) for m in (spoken, unheard) for f in m.attachments]
    assert notes == [("", "audio/silk", "明天见"), ("", "audio/silk", "")]


def test_a_message_with_only_its_items_id_is_stored_once(phones):
    kin, fake = phones("wechat")
    item = {"type": 1, "msg_id": "v1:9", "text_item": {"text": "在吗"}}
    hear(kin, fake, "", "", fields={"message_id": None, "item_list": [item]})
    assert [(each.message_id, each.text) for each in heard(kin)] == [("wechat:v1:9", "在吗")]


def test_a_long_poll_that_times_out_is_an_empty_answer(phones, monkeypatch):
    kin, fake = phones("wechat", settings="deadline_seconds = 0.1")
    monkeypatch.setattr("kind.channels.wechat._POLL_S", 0)
    assert received(kin, fake) == []


def test_the_login_waits_through_errors_but_not_for_ever(phones, monkeypatch):
    _, fake = phones("wechat")
    for name, value in {"_BETWEEN_POLLS_S": 0, "_AFTER_FAULT_S": 0, "_FAULTS": 3}.items():
        monkeypatch.setattr(wechat_login, name, value)
    fake.scans = deque([Response(524), DROP, "scaned", Response(502), "confirmed"])
    login = wechat_login.QrLogin(fake.url)
    states = [login.advance() for _ in range(5)]
    assert states == ["waiting", "waiting", "scanned", "scanned", "confirmed"]
    assert login.credentials == {"WECHAT_BOT_TOKEN": TOKEN}
    fake.scans = deque([Response(502)] * 3)
    login = wechat_login.QrLogin(fake.url)
    assert [login.advance(), login.advance()] == ["waiting", "waiting"]
    with pytest.raises(ChannelError, match="HTTP 502"):
        login.advance()
