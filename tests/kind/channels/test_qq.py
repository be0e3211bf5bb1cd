import logging
import threading
from contextlib import closing
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image
from websockets.sync.server import serve

from config import channels
from kind.channels import qq, qq_content, setup
from kind.channels.bot import ChannelError
from kind.channels.qq_content import Segment
from kind.errors import Invalid
from tests.kind.channels.works import register, send
from tests.scenarios.steps import states
from tests.support.fakes.phones import eventually, fetched, hear, heard, put, sent
from tests.support.fakes.qq import TOKEN, FakeQQ, refusal, segment
from tests.support.fakes.webhook import Arrives


@pytest.fixture
def server():
    with closing(FakeQQ()) as fake:
        yield fake


def listen(server, **settings):
    bot = qq.QQ(channels.QQ(base_url=server.url, **settings), server.url, TOKEN)
    return closing(bot.listen("", lambda: False, lambda: "zh"))


@pytest.fixture
def read(server):
    with listen(server) as batches:
        next(batches)

        def read(message):
            server.say(fields={"message": message})
            return next(batches).messages[0]

        yield read


def fault(kin):
    return kin.call("channel.list")["channels"][0]["fault"]


def test_cq_codes_are_read_and_escapes_are_undone_once():
    typed = "&#91;CQ:face,id=1&#93; &amp;#91; &#44; &lt;"
    assert qq_content.segments(f"{typed}[CQ:share,title=a&#44;b=c,url=u?a&amp;b][CQ:shake]") == [
        Segment("text", {"text": "[CQ:face,id=1] &#91; &#44; &lt;"}),
        Segment("share", {"title": "a,b=c", "url": "u?a&b"}),
        Segment("text", {"text": ""}),
        Segment("shake", {}),
        Segment("text", {"text": ""}),
    ]


def test_faces_and_files_come_in_either_format(read, server):
    server.files |= {"p": b"photo", "v": b"voice", "f": b"paper"}
    as_array = [
        segment("text", text="看[这个]"),
        segment("face", id="14"),
        segment("image", file="p"),
        segment("record", file="v"),
        segment("file", file="a.pdf", file_id="f"),
    ]
    as_string = (
        "看&#91;这个&#93;[CQ:face,id=14][CQ:image,file=p][CQ:record,file=v]"
        "[CQ:file,file=a.pdf,file_id=f]"
    )
    for message in map(read, (as_array, as_string)):
        assert message.text == "看[这个][表情]"
        assert fetched(message) == [
            ("picture", "", "", b"photo"),
            ("voice", "", "audio/mpeg", b"voice"),
            ("file", "a.pdf", "", b"paper"),
        ]
    assert dict(server.calls)["get_record"]["out_format"] == "mp3"
    assert read([segment("face", id="5", raw={"faceText": "/流泪"})]).text == "[表情：流泪]"


def test_a_path_or_a_foreign_address_from_the_server_is_never_opened(read, server, tmp_path):
    (path := tmp_path / "private").write_bytes(b"mine")
    own = f"{server.files_url}/a"
    for named in (str(path), path.as_uri(), own, f"{server.files_url}#.qq.com"):
        with pytest.raises(ChannelError, match="did not hand over"):
            fetched(read([segment("image", file=named, url=named, path=named)]))
    assert server.requests == []


def test_tencents_link_gets_no_token_and_an_expired_one_gives_way(read, server, monkeypatch):
    monkeypatch.setattr(qq, "_TENCENT", (server.files_url.removeprefix("http://"),))
    server.files |= {"link": b"by link", "p": b"by the server"}
    photos = [segment("image", file="p", url=f"{server.files_url}/{key}") for key in ("link", "x")]
    assert [each[-1] for each in fetched(read(photos))] == [b"by link", b"by the server"]
    assert len(server.requests) == 2 and TOKEN not in str(server.requests)


def test_quotes_find_their_messages_and_an_id_that_comes_again_loses_none(phones):
    kin, fake = phones("qq")
    message_id = put(kin, "先睡觉")
    kin.settle()
    (own,) = hear(kin, fake, "周五面试")
    for quoted in (own.id, sent(kin, message_id)["bubbles"][0]["platform_id"], 999, "odd"):
        hear(kin, fake, "", fields={"message": f"[CQ:reply,id={quoted}]好"})
    kin.tick(hours=1)
    hear(kin, fake, "另一句", fields={"message_id": own.id})
    first, *quoting, last = heard(kin)
    quotes = [each.quote and each.quote.text for each in quoting]
    assert (quotes, quoting[0].quote.source_id) == (["周五面试", "先睡觉", None, None], first.id)
    assert last.text == "另一句"


def test_text_goes_as_text_and_a_picture_as_a_photo(phones, tmp_path):
    kin, fake = phones("qq")
    put(kin, text := "[CQ:image,file=a.png] &amp;")
    kin.settle()
    assert dict(fake.calls)["send_private_msg"]["message"] == [segment("text", text=text)]
    picture = BytesIO()
    Image.effect_noise((32, 32), 64).save(picture, "PNG")
    send(kin, register(kin, tmp_path, "猫.PNG", picture.getvalue()))
    assert (fake.texts[1:], fake.photos) == ([("猫.PNG", picture.getvalue())], ["猫.PNG"])


