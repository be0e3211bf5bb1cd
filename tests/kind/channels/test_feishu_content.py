import json

import pytest

from tests.support.fakes.phones import fetched, received


@pytest.fixture
def read(phones, monkeypatch):
    """Hands the fake's events to the bot without the SDK, which takes seconds to start."""
    kin, fake = phones("feishu")
    events = "kind.channels.feishu_socket.events"
    monkeypatch.setattr(events, lambda *_: (event for _, (_, event) in fake.waiting))

    def read(kind, content, language="zh", **more):
        content = content if isinstance(content, str) else json.dumps(content)
        fake.say(fields={"message_type": kind, "content": content} | more)
        return next(iter(received(kin, fake, language)), None)

    read.fake = fake
    return read


def test_mentions_get_their_names_and_a_quote_its_message(read):
    mentions = [{"key": "@_user_1", "name": "小王"}, {"key": "@_user_10", "name": r"A\1"}]
    message = read("text", {"text": "@_user_1 和 @_user_10"}, mentions=mentions, parent_id="om_7")
    assert (message.text, message.reply_to) == (r"@小王 和 @A\1", "om_7")


def test_a_post_keeps_every_part(read):
    read.fake.files |= {"i": b"picture", "v": b"video", "f": b"file"}
    content = [
        [
            {"tag": "at", "user_id": "@_user_1", "user_name": ""},
            {"tag": "emotion", "emoji_type": "SOB"},
        ],
        [{"tag": "a", "text": "这里", "href": "https://a.example"}],
        [
            {"tag": "text", "text": "周六", "style": ["lineThrough"]},
            {"tag": "text", "text": "周日"},
        ],
        [{"tag": "img", "image_key": "i"}, {"tag": "media", "file_key": "v", "image_key": "cover"}],
        [{"tag": "code_block", "language": "GO", "text": "go run\n"}],
    ]
    post = {"title": "周报", "content": content, "files": [{"file_key": "f", "file_name": "a.pdf"}]}
    message = read("post", post, mentions=[{"key": "@_user_1", "name": "小王"}])
    assert (
        message.text
        == "周报\n@小王[SOB]\n这里 (https://a.example)\n~~周六~~周日\n```go\ngo run\n```"
    )
    assert fetched(message) == [
        ("picture", "", "", b"picture"),
        ("video", "", "video/mp4", b"video"),
        ("file", "a.pdf", "", b"file"),
    ]


def test_a_part_of_an_unexpected_shape_does_not_cost_the_words(read):
    post = {"content": [[{"tag": "emotion"}, {"tag": "text", "text": "在吗"}]]}
    assert read("post", post).text == "在吗"


def test_a_voice_notes_transcript_is_not_passed_as_typed(read):
    message = read("audio", {"file_key": "a", "speech_to_text": "明天见"})
    [note] = message.attachments
    assert (message.text, note.transcript, note.media_type) == ("", "明天见", "audio/ogg")


def test_what_is_shared_is_told_in_the_homes_language_and_a_system_message_is_not(read):
    place = {"name": "Home", "latitude": "1.3", "longitude": "103.8"}
    event = {"summary": "Dentist", "start_time": "1772413200000", "end_time": "1772416800000"}
    todo = {
        "summary": {"title": "", "content": [[{"tag": "text", "text": "Pay"}]]},
        "due_time": "0",
    }
    card = {"title": "Leave", "elements": [[{"tag": "text", "text": "Approved"}]]}
    told = {
        "[sticker]": ("sticker", {"file_key": "cannot be fetched"}),
        "[location: Home; 1.3, 103.8]": ("location", place),
        "[contact]": ("share_user", {"user_id": "ou_1"}),
        "[calendar event: Dentist; 2026-03-02 01:00 UTC - 2026-03-02 02:00 UTC]": (
            "calendar",
            event,
        ),
        "[task: Pay]": ("todo", todo),
        "[poll: Where?; in / out]": ("vote", {"topic": "Where?", "options": ["in", "out"]}),
        "[card]\n> Leave\n> Approved": ("interactive", card),
    }
    messages = [read(*each, "en") for each in told.values()]
    assert [(each.text, each.attachments) for each in messages] == [(text, ()) for text in told]
    assert read("system", {"template": "{from_user} pinned a message"}) is None


def test_a_forwarded_bundle_is_a_document_that_is_fetched_only_on_demand(read):
    def item(sender, kind, content):
        body = {"body": {"content": content}, "create_time": "1772413200000"}
        return body | {"upper_message_id": "om_b", "msg_type": kind, "sender": sender}

    read.fake.bundles["om_b"] = [
        {"msg_type": "merge_forward", "body": {"content": "Merged and Forwarded Message"}},
        item({"id": "a", "sender_name": "老板"}, "text", '{"text": "周末加班"}'),
        item({"id": "b"}, "text", "This message was recalled"),
        item({"id": "b"}, "image", '{"image_key": "k"}'),
    ]
    message = read("merge_forward", "Merged and Forwarded Message", message_id="om_b")
    assert (message.text, read.fake.downloads) == ("[转发的聊天记录]", [])
    history = "2026-03-02 01:00 UTC 老板: 周末加班\n2026-03-02 01:00 UTC #2: [图片]"
    assert fetched(message) == [("file", "转发的聊天记录.txt", "text/plain", history.encode())]
