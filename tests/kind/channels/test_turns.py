"""When the sender lets a bubble go, and whom a listener lets in."""

from datetime import timedelta
from hashlib import sha256
from pathlib import Path

import pytest

from kind.clock import Clock
from kind.mind.outbox import MessageKind
from tests.scenarios.steps import THREE, at
from tests.support.fakes.phones import eventually, hear, heard, put
from tests.support.fakes.server import Response


def reply(kin, *bubbles):
    return put(kin, *bubbles, kind=MessageKind.REPLY, channel="telegram")


@pytest.mark.parametrize(("name", "counts"), [("telegram", [1, 1, 2, 3]), ("local", [3, 3, 3, 3])])
def test_bubbles_are_paced_on_a_real_clock(phones, name, counts):
    kin, _ = phones(name)
    kin.world.clock = Clock()
    kin.world.clock.now = kin.clock.now
    put(kin, *THREE)
    seen = []
    for seconds in (0, 1, 3, 4):
        kin.clock.advance(seconds)
        kin.settle()
        seen.append(kin.store.bubbles.count_by_state()["accepted"])
    assert seen == counts


def test_a_reply_waits_for_the_one_before_it(phones):
    kin, fake = phones("telegram")
    fake.posts.append(Response(409))
    reply(kin, "一", "二")
    reply(kin, "三")
    kin.settle()
    assert fake.texts == []
    kin.skip(minutes=1)
    assert fake.texts == ["一", "二", "三"]


def test_a_reply_that_was_held_up_waits_for_the_morning_and_a_reminder_does_not(phones):
    kin, fake = phones("telegram", at=at("02 22:00").isoformat())
    kin.skip(hours=5)
    reply(kin, "迟到的回答")
    put(kin, "赶飞机")
    kin.live(hours=5.5)
    assert fake.texts == ["赶飞机"]
    kin.skip(minutes=30)
    assert fake.texts == ["赶飞机", "迟到的回答"]


def test_an_owner_who_writes_at_night_is_answered_at_once_and_in_order(phones, model):
    kin, fake = phones("telegram", at=at("02 22:00").isoformat(), settings=model.settings)
    kin.skip(hours=5)
    reply(kin, "迟到的回答")
    kin.settle()
    hear(kin, fake, "睡不着")
    kin.skip(seconds=30)
    assert fake.texts == ["迟到的回答", "嗯，我在"]


def test_what_waits_for_a_removed_channel_goes_to_another(phones):
    kin, fake = phones("telegram")
    reply(kin, "你好")
    kin.write_settings("")
    kin.daemon.reloader.reload()
    kin.settle()
    assert ([each["text"] for each in kin.call("chat.inbox")["bubbles"]], fake.texts) == (
        ["你好"],
        [],
    )


@pytest.mark.parametrize(
    ("wrong", "minutes", "paired"), [(4, 9, True), (5, 0, False), (0, 10, False)]
)
def test_a_code_lasts_ten_minutes_and_five_wrong_tries(phones, wrong, minutes, paired):
    kin, fake = phones("telegram", paired=False)
    code = kin.call("channel.pair", name="telegram")["code"]
    hear(kin, fake, "hello", *[f"{(int(code) + 1) % 10**8:08}"] * wrong, sender=fake.STRANGER)
    kin.skip(minutes=minutes)
    hear(kin, fake, code)
    assert kin.call("channel.list")["channels"][0]["paired"] is paired


def test_a_listener_takes_up_its_cursor_and_another_bot_knows_no_owner(phones):
    kin, fake = phones("wechat")
    hear(kin, fake, "一", at=kin.now() + timedelta(minutes=1))
    kin.daemon.listeners.follow_settings(afresh="wechat")
    fake.requests.clear()
    assert eventually(lambda: fake.requests)[0].body["get_updates_buf"] == "2"
    assert [each.at for each in heard(kin)] == [kin.now()]
    assert kin.daemon.listeners.get("wechat").inbound.link("another").owner is None


def test_a_new_bot_is_shown_as_unpaired_before_anyone_writes_to_it(phones):
    kin, _ = phones("telegram")
    with kin.store.write():
        kin.store.pairings.put(kin.store.pairings.of("telegram").replace(account="the old bot"))
    kin.daemon.listeners.follow_settings()
    eventually(lambda: kin.call("channel.list")["channels"][0]["connected"])
    assert not kin.call("channel.list")["channels"][0]["paired"]


def test_importing_an_export_leaves_the_pairing_as_it_is(phones):
    kin, fake = phones("telegram")
    link = kin.store.pairings.of("telegram")
    with kin.store.write():
        kin.store.pairings.put(link.replace(owner=fake.STRANGER))
    export = Path(kin.call("archive.export")["path"])
    with kin.store.write():
        kin.store.pairings.put(link)
    assert kin.call("archive.import", name=export.name)["whole"]
    hear(kin, fake, "是我", sender=fake.STRANGER)
    hear(kin, fake, "搬好家了")
    assert [each.text for each in heard(kin)] == ["搬好家了"]


@pytest.mark.parametrize(("text", "answered"), [("我不想活了", True), ("别再给我发消息了", False)])
def test_of_what_was_missed_in_the_night_only_danger_is_answered_before_morning(
    phones, text, answered
):
    kin, fake = phones("telegram", at=at("02 22:00").isoformat())
    kin.skip(hours=5)
    hear(kin, fake, text, at=kin.now() - timedelta(minutes=90))
    kin.settle()
    assert bool(fake.texts) is answered


def test_a_read_receipt_counts_only_on_its_own_channel(phones):
    kin, *_ = phones("telegram", "wechat")
    bubbles = [f"{put(kin, '早', channel=name)}-1" for name in ("telegram", "wechat")]
    kin.settle()
    assert [kin.store.bubbles.get(each).platform_id for each in bubbles] == ["1", "1"]
    with kin.store.write():
        kin.store.bubbles.mark_read("wechat", "1", kin.now())
    assert [kin.store.bubbles.get(each).read_at for each in bubbles] == [None, kin.now()]


def test_forgetting_a_picture_leaves_no_trace_of_it(phones):
    kin, fake = phones("telegram")
    hear(kin, fake, "", file=b"a passport")
    kin.settle()
    kin.call("source.forget", source_id=heard(kin)[0].id)
    kin.settle()
    kept = b"".join(each.read_bytes() for each in kin.home.path.rglob("*") if each.is_file())
    assert b"a passport" not in kept
    assert sha256(b"a passport").hexdigest().encode() not in kept


def test_a_clock_that_is_set_back_does_not_silence_a_channel(phones):
    kin, fake = phones("telegram")
    reply(kin, "一")
    kin.settle()
    kin.clock.advance(-2 * 3600)
    reply(kin, "二")
    kin.settle()
    assert fake.texts == ["一", "二"]
