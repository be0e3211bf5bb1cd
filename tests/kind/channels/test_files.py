"""A work travels as a bubble, with the same promises as any other."""

from base64 import b64decode
from datetime import timedelta
from pathlib import Path

import pytest

from kind import http
from tests.support.fakes.phones import put
from tests.support.fakes.server import DROP, Response
from tests.support.fakes.webhook import Arrives

NAME, DATA = "食谱 v1.bin", b"\x00\xff\r\n--flour\r\n"
uploading = pytest.mark.parametrize("name", ["telegram", "feishu", "wechat", "webhook"])


@pytest.fixture
def register(tmp_path):
    (tmp_path / NAME).write_bytes(DATA)
    return lambda kin: kin.call("work.register", id="w", path=str(tmp_path / NAME), title="食谱")


def send(kin, work):
    kin.call("work.send", id="send", work_id=work["id"])
    kin.live(timedelta(minutes=5), minutes=20)
    return kin.call("work.read", work_id=work["id"])


def arrived(name, fake):
    if name != "webhook":
        return fake.texts
    return [(each["file"]["name"], b64decode(each["file"]["base64"])) for each in fake.delivered]


@uploading
def test_a_file_arrives_whole_and_once(phones, register, name):
    kin, fake = phones(name)
    send(kin, register(kin))
    [delivery] = send(kin, register(kin))["deliveries"]
    assert arrived(name, fake) == [(NAME, DATA)]
    assert (delivery["state"], delivery["channel"]) == ("accepted", name)
    assert delivery["platform_id"]


@uploading
def test_a_file_whose_answer_was_lost_does_not_arrive_twice(phones, register, name):
    kin, fake = phones(name)
    fake.posts.append(Arrives(DROP))
    work = send(kin, register(kin))
    assert arrived(name, fake) == [(NAME, DATA)]
    assert work["delivery"] == ("unconfirmed" if name in ("telegram", "wechat") else "accepted")


def test_an_uploads_answer_is_bounded_as_any_other(phones, register):
    kin, fake = phones("telegram")
    huge = {"ok": True, "result": {"message_id": 7}, "padding": "x" * http.MAX_RESPONSE_BYTES}
    fake.posts.append(Response(body=huge))
    assert send(kin, register(kin))["delivery"] == "unconfirmed"


def test_a_channel_that_takes_no_files_gives_way_to_one_that_does(phones, register):
    kin, _, telegram = phones("local", "telegram")
    send(kin, register(kin))
    assert (kin.call("chat.inbox")["bubbles"], telegram.texts) == ([], [(NAME, DATA)])


def test_a_file_that_falls_back_to_such_a_channel_is_only_mentioned(phones, register):
    kin, telegram, _ = phones("telegram", "host")
    telegram.posts.append(telegram.blocked)
    work = register(kin)
    put(kin, "给你", work_id=work["id"])
    kin.settle()
    claim_id = kin.call("contact.claim")["claim"]["claim_id"]
    bubbles = kin.call("contact.recheck", claim_id=claim_id)["bubbles"]
    told = [each["text"] for each in bubbles]
    for bubble in bubbles:
        kin.call("contact.settle", bubble_id=bubble["id"], state="accepted", platform_id="1")
    assert told == ["给你", f"这里发不了文件，我把它放在 {work['path']}"]
    assert kin.call("work.read", work_id=work["id"])["delivery"] == "mentioned"


@pytest.mark.parametrize("mishap", [DROP, Response(500), Response(429), Response(200)])
def test_an_upload_to_wechat_that_fails_is_repeated_and_costs_no_send(phones, register, mishap):
    kin, fake = phones("wechat")
    fake.gives_full_url = True
    fake.upload_posts.append(mishap)
    assert send(kin, register(kin))["delivery"] == "accepted"
    assert fake.texts == [(NAME, DATA)]
    assert kin.store.pairings.of("wechat").sends == 1


def test_an_upload_that_wechat_refuses_is_a_failed_delivery(phones, register):
    kin, fake = phones("wechat")
    fake.upload_posts.append(Response(413))
    assert (send(kin, register(kin))["delivery"], fake.texts) == ("failed", [])


def test_a_file_that_has_changed_since_its_check_is_not_sent(phones, register):
    kin, telegram = phones("telegram")
    work = register(kin)
    put(kin, "给你", work_id=work["id"])
    Path(work["path"]).write_text("something else")
    kin.settle()
    assert telegram.texts == []
    assert kin.call("work.read", work_id=work["id"])["delivery"] == "failed"
