"""The machine's clock runs ahead or is set back. Every test begins on Monday 2 March at noon."""

from datetime import datetime, timedelta

import pytest

from actors.runtime.token_meter import spend_today
from actors.services import wrong_clock
from actors.services.mind import snapshot
from kind.channels.webhook import Webhook
from kind.mind.budget import ModelCall
from kind.mind.growth import limits
from store import rewind
from store.db import schema
from store.db.times import unstamp
from tests.support.fakes.server import Response
from tests.support.harness import START

ZONE = 'timezone = "Asia/Shanghai"\nlanguage = "zh"\n'
YEAR = 365
SECRET = "我的保险柜密码是 7391 紫色长颈鹿"


def at(text):
    return datetime.fromisoformat(f"2026-{text}+08:00")


def due(kin, key="pill"):
    return kin.store.reminders.get(key).due_at


def remind(kin, when, key="pill", **fields):
    kin.call("reminder.set", id=key, text=key, at=when.isoformat(), **fields)


def conversation(kin):
    return [each.text for each in kin.store.sources.conversation(kin.now(), 50)]


@pytest.fixture(params=["noticed", "unnoticed"])
def either_way(request, monkeypatch):
    """For what must hold even if no time is moved, as when a setback is not believed."""
    if request.param == "unnoticed":
        monkeypatch.setattr(wrong_clock, "watch", lambda world: None)


def test_a_repeat_comes_back_from_a_year_ahead(rig):
    kin = rig(ZONE)
    remind(kin, at("03-02T18:00"), repeat="daily")
    kin.skip(days=YEAR)
    kin.skip(days=-YEAR, minutes=5)
    assert due(kin) == at("03-02T18:00")
    kin.live(days=2, step=timedelta(hours=1))
    assert len(kin.messages("reminder")) == 1 + 2


def test_a_reminder_that_a_wrong_date_set_off_still_comes_at_its_time(rig):
    kin = rig(ZONE)
    remind(kin, at("03-04T15:00"))
    remind(kin, at("03-05T15:00"), "twice", rrule="FREQ=DAILY;COUNT=2")
    kin.skip(days=YEAR)
    kin.skip(days=-YEAR)
    early = len(kin.messages("reminder"))
    kin.live(days=6, step=timedelta(hours=3))
    assert (early, len(kin.messages("reminder"))) == (2, 2 + 3)


def test_what_was_asked_for_meanwhile_keeps_its_hour_and_weekday(rig):
    kin = rig(ZONE)
    kin.skip(days=YEAR)  # a Tuesday
    remind(kin, kin.now() + timedelta(days=1, hours=3))
    remind(kin, kin.now() + timedelta(days=3), "fridays", repeat="weekly")
    kin.hear("明天下午三点面试，好紧张")
    kin.call("contact.pause", until=(kin.now() + timedelta(hours=5)).isoformat())
    [before] = kin.store.concerns.all()
    kin.skip(days=-YEAR)
    assert (due(kin), due(kin, "fridays")) == (at("03-03T15:00"), at("03-06T12:00"))
    assert kin.store.concerns.get(before.id).due_at == before.due_at - timedelta(days=YEAR)
    assert kin.store.singletons.pause.get().until == at("03-02T17:00")


def test_what_was_asked_for_before_keeps_its_date(rig):
    kin = rig(ZONE)
    remind(kin, at("04-01T09:00"))
    kin.call("contact.pause", until=at("03-20T09:00").isoformat())
    kin.skip(days=10)
    kin.skip(days=-10)
    assert due(kin) == at("04-01T09:00")
    assert kin.store.singletons.pause.get().until == at("03-20T09:00")


def test_an_event_that_seemed_long_over_is_asked_about_after_it_happens(rig):
    kin = rig(ZONE)
    kin.hear("明天下午三点面试，好紧张")
    kin.skip(days=YEAR)
    kin.skip(days=-YEAR)
    kin.live(hours=33, step=timedelta(hours=1))
    assert [
        each for each in kin.store.desires.all() if each.follow_up and each.state == "completed"
    ]


def test_a_round_that_has_come_does_not_come_again_when_the_clock_goes_back_hours(rig):
    kin = rig(ZONE)
    remind(kin, at("03-02T13:00"), repeat="daily")
    kin.skip(hours=1)
    for _ in range(2):
        kin.skip(minutes=-30)
        kin.live(minutes=30)
    assert (len(kin.messages("reminder")), due(kin)) == (1, at("03-03T13:00"))


def test_rounds_that_a_short_jump_passed_over_come_after_all(rig):
    kin = rig(ZONE)
    remind(kin, at("03-02T13:00"), rrule="FREQ=HOURLY")
    kin.skip(hours=8)
    kin.skip(hours=-8)
    assert due(kin) == at("03-02T13:00")


def test_a_spell_ahead_leaves_no_time_there_and_keeps_the_conversation_in_order(rig):
    kin = rig(ZONE)
    kin.hear("早")
    kin.skip(days=YEAR)
    kin.hear("明天下午三点面试，好紧张")
    kin.feel(curiosity=90)
    kin.want("聊聊面包")
    kin.call("task.open", id="report", title="写报告")
    kin.skip(minutes=5)
    kin.hear("我去开会了，先忙")
    said = conversation(kin)
    kin.clock.advance(-YEAR * 86_400)
    kin.hear("回来了")  # before any tick has either_way
    kin.skip(seconds=1)
    assert conversation(kin)[: len(said) + 1] == [*said, "回来了"]
    db, soon = kin.store.db, kin.now() + timedelta(days=7)
    for table in (*schema.kept_tables(db.sql.connection()), *schema.TRANSIENT):
        for name in schema.columns(db, table):
            limit = kin.now() if rewind.meaning_of(table, name) is rewind.Meaning.PAST else soon
            times = filter(None, (unstamp(x) for (x,) in db.rows(f'SELECT "{name}" FROM {table}')))
            assert max(times, default=limit) <= limit, (table, name)
    assert "2027-" not in str(db.rows("SELECT value FROM mark"))


