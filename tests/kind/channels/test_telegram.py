import pytest

from kind.channels.bot import ChannelError
from kind.mind.chat_commands import COMMANDS
from tests.support.fakes.phones import fetched, hear, heard, put, received, sent

HERE = {"latitude": 1.3, "longitude": 103.8}
ANN = {"type": "user", "sender_user": {"first_name": "Ann", "last_name": "Lee"}}


@pytest.fixture
def read(phones):
    kin, fake = phones("telegram")

    def read(language="zh", **fields):
        fake.say(fields=fields)
        return next(iter(received(kin, fake, language)), None)

    read.fake = fake
    return read


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def test_a_rich_message_keeps_every_word_and_its_pictures(read):
    link = {"type": "url", "text": {"type": "bold", "text": "菜谱"}, "url": "https://a.example"}
    inner = {"type": "list", "items": [{"label": "1.", "blocks": [paragraph("高筋")]}]}
    done = {"has_checkbox": True, "is_checked": True}
    blocks = [
        {"type": "heading", "size": 1, "text": "周末"},
        paragraph("看", link, {"type": "custom_emoji", "alternative_text": "🍞"}),
        paragraph({"type": "strikethrough", "text": "周六"}, "周日"),
        {"type": "list", "items": [{"label": "•", "blocks": [paragraph("面粉"), inner], **done}]},
        {"type": "table", "caption": "用量", "cells": [[{"text": "水"}, {}, {"text": "300"}]]},
        {"type": "blockquote", "blocks": [paragraph("别再给我发消息了")], "credit": "老板"},
        {"type": "divider"},
        {"type": "pre", "language": "sh", "text": "bake"},
        {"type": "mathematical_expression", "expression": "x^2"},
        {"type": "map", "location": HERE, "caption": {"text": "店", "credit": "地图"}},
        {
            "type": "details",
            "summary": "成品",
            "blocks": [{"type": "photo", "photo": [{"file_id": "p"}], "caption": {"text": "上次"}}],
        },
        {"type": "not_invented_yet", "text": "也要"},
    ]
    read.fake.files["p"] = b"bread"
    message = read(rich_message={"blocks": blocks})
    assert message.text == (
        "周末\n看菜谱 (https://a.example)🍞\n~~周六~~周日\n"
        "• [x] 面粉\n  1. 高筋\n用量\n水 |  | 300\n"
        "> 别再给我发消息了\n> 老板\n```sh\nbake\n```\nx^2\n"
        "[位置：1.3, 103.8]\n店\n地图\n成品\n上次\n也要"
    )
    assert fetched(message) == [("picture", "", "image/jpeg", b"bread")]


@pytest.mark.parametrize(
    ("words", "marks"), [("text", "entities"), ("caption", "caption_entities")]
)
def test_links_deletions_and_quotations_are_written_out_where_they_stood(read, words, marks):
    entities = [
        {"type": "text_link", "offset": 3, "length": 2, "url": "https://a.example"},
        {"type": "bold", "offset": 3, "length": 2},
        {"type": "strikethrough", "offset": 7, "length": 1},
        {"type": "blockquote", "offset": 7, "length": 3},
    ]
    message = read(**{words: "😀看这里吧\n一\n二\n三", marks: entities})
    assert message.text == "😀看这里 (https://a.example)吧\n> ~~一~~\n> 二\n三"


def test_what_is_shared_is_told_in_the_homes_language(read):
    venue = {"title": "Tiong\nBahru", "address": "Eng Hoon St", "location": HERE}
    tasks = [{"text": "eggs", "completion_date": 9}, {"text": "milk"}]
    poll = {"question": "Where?", "options": [{"text": "in"}, {"text": "out"}]}
    told = {
        "[sticker: 😭]": {"sticker": {"emoji": "😭", "thumbnail": {"file_id": "t"}}},
        "[location: 1.3, 103.8]": {"location": HERE},
        "[location: Tiong Bahru; Eng Hoon St; 1.3, 103.8]": {"venue": venue, "location": HERE},
        "[contact: Ann; +65 1]": {"contact": {"first_name": "Ann", "phone_number": "+65 1"}},
        "[rolled: 🎲 6]": {"dice": {"emoji": "🎲", "value": 6}},
        "[poll: Where?; in / out]": {"poll": poll},
        "[checklist: Shop]\n[x] eggs\n[ ] milk": {"checklist": {"title": "Shop", "tasks": tasks}},
        "> [forwarded from: Ann Lee]\n> /undo": {"text": "/undo", "forward_origin": ANN},
    }
    messages = [read("en", **fields) for fields in told.values()]
    assert [(each.text, each.attachments) for each in messages] == [(text, ()) for text in told]
    assert read("zh", sticker={"emoji": "😭"}).text == "[贴纸：😭]"


def test_service_messages_do_not_arrive_and_an_unknown_kind_does(read):
    for key in (
        "pinned_message",
        "chat_background_set",
        "message_auto_delete_timer_changed",
        "write_access_allowed",
        "forum_topic_created",
        "forum_topic_edited",
        "checklist_tasks_done",
        "successful_payment",
        "gift",
    ):
        assert read(**{key: {"text": "not theirs"}}) is None
    assert read(hologram={}).text == ""


