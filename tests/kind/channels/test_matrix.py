"""What Matrix does beyond the contract. tests/scenarios/test_matrix.py has the real server."""

from contextlib import closing

import pytest

from config import files
from kind.channels import matrix_api, open_bot
from kind.channels.bot import ChannelError
from kind.channels.matrix_events import VOICE, Reader
from kind.client import KinError
from kind.mind.outbox import Bubble
from kind.speech import VoiceNote
from kind.work_files import File
from tests.support.fakes.matrix import TOKEN, FakeMatrix
from tests.support.fakes.phones import hear, heard, put, sent

CITES = {"m.in_reply_to": {"event_id": "$0"}}
AUDIO = {"msgtype": "m.audio", "body": "a.ogg", "url": "mxc://x/a"}


def read(content, kind="m.room.message"):
    event = {"type": kind, "event_id": "$1", "sender": "@a:x", "origin_server_ts": 0}
    return Reader("!r", "en", lambda *_: b"").message(event | {"content": content})


@pytest.mark.parametrize(
    ("content", "text", "reply_to"),
    [
        ({"body": "> <@kin:x> one\n> two\n\nyes", "m.relates_to": CITES}, "yes", "$0"),
        ({"body": "> she said\n\nyes", "m.relates_to": CITES}, "> she said\n\nyes", "$0"),
        ({"body": "yes", "m.relates_to": CITES | {"is_falling_back": True}}, "yes", ""),
        (
            {"msgtype": "m.location", "body": "Home", "geo_uri": "geo:1.3,103.8;u=9"},
            "[location: Home; 1.3,103.8]",
            "",
        ),
    ],
)
def test_a_message_becomes_plain_text(content, text, reply_to):
    message = read(content)
    assert (message.text, message.reply_to) == (text, reply_to)


def test_a_sticker_is_a_label_and_a_deleted_message_is_nothing():
    assert read({"body": "a wave"}, "m.sticker").text == "[sticker: a wave]"
    assert read({}) is None


@pytest.mark.parametrize(("content", "medium"), [(AUDIO, "file"), (AUDIO | {VOICE: {}}, "voice")])
def test_only_recorded_audio_is_the_owners_voice(content, medium):
    message = read(content)
    assert (message.text, [each.medium for each in message.attachments]) == ("", [medium])


def test_a_voice_note_and_a_picture_go_as_what_they_are(phones):
    kin, fake = phones("matrix")
    world, paired = kin.world, kin.store.pairings.of("matrix")
    bot = open_bot("matrix", world.settings.channels, world.home, world.environ)
    one, two = (Bubble(id=key, message_id="m", position=0, text="hi") for key in "ab")
    bot.send_voice(one, VoiceNote(b"ogg", 1.5), paired)
    bot.send_file(two, File("cat.png", b"png"), paired)
    voice, picture = (each.body for each in fake.requests if "/send/" in each.path)
    assert (voice["msgtype"], voice[VOICE], voice["info"]["duration"]) == ("m.audio", {}, 1500)
    assert (picture["msgtype"], picture["info"]["mimetype"]) == ("m.image", "image/png")
    assert fake.texts == [("voice.ogg", b"ogg"), ("cat.png", b"png")]


def test_a_typed_address_is_not_sent_the_environments_token(phones):
    kin, fake = phones("matrix")
    with closing(FakeMatrix()) as other:
        typed = {"MATRIX_HOMESERVER": other.url, "user": "kin", "password": "p"}
        kin.call("phone.add", name="matrix", credentials=typed)
        assert other.requests == []
    assert files.load_settings(kin.home.settings).channels.matrix.base_url == fake.url


def test_a_saved_token_goes_to_no_other_address(rig):
    kin = rig()
    with closing(FakeMatrix()) as fake, closing(FakeMatrix()) as other:
        typed = {"MATRIX_HOMESERVER": f"{fake.url}/", "user": "kin", "password": "p"}
        kin.call("phone.add", name="matrix", credentials=typed)
        kin.daemon.listeners.stop()
        assert (kin.home.credentials / "MATRIX_ACCESS_TOKEN").read_text().strip() == TOKEN
        with pytest.raises(KinError, match="user name: nothing was given"):
            kin.call("phone.add", name="matrix", credentials={"MATRIX_HOMESERVER": other.url})
        kin.write_settings(other.settings)
        channels = files.load_settings(kin.home.settings).channels
        with pytest.raises(ChannelError, match="not the address that the token came with"):
            open_bot("matrix", channels, kin.home, {})
        assert other.requests == []


@pytest.mark.parametrize("gap", [{}, {"prev_batch": "0"}], ids=["not named", "refused"])
def test_a_gap_that_cannot_be_filled_holds_up_no_message(phones, caplog, gap):
    kin, fake = phones("matrix")
    hear(kin, fake, "一")
    fake.timeline = {"limited": True} | gap
    hear(kin, fake, "二")
    assert [each.text for each in heard(kin)] == ["一", "二"]
    assert ("older messages were not fetched" in caplog.text) == bool(gap)


def test_a_message_waits_while_the_room_is_not_private(phones):
    kin, fake = phones("matrix")
    fake.members["!owner"].append("@stranger:fake")
    message_id = put(kin, "你好")
    kin.settle()
    assert (fake.texts, sent(kin, message_id)["bubbles"][0]["state"]) == ([], "unsent")
    fake.members["!owner"].pop()
    kin.skip(hours=1)
    assert fake.texts == ["你好"]


@pytest.mark.parametrize(
    ("named", "found"),
    [("https://matrix.example/", "https://matrix.example"), ("http://matrix.example", None)],
)
def test_a_server_may_name_its_api_but_not_an_unprotected_one(named, found):
    with closing(FakeMatrix()) as fake:
        fake.well_known = {"m.homeserver": {"base_url": named}}
        assert matrix_api.find_homeserver(fake.url, 15) == (found or fake.url)


def test_an_address_that_is_none_is_named():
    with pytest.raises(ChannelError, match="write the homeserver as"):
        matrix_api.find_homeserver("ftp://127.0.0.1", 15)
