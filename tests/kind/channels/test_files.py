"""How a work finds a channel, and the mishaps of an upload. The contract has the rest."""

from pathlib import Path

import pytest

from kind import http
from tests.kind.channels.works import DATA, NAME, register, send
from tests.support.fakes.phones import put
from tests.support.fakes.server import DROP, Response


def test_an_uploads_answer_is_bounded_as_any_other(phones, tmp_path):
    kin, fake = phones("telegram")
    huge = {"ok": True, "result": {"message_id": 7}, "padding": "x" * http.MAX_RESPONSE_BYTES}
    fake.posts.append(Response(body=huge))
    assert send(kin, register(kin, tmp_path))["delivery"] == "unconfirmed"


def test_a_channel_that_takes_no_files_gives_way_to_one_that_does(phones, tmp_path):
    kin, _, telegram = phones("local", "telegram")
    send(kin, register(kin, tmp_path))
    assert (kin.call("chat.inbox")["bubbles"], telegram.texts) == ([], [(NAME, DATA)])


def test_a_file_that_falls_back_to_such_a_channel_is_only_mentioned(phones, tmp_path):
    kin, telegram, _ = phones("telegram", "host")
    telegram.posts.append(telegram.blocked)
    work = register(kin, tmp_path)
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
def test_an_upload_to_wechat_that_fails_is_repeated_and_costs_no_send(phones, tmp_path, mishap):
    kin, fake = phones("wechat")
    fake.gives_full_url = True
    fake.upload_posts.append(mishap)
    assert send(kin, register(kin, tmp_path))["delivery"] == "accepted"
    assert fake.texts == [(NAME, DATA)]
    assert kin.store.pairings.of("wechat").sends == 1


def test_an_upload_that_wechat_refuses_is_a_failed_delivery(phones, tmp_path):
    kin, fake = phones("wechat")
    fake.upload_posts.append(Response(413))
    assert (send(kin, register(kin, tmp_path))["delivery"], fake.texts) == ("failed", [])


def test_a_file_that_has_changed_since_its_check_is_not_sent(phones, tmp_path):
    kin, telegram = phones("telegram")
    work = register(kin, tmp_path)
    put(kin, "给你", work_id=work["id"])
    Path(work["path"]).write_text("something else")
    kin.settle()
    assert telegram.texts == []
    assert kin.call("work.read", work_id=work["id"])["delivery"] == "failed"
