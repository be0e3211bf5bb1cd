"""What a platform's quotes, edits and attachments become."""

from datetime import timedelta

import pytest

from actors.server.listeners.inbound import InboundHandler
from kind.channels.bot import Attachment, Batch, ChannelError, Incoming
from tests.support.fakes.model import call
from tests.support.fakes.phones import hear, heard
from tests.support.media import picture, texts


@pytest.fixture
def phone(phones, model):
    kin, fake = phones("telegram", settings=model.settings)
    account = kin.store.pairings.of("telegram").account

    def arrive(key, text="", *attachments, settle=True, **fields):
        message = Incoming(key, fake.OWNER, kin.now(), text, attachments, **fields)
        InboundHandler("telegram", kin.world, lambda: False).save_batch(Batch([message]), account)
        if settle:
            kin.settle()

    return kin, arrive


def gone(_):
    raise ChannelError("HTTP 404")


def test_the_platforms_transcript_needs_no_sound(phone, model):
    kin, arrive = phone
    arrive("a", "", Attachment("voice", "", gone, transcript="我到家了"))
    assert model.briefings["reply"][0]["answer"][0]["text"] == "我到家了"
    arrive("b", "看", Attachment("picture", "", gone))
    [notice] = texts(kin, "notice")
    assert "没能下载" in notice and heard(kin)[-1].text == "看"


def test_a_quotation_is_found_by_the_platforms_id(phone, model):
    kin, arrive = phone
    arrive("a", "周五去爬山")
    arrive("b", "改周六", reply_to="a")
    arrive("c", "真的吗", reply_to=kin.messages("reply")[0]["bubbles"][0]["platform_id"])
    arrive("d", "这句呢", reply_to="unknown", quote="很久以前的话")
    assert [each["answer"][0].get("in_reply_to") for each in model.briefings["reply"]] == [
        None,
        {"from": "owner", "text": "周五去爬山"},
        {"from": "kin", "text": "嗯，我在"},
        {"from": "document", "text": "很久以前的话"},
    ]


def test_a_quoted_picture_comes_with_its_description_as_a_document(phone, model):
    _, arrive = phone
    arrive("a", "看", Attachment("picture", "", lambda _: picture()))
    arrive("b", "像不像", reply_to="a", quote="看")
    shown = model.briefings["reply"][-1]["answer"][0]["in_reply_to"]
    assert shown["from"] == "document" and "橘猫" in shown["text"]


def test_an_edit_corrects_the_original_and_keeps_its_picture(phone, model):
    kin, arrive = phone
    photo = Attachment("picture", "", lambda _: picture())
    arrive("a", "我的狗", photo)
    for key, text in (("a:1", "我的猫"), ("a:1", "我的猫"), ("a:2", "我的猫年糕")):
        arrive(key, text, photo, edits="a")
    [latest] = [each for each in heard(kin) if not each.replaced_by]
    assert (latest.text, latest.attachments[0].state, len(heard(kin))) == ("我的猫年糕", "read", 3)
    assert len(model.briefings["describe"]) == len(kin.messages("reply")) == 1


def test_a_message_that_is_edited_before_its_reply_is_answered_as_edited(phone, model):
    _, arrive = phone
    arrive("a", "周五", settle=False)
    arrive("a:1", "周六", edits="a")
    assert [[m["text"] for m in each["answer"]] for each in model.briefings["reply"]] == [["周六"]]


def test_neither_an_edit_nor_a_quotation_revives_what_was_forgotten(phone):
    kin, arrive = phone
    arrive("a", "密码是 839201")
    kin.call("source.forget", source_id=heard(kin)[0].id)
    arrive("a:1", "密码是 839201。", edits="a")
    arrive("b", "这条", reply_to="a", quote="密码是 839201")
    assert [(each.text, each.quote) for each in heard(kin)] == [("这条", None)]


def conversation(kin):
    return [each.text for each in kin.store.sources.conversation(kin.now(), 20)]


def test_an_edit_that_stops_an_unsent_reply_gets_a_new_one(phone, model):
    kin, arrive = phone
    model.script("reply", {"bubbles": ["周五好"]}, {"bubbles": ["周六好"]})
    arrive("a", "周五", settle=False)
    kin.step("responder")
    arrive("a:1", "周六", edits="a")
    assert conversation(kin) == ["周六", "周六好"]


def test_an_edit_sets_its_reminder_again(phones):
    kin, fake = phones("telegram")
    [said] = hear(kin, fake, "下午三点提醒我浇化")
    kin.live(step=timedelta(seconds=5), seconds=15)
    fake.edit(said, "下午四点提醒我浇花")
    hear(kin, fake)
    kin.live(hours=5)
    [reminder] = texts(kin, "reminder")
    assert "浇花" in reminder and "好，今天 16:00 提醒你：浇花" in fake.texts


def test_the_model_is_told_that_an_edit_called_off_its_reminder(phone, model):
    kin, arrive = phone
    model.script("reply", call("set_reminder", text="浇化", at="2026-03-02T15:00"))
    arrive("a", "三点提醒我浇化")
    kin.skip(seconds=10)
    arrive("a:1", "三点提醒我浇花", edits="a")
    assert ["after_edit" in each for each in model.briefings["reply"]] == [False, False, True]


@pytest.mark.parametrize("settle", [False, True])
def test_a_message_that_is_edited_into_a_command_stays_and_the_command_is_run(phone, settle):
    kin, arrive = phone
    arrive("a", "/puase", settle=settle)
    for _ in range(2):
        arrive("a:1", "/pause", edits="a")
    assert [(each.text, each.replaced_by) for each in heard(kin)] == [("/puase", None)]
    assert kin.store.singletons.pause.get().paused and len(texts(kin, "notice")) == 1


def test_a_command_that_is_edited_counts_as_a_new_message(phone):
    kin, arrive = phone
    arrive("a", "/pause")
    arrive("a:1", "/resume", edits="a")
    arrive("a:2", "今天好累", edits="a")
    assert not kin.store.singletons.pause.get().paused
    assert [each.text for each in heard(kin)] == ["今天好累"] and len(kin.messages("reply")) == 1


@pytest.mark.parametrize("first", ["edit", "react"])
@pytest.mark.parametrize("command", ["/retry", "/undo"])
def test_retry_and_undo_find_the_reply_after_an_edit_or_a_reaction(phones, model, first, command):
    kin, fake = phones("telegram", settings=model.settings)
    model.script("reply", {"bubbles": ["旧的"]}, {"bubbles": ["新的"]})
    [said] = hear(kin, fake, "周五")
    kin.skip(seconds=10)
    if first == "edit":
        fake.edit(said, "周六")
    else:
        fake.react(int(kin.messages("reply")[0]["bubbles"][0]["platform_id"]), [], ["👎"])
    hear(kin, fake, command)
    kin.skip(seconds=10)
    left = [each for each in conversation(kin) if "👎" not in each]
    asked = "周六" if first == "edit" else "周五"
    assert left == ([asked, "新的"] if command == "/retry" else [])