def test_a_reported_failure_may_have_arrived_and_is_not_repeated(phones):
    kin, fake, _ = phones("qq", "local")
    fake.posts.append(Arrives(refusal(1200)))
    message_id = put(kin, "你好")
    kin.live(hours=1)
    assert (fake.texts, states(sent(kin, message_id))) == (["你好"], ["unconfirmed"])
    assert kin.call("chat.inbox")["bubbles"] == []


def test_what_was_missed_is_caught_up_on_once_and_in_order(phones):
    kin, fake = phones("qq", paired=False)
    fake.miss("配对之前", at=kin.now() - timedelta(minutes=1))
    hear(kin, fake, kin.call("channel.pair", name="qq")["code"], "在吗", "/help")
    kin.settle()
    answers, missed = list(fake.texts), [f"第 {n} 句" for n in range(25)]
    fake.miss(*missed)
    fake.miss("", fields={"message": []})
    fake.miss("", fields={"unconvertible": True})  # so the first page comes short
    fake.miss("陌生人的话", sender=fake.STRANGER)
    kin.daemon.listeners.follow_settings(afresh="qq")
    eventually(lambda: len(heard(kin)) > len(missed))
    hear(kin, fake, "回来了")
    assert [each.text for each in heard(kin)] == ["在吗", *missed, "回来了"]
    kin.settle()
    assert [fake.texts.count(each) for each in answers if "/help" in each or "/undo" in each] == [1]


@pytest.mark.parametrize("shift", [0, 1000], ids=["the same ids", "another server's ids"])
def test_catching_up_repeats_nothing_and_brings_back_nothing_forgotten(phones, shift):
    kin, fake = phones("qq")
    hear(kin, fake, "体检结果不好", "在吗")
    kin.call("source.forget", source_id=heard(kin)[0].id)
    for text in ("第一次掉线", "第二次掉线"):
        for event in fake.history:
            event["message_id"] += shift
        kin.tick(seconds=1)
        fake.miss(text)
        kin.daemon.listeners.follow_settings(afresh="qq")
        eventually(lambda text=text: heard(kin)[-1].text == text)
    assert [each.text for each in heard(kin)] == ["在吗", "第一次掉线", "第二次掉线"]


def test_the_last_pairings_code_is_no_wrong_guess(phones):
    kin, fake = phones("qq", paired=False)
    (code,) = hear(kin, fake, kin.call("channel.pair", name="qq")["code"])
    kin.call("channel.pair", name="qq")
    fake.push(code)
    kin.tick(seconds=1)
    hear(kin, fake, "在吗", "00000000")
    assert kin.daemon.listeners.get("qq").inbound.invitation.wrong_tries == 1


def test_a_server_without_history_still_works_and_the_log_says_so(phones, caplog):
    caplog.set_level(logging.DEBUG)
    kin, fake = phones("qq")
    fake.has_history = False
    hear(kin, fake, "在吗")
    assert [each.text for each in heard(kin)] == ["在吗"]
    ours = str([each.getMessage() for each in caplog.records if each.name != "websockets.server"])
    assert "may have been missed" in ours and TOKEN not in ours


def test_a_logged_out_account_is_named_and_its_messages_wait(phones, monkeypatch):
    monkeypatch.setattr(qq, "_CHECK_S", 0)
    kin, fake = phones("qq")
    kin.daemon.listeners.follow_settings()
    eventually(lambda: kin.call("channel.list")["channels"][0]["connected"])
    fake.online = False
    assert "logged out" in eventually(lambda: fault(kin))
    message_id = put(kin, "吃药")
    kin.settle()
    assert "掉线" in sent(kin, message_id)["bubbles"][0]["note_text"]
    fake.online = True
    kin.skip(hours=1)
    assert fake.texts == ["吃药"]


def test_a_connection_that_closes_or_falls_silent_is_named(server):
    with listen(server) as batches, pytest.raises(ChannelError, match="was lost"):
        next(batches)
        server.lines[0].close()
        next(batches)
    server.answers = False
    with (
        listen(server, deadline_seconds=1) as batches,
        pytest.raises(ChannelError, match="no answer"),
    ):
        next(batches)


def test_an_address_is_taken_only_with_a_token_and_is_the_only_place_that_gets_it(server):
    def add(address, token=TOKEN, environ=()):
        typed = {"QQ_SERVER_URL": address, "QQ_ACCESS_TOKEN": token}
        return setup.verified("qq", channels.QQ(base_url=server.url), typed, dict(environ))

    for odd in (server.files_url, f"{server.url}/?access_token={TOKEN}"):
        with pytest.raises(ChannelError, match="write an address such as ws://"):
            add(odd)
    with pytest.raises(Invalid, match="Token: nothing was given"):
        add(server.url, token="")
    with pytest.raises(ChannelError, match="token was refused"):
        add(server.url, token="wrong")
    other = server.files_url.replace("http", "ws")
    assert add(other, environ=server.credentials).base_url == server.url
    with pytest.raises(Invalid, match="has QQ_ACCESS_TOKEN but not QQ_SERVER_URL"):
        add(other, environ={"QQ_ACCESS_TOKEN": TOKEN})
    assert server.requests == []


def test_a_redirect_is_not_followed(server):
    def redirect(line, _):
        answer = line.respond(307, "")
        answer.headers["Location"] = server.url
        return answer

    with serve(None, "127.0.0.1", 0, process_request=redirect) as first:
        threading.Thread(target=first.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{first.socket.getsockname()[1]}"
        with pytest.raises(ChannelError, match=r"cannot be reached.*HTTP 307"):
            qq.QQ(channels.QQ(base_url=url), url, TOKEN).verify()
    assert server.lines == []