def test_a_part_of_an_unexpected_shape_does_not_cost_the_words(read):
    assert read(text="在吗", entities=[{"type": "text_link"}]).text == "在吗"
    assert read(text="好", reply_to_message={"message_id": 7, "poll": {}}).text == "好"


def test_a_quote_names_its_message_as_kin_knows_it(read):
    first = read(text="周五面试")
    own = {"message_id": int(first.id.split(":")[-1]), "from": {"id": 1001}, "text": "周五面试"}
    kins = {"message_id": 77, "from": {"id": 424242}, "text": "先睡觉，再复习"}
    opening = {"message_id": 5, "forum_topic_created": {}}
    quoting = [
        read(text="这个", reply_to_message=own),
        read(text="好", reply_to_message=kins, quote={"text": "先睡觉"}),
        read(text="看", external_reply={}, quote={"text": "别处的话"}),
        read(text="嗨", reply_to_message=opening),
    ]
    assert [(each.text, each.reply_to, each.quote) for each in quoting] == [
        ("这个", first.id, "周五面试"),
        ("好", "77", "先睡觉"),
        ("看", "", "别处的话"),
        ("嗨", "", ""),
    ]


def test_each_edit_is_a_message_of_its_own_and_a_moving_location_is_none(phones):
    kin, fake = phones("telegram")
    said = fake.say("三点")
    kin.clock.advance(60)
    for text in ("四点", "五点", "五点"):
        fake.edit(said, text)
    fake.edit(said, "", location=HERE | {"live_period": 900})
    first, four, five, copy = received(kin, fake)
    assert (four.text, four.at, four.edits, five.edits) == ("四点", kin.now(), first.id, first.id)
    assert len({first.id, four.id, five.id}) == 3 and copy.id == five.id


def test_a_reaction_is_remembered_once_and_not_answered(phones, model):
    kin, fake = phones("telegram", settings=model.settings)
    message_id = put(kin, "早")
    kin.settle()
    bubble = int(sent(kin, message_id)["bubbles"][0]["platform_id"])
    fake.react(bubble, [], ["👎"], sender=fake.STRANGER)
    fake.react(bubble, [], ["❤"])
    fake.react(bubble, [], ["❤"])
    fake.react(bubble, ["❤"], [])
    hear(kin, fake)
    kin.skip(minutes=1)
    assert ([each.text for each in heard(kin)], fake.texts) == (["[回应了一条消息：❤]"], ["早"])
    assert sent(kin, message_id)["bubbles"][0]["read_at"]


@pytest.mark.parametrize(
    ("sides", "chosen"),
    [
        ([(320, 240), (800, 600), (1280, 960), (2560, 1920)], 2),
        ([(90, 60), (640, 480)], 1),
        ([(320, 1280), (640, 2560)], 1),  # a long screenshot needs its width
    ],
)
def test_a_photo_is_fetched_in_the_smallest_size_that_can_be_read(read, sides, chosen):
    sizes = [{"file_id": f"s{n}", "width": w, "height": h} for n, (w, h) in enumerate(sides)]
    read.fake.files[f"s{chosen}"] = b"it"
    assert fetched(read(photo=sizes)) == [("picture", "", "image/jpeg", b"it")]


def test_files_keep_their_names_and_types_and_a_forwarded_voice_is_not_the_owners(read):
    read.fake.files["f"], file = b"x", {"file_id": "f"}
    pdf = file | {"file_name": "a.pdf", "mime_type": "application/pdf"}
    messages = [
        read(voice=file),
        read(voice=file, forward_origin=ANN),
        read(document=pdf),
        read(animation=file, document=file),
        read(sticker={"thumbnail": file}),
    ]
    assert [fetched(each) for each in messages] == [
        [("voice", "", "audio/ogg", b"x")],
        [("file", "", "audio/ogg", b"x")],
        [("file", "a.pdf", "application/pdf", b"x")],
        [("video", "", "video/mp4", b"x")],
        [("picture", "", "image/webp", b"x")],
    ]


def test_a_local_servers_file_is_read_from_disk(read, tmp_path, monkeypatch):
    (path := tmp_path / "note.oga").write_bytes(b"spoken")
    message = read(voice={"file_id": str(path)})
    assert fetched(message)[0][-1] == b"spoken"
    with pytest.raises(ChannelError, match="cannot be read"):
        fetched(read(voice={"file_id": str(tmp_path / "gone")}))
    monkeypatch.setattr("kind.http.is_loopback", lambda host: False)
    monkeypatch.setenv("NO_PROXY", "*")
    with pytest.raises(ChannelError, match="outside the bot's folder"):
        fetched(message)


def test_commands_arrive_without_the_bots_name(read):
    typed = ("/start", "/help@kin_bot", "/forget@kin_bot a@b.c", "see /help@kin_bot")
    arrived = ["/start", "/help", "/forget a@b.c", "see /help@kin_bot"]
    assert [read(text=text).text for text in typed] == arrived


def test_the_menu_is_set_in_both_languages(phones):
    kin, fake = phones("telegram")
    kin.daemon.listeners.follow_settings()
    fake.wait_until(lambda: len(fake.menus) == 3)
    assert fake.menus[""] == fake.menus["zh"] != fake.menus["en"]
    assert fake.menus["en"] == {name: line.en for name, line in COMMANDS.items()}