def test_a_wait_keeps_the_time_that_it_had_left(rig):
    kin = rig(ZONE)
    kin.skip(days=YEAR)
    kin.hear("我去开会了，先忙")
    [signal] = snapshot.contact_state(kin.world).signals
    kin.skip(days=-YEAR)
    [moved] = snapshot.contact_state(kin.world).signals
    assert moved.until == signal.until - timedelta(days=YEAR)


def test_tokens_spent_a_year_ahead_count_against_one_day(rig):
    kin = rig(ZONE)
    kin.skip(days=YEAR)
    tokens = {"prompt_tokens": 900, "cached_tokens": 0, "completion_tokens": 100}
    with kin.store.write():
        kin.store.usage.add(ModelCall(at=kin.now(), role="appraise", model="m", **tokens))
    kin.skip(days=-YEAR)
    assert spend_today(kin.store, kin.world.settings, kin.now())["appraise"].tokens == 1000
    for days in (1, YEAR):
        assert spend_today(kin.store, kin.world.settings, kin.now() + timedelta(days)) == {}


def test_a_review_a_year_ahead_does_not_put_off_the_next(rig):
    kin = rig(ZONE)
    kin.skip(days=YEAR)
    kin.call("trait.propose", text="爱问为什么", reason="r", evidence_ids=[kin.hear("你真好奇")])
    kin.skip(hours=1)
    kin.skip(days=-YEAR)
    last, zone = kin.store.growth.reviews.last(), kin.world.settings.timezone
    assert not limits.may_review(last, kin.now(), zone)
    assert limits.may_review(last, kin.now() + timedelta(days=1), zone)


@pytest.mark.parametrize("days", [1, YEAR, 56 * YEAR])
def test_a_queued_job_does_not_wait_out_a_jump_back(rig, webhook, days):
    kin = rig(ZONE + webhook.as_channel)
    webhook.posts.append(Response(status=429))
    remind(kin, at("03-02T12:05"))
    kin.skip(minutes=5)
    assert webhook.texts == []
    kin.skip(days=-days)
    kin.skip(minutes=2)
    assert len(webhook.texts) == 1


def test_a_send_that_is_under_way_writes_no_old_time_back(rig, webhook, monkeypatch):
    kin, send = rig(ZONE + webhook.as_channel), Webhook.send

    def set_back_meanwhile(*args):
        kin.tick(days=-1)
        kin.step("ticker")
        return send(*args)

    monkeypatch.setattr(Webhook, "send", set_back_meanwhile)
    remind(kin, at("03-02T12:05"))
    kin.skip(minutes=5)
    [message] = kin.store.outbox.all()
    assert (len(webhook.texts), message.sent_at) == (1, at("03-01T12:05"))


@pytest.mark.parametrize("days", [8, 56 * YEAR])
def test_a_clock_that_falls_far_behind_redates_nothing_and_repeats_nothing(rig, days):
    kin = rig(ZONE)
    remind(kin, at("03-08T15:00"))
    for day in range(10):
        kin.hear(f"第{day}天")
        kin.skip(days=1)
    before = kin.store.sources.all()
    for _ in range(2):  # as a machine does whose clock has no battery
        kin.skip(days=-days)
        kin.skip(days=days)
    assert kin.store.sources.all() == before
    assert len(kin.messages("reminder")) == 1


def test_a_secret_that_is_quoted_after_the_clock_went_back_is_forgotten(rig, either_way):
    kin = rig(ZONE)
    secret = kin.hear(SECRET)
    kin.hear("今天天气不错")
    kin.skip(days=-1)
    kin.hear("我之前说过什么来着")
    kin.hear(f"你说过：{SECRET}", role="kin")
    event = kin._command(None) | {"values": {"curiosity": 80}, "reason": f"记得{SECRET}"}
    kin.call("affect.record", event=event)
    kin.call("source.forget", source_id=secret)
    kin.settle()
    db = kin.store.db
    for table in schema.kept_tables(db.sql.connection()):
        assert "紫色长颈鹿" not in str(db.rows(f'SELECT * FROM "{table}"')), table


def test_a_message_from_before_the_clock_went_back_does_not_make_the_owner_awake(
    rig, webhook, either_way
):
    kin = rig(ZONE + webhook.as_channel)
    kin.hear("今天天气不错")
    kin.skip(days=-1)
    remind(kin, at("03-01T20:00"))
    kin.skip(hours=15)  # the laptop wakes at three in the morning
    assert webhook.texts == []
    kin.skip(hours=7)
    assert len([text for text in webhook.texts if "pill" in text]) == 1


def test_the_daemon_notices_as_it_starts(daemon):
    kin = daemon(ZONE, at="2027-03-02T12:00:00+08:00")  # the home is born with the wrong date
    remind(kin, kin.now() + timedelta(hours=6), repeat="daily")
    kin.hear("你好")
    kin.skip(minutes=5)
    kin.restart(at=START)
    kin.skip(hours=6)
    assert len(kin.messages("reminder")) == 1
    assert "the clock went back" in kin.home.log.read_text()
