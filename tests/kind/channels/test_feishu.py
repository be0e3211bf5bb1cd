from datetime import datetime, timedelta

import pytest

from tests.scenarios.steps import draft_only, states, urge
from tests.support.fakes.feishu import refusal
from tests.support.fakes.phones import hear, heard, put, sent
from tests.support.fakes.server import DROP, Response
from tests.support.fakes.webhook import Arrives


def token_requests(fake):
    return sum("tenant_access_token" in request.path for request in fake.requests)


def test_a_token_is_reused_until_it_is_refused_or_about_to_expire(phones):
    kin, fake = phones("feishu")
    put(kin, "一", "二")
    kin.settle()
    assert token_requests(fake) == 1
    fake.token, fake.expire_s = "t-2", 60
    put(kin, "三", "四")
    kin.settle()
    assert (fake.texts, token_requests(fake)) == (["一", "二", "三", "四"], 3)


def test_a_doubtful_bubble_that_never_arrived_goes_again_within_the_hour(phones):
    kin, fake = phones("feishu")
    fake.posts.append(DROP)
    put(kin, "你好")
    kin.live(timedelta(minutes=5), minutes=10)
    assert fake.texts == ["你好"]


def test_the_hour_runs_from_the_first_try_however_many_follow(phones):
    kin, fake, _ = phones("feishu", "local")
    fake.posts += [Arrives(DROP), *[refusal(230020)] * 50]
    message_id = put(kin, "你好")
    kin.live(timedelta(minutes=10), minutes=60)
    fake.posts.clear()
    kin.live(hours=2)
    assert (fake.texts, states(sent(kin, message_id))) == (["你好"], ["unconfirmed"])
    assert kin.call("chat.inbox")["bubbles"] == []


def test_a_repeat_obeys_a_pause(phones):
    kin, fake = phones("feishu")
    fake.posts.append(DROP)
    urge(kin)
    draft_only(kin)
    kin.step("sender")
    kin.call("contact.pause")
    kin.skip(minutes=5)
    assert (fake.texts, states(kin.messages()[0])) == ([], ["unconfirmed", "cancelled"])


def test_reading_is_recorded_apart_from_acceptance_and_a_lost_connection_is_restored(phones):
    kin, fake = phones("feishu")
    message_id = put(kin, "一", "二")
    kin.settle()
    kin.skip(minutes=5)
    fake.read(sent(kin, message_id)["bubbles"][0]["platform_id"], "om_unknown")
    hear(kin, fake)
    read, unread = sent(kin, message_id)["bubbles"]
    assert (datetime.fromisoformat(read["read_at"]), unread["read_at"]) == (kin.now(), None)
    assert read["state"] == unread["state"] == "accepted"

    fake.lines[0].close()
    hear(kin, fake, "还在吗")
    assert ([each.text for each in heard(kin)], len(fake.lines)) == (["还在吗"], 2)


@pytest.mark.parametrize(
    ("answer", "detail"),
    [(Response(403, b"<html>"), "(HTTP 403)"), (refusal(230025), "(HTTP 400, code 230025)")],
)
def test_a_fault_names_a_code_only_if_feishu_gave_one(phones, answer, detail):
    kin, fake = phones("feishu")
    fake.posts.append(answer)
    message_id = put(kin, "你好")
    kin.settle()
    assert sent(kin, message_id)["bubbles"][0]["note"].endswith(detail)
