import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from actors.services.mind.writer import MindWriter
from kind.client import KinError
from kind.mind import anniversaries, concerns
from kind.mind.history import DAEMON, Cause
from store import migrations
from tests.actors.services.tasks.test_reminders import ahead, remind
from tests.scenarios.steps import at, send, speak_when_able, texts
from tests.support.fakes.model import WAIT, call
from tests.support.fakes.server import DROP, Response


def rezone(kin, zone):
    kin.write_settings(f'timezone = "{zone}"')
    kin.daemon.reloader.reload()
    kin.settle()


def fired_at(kin):
    messages = kin.store.outbox.all()
    zone = kin.world.settings.timezone
    return [f"{m.created_at.astimezone(zone):%d %H:%M}" for m in messages if m.kind == "reminder"]


def test_a_count_ends_and_a_bad_rule_is_refused_in_the_owners_language(rig):
    kin = rig()
    with pytest.raises(KinError, match="太频繁"):
        remind(kin, "03 08:00", rrule="FREQ=MINUTELY")
    remind(kin, "03 08:00", rrule="FREQ=DAILY;COUNT=2")
    kin.live(timedelta(hours=4), days=4)
    assert (fired_at(kin), ahead(kin)) == (["03 08:00", "04 08:00"], [])


def test_a_models_count_is_of_times_still_to_come(rig, model):
    kin = rig(model.settings)
    how = {"at": "2026-03-02T09:00", "rrule": "FREQ=DAILY;COUNT=3"}
    model.script("reply", call("set_reminder", text="吃药", **how))
    kin.chat("接下来三天早上九点提醒我吃药")
    kin.live(timedelta(hours=21), hours=21)
    kin.live(timedelta(days=1), days=3)
    assert fired_at(kin) == ["03 09:00", "04 09:00", "05 09:00"]


def test_a_model_sets_a_lunar_date_without_knowing_when_it_falls(rig, model):
    kin = rig(model.settings)
    how = {"rrule": "FREQ=YEARLY;BYMONTH=8;BYMONTHDAY=15", "calendar": "lunar"}
    model.script("reply", call("set_reminder", text="回家", at="2026-03-02T09:00", **how))
    kin.chat("每年中秋早上九点提醒我回家")
    told = model.briefings["reply"][-1]["tool_results"][0]["data"]["when"]
    assert told == "每年农历八月十五 09:00，下次是2026年9月25日 09:00"


@pytest.mark.parametrize(
    ("repeat", "rrule"),
    [
        ("daily", "FREQ=DAILY"),
        ("weekdays", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("weekly", "FREQ=WEEKLY"),
        ("monthly", "FREQ=MONTHLY;BYMONTHDAY=30,-1;BYSETPOS=1"),
        (None, None),
    ],
)
def test_a_stored_repeat_gets_the_rule_that_a_new_one_does(rig, repeat, rrule):
    scripts = migrations.scripts()
    [mine] = (script for script in scripts if "ADD COLUMN rrule" in script)
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript("".join(scripts[: scripts.index(mine)]))
        row = "'r', 1, '', '', 0, 'x', 'set', ?, '2026-03-30T08:00:00', '', '', 0"
        old.execute(f"INSERT INTO reminder VALUES ({row})", [repeat])
        old.executescript(mine)
        assert old.execute("SELECT rrule FROM reminder").fetchone() == (rrule,)
    new = remind(rig(), "30 08:00", repeat=repeat)
    assert (new["rrule"], new["repeat"]) == (rrule, repeat)


def test_a_stored_repeat_with_a_fraction_of_a_second_keeps_its_next_time(rig):
    kin = rig()
    made = kin.store.reminders.get(remind(kin, "02 13:00", repeat="daily")["id"])
    due_at = made.due_at + timedelta(seconds=0.25)
    stored = made.replace(zone=None, wall_at=f"{made.wall_at}.250000", due_at=due_at)
    with kin.store.write():
        kin.store.reminders.save(stored, Cause("set", "", kin.now()))
    kin.live(hours=1)
    kin.skip(days=1)
    assert fired_at(kin) == ["02 13:00", "03 13:00"]


@pytest.mark.parametrize(
    ("old", "now", "clock", "new", "times"),
    [
        ("Asia/Singapore", "2026-03-02T12:00+08:00", "09:00", "Europe/London", ["03 09:00"]),
        (
            "Asia/Singapore",
            "2026-03-02T08:00+08:00",
            "09:00",
            "Europe/London",
            ["02 09:00", "03 09:00"],
        ),
        ("Europe/London", "2026-06-01T12:00+01:00", "18:00", "Asia/Shanghai", ["02 18:00"]),
    ],
)
def test_a_repeat_keeps_its_wall_time_in_a_new_zone(rig, old, now, clock, new, times):
    kin = rig(f'timezone = "{old}"', at=now)
    kin.call("reminder.set", id="r", text="x", at=f"{now[:11]}{clock}{now[16:]}", repeat="daily")
    rezone(kin, new)
    kin.live(timedelta(hours=1), hours=36)
    assert fired_at(kin) == times


def test_a_repeat_that_starts_in_a_skipped_hour_keeps_the_time_that_was_asked_for(rig):
    kin = rig('timezone = "America/New_York"', at="2026-03-07T21:00:00-05:00")
    kin.call("reminder.set", id="r", text="pill", at="2026-03-08T02:30:00-05:00", repeat="daily")
    kin.live(hours=30)
    assert fired_at(kin) == ["08 03:30", "09 02:30"]


def test_an_interval_keeps_its_pace_and_a_single_time_its_instant_in_a_new_zone(rig):
    kin = rig()
    remind(kin, "02 14:00", rrule="FREQ=HOURLY;INTERVAL=3")
    remind(kin, "02 15:00")
    rezone(kin, "Europe/London")
    kin.live(timedelta(hours=1), hours=6)
    assert fired_at(kin) == ["02 06:00", "02 07:00", "02 09:00"]


@pytest.mark.parametrize("repeat", [None, "daily"])
def test_one_removed_while_it_is_retried_does_not_arrive(rig, webhook, repeat):
    kin = rig(webhook.as_channel)
    key = remind(kin, "02 13:00", repeat=repeat)["id"]
    webhook.posts.append(Response(429))
    kin.skip(hours=1)
    assert len(ahead(kin)) == 1
    assert kin.call("reminder.cancel", id=key)["state"] == "cancelled"
    kin.live(hours=2)
    assert (webhook.methods, ahead(kin), kin.store.jobs.all()) == (["POST"], [], [])


def test_one_moved_while_it_is_retried_arrives_only_at_its_new_time(rig, webhook):
    kin = rig(webhook.as_channel)
    key = remind(kin, "02 13:00")["id"]
    webhook.posts.append(Response(429))
    kin.skip(hours=1)
    kin.call("reminder.move", id=key, at=at("02 15:00").isoformat())
    kin.live(hours=1)
    assert webhook.texts == []
    kin.live(hours=2)
    assert webhook.texts == ["到点啦：吃药"]


@pytest.mark.parametrize(
    ("correction", "answer", "times"),
    [
        ("明天早上九点提醒我吃药", "好，明天 09:00 提醒你：吃药", ["03 09:00"]),
        ("药已经停了", "还需要的话，再跟我说一次。", []),
    ],
)
def test_a_corrected_request_is_read_again_and_the_owner_is_told(rig, correction, answer, times):
    kin = rig()
    asked = kin.chat("明天早上八点提醒我吃药")
    kin.call("source.correct", id="c", subject=asked, text=correction)
    kin.settle()
    assert texts(kin, "notice") == ["这个提醒的依据改了，所以取消了：吃药（明天 08:00）", answer]
    assert len(ahead(kin)) == len(times)
    kin.live(timedelta(hours=1), hours=24)
    assert fired_at(kin) == times


@pytest.mark.parametrize(("repeat", "later"), [(None, []), ("daily", ["03 13:00"])])
def test_a_snooze_brings_it_back_and_leaves_a_repeat_alone(rig, repeat, later):
    kin = rig()
    remind(kin, "02 13:00", repeat=repeat)
    with pytest.raises(KinError, match="最近没有响过"):
        kin.call("reminder.snooze")
    kin.skip(hours=1)
    for _ in range(2):
        assert kin.call("reminder.snooze", minutes=30)["timing"] == "今天 13:30"
    kin.live(hours=25)
    assert fired_at(kin) == ["02 13:00", "02 13:30", *later]


@pytest.mark.parametrize(("once", "then"), [(False, "04 09:00"), (True, "04 08:00")])
def test_a_retried_reply_moves_a_repeat_once(rig, model, once, then):
    kin = rig(model.settings)
    key = remind(kin, "03 08:00", repeat="daily")["id"]
    move = call("move_reminder", id=key, at="2026-03-03T09:00", next_only=once)
    model.script("reply", move, DROP, move)
    kin.chat("吃药改到九点")
    kin.live(timedelta(hours=1), hours=48)
    assert fired_at(kin) == ["03 09:00", then]


@pytest.mark.parametrize("once", [False, True])
def test_undo_takes_back_a_move(rig, model, once):
    kin = rig(model.settings)
    key = remind(kin, "03 08:00", repeat="daily")["id"]
    model.script("reply", call("move_reminder", id=key, at="2026-03-03T09:00", next_only=once))
    kin.chat("吃药改到九点")
    kin.chat("/undo")
    kin.live(timedelta(hours=1), hours=24)
    assert fired_at(kin) == ["03 08:00"]


def test_a_model_snoozes_the_one_that_has_just_gone_off(rig, model):
    kin = rig(model.settings)
    remind(kin, "02 13:00")
    kin.skip(hours=1)
    model.script("reply", call("snooze_reminder", in_minutes=10))
    kin.chat("十分钟后再叫我")
    assert ahead(kin) == [("吃药", "今天 13:10")]


def test_a_routine_is_worded_afresh_and_goes_plain_on_time_if_the_model_is_down(rig, model):
    kin = rig(model.settings)
    remind(kin, "02 13:00", "午安", repeat="daily", routine=True)
    model.script("routine", {"bubbles": ["吃过饭了吧"]}, {"bubbles": ["眯一会儿"]})
    kin.skip(hours=1)
    kin.skip(days=1)
    model.outage = Response(503)
    kin.skip(days=1)
    assert texts(kin, "reminder") == ["吃过饭了吧", "眯一会儿", "午安"]
    assert fired_at(kin) == ["02 13:00", "03 13:00", "04 13:00"]
    assert model.briefings["routine"][1]["earlier_wordings"] == ["吃过饭了吧"]


def test_a_routine_does_not_wait_for_a_busy_responder_and_comes_once(rig, model):
    kin = rig(model.settings)
    remind(kin, "02 13:00", "午安", routine=True)
    kin.tick(hours=1)
    kin.step("ticker")
    kin.step("sender")
    assert texts(kin, "reminder") == []
    kin.tick(seconds=30)
    kin.step("sender")
    kin.settle()
    assert (texts(kin, "reminder"), model.briefings["routine"]) == (["午安"], [])


def birthday(yearly, key):
    def appraisal(briefing):
        move = concerns.anniversary(
            "妈妈生日", "妈妈的生日", yearly, briefing["new"][0]["id"], "说了"
        )
        return WAIT | {"concerns": [move.model_dump(mode="json", exclude_none=True) | {"key": key}]}

    return appraisal


def visit(kin, day):
    """The owner is about on the eve of the day, and Kin lives through its morning."""
    kin.skip(
        seconds=(datetime.fromisoformat(f"{day}T00:00+08:00") - kin.now()).total_seconds()
        - 12 * 3600
    )
    kin.hear("嗯")
    kin.live(timedelta(hours=3), hours=27)


@pytest.mark.parametrize(
    ("yearly", "days"),
    [("03-05", ["2026-03-05", "2027-03-05"]), ("lunar 08-15", ["2026-09-25", "2027-09-15"])],
)
def test_a_birthday_comes_round_each_year_once_however_often_it_is_told(rig, model, yearly, days):
    kin = rig(model.settings)
    model.script("appraise", birthday(yearly, "one"), birthday(yearly, "another"))
    kin.hear("我妈的生日你记一下")
    kin.hear("别忘了我妈的生日")
    model.defaults |= {"appraise": speak_when_able, "draft": send("今天是你妈妈生日")}
    for day in days:
        visit(kin, day)
    drafts = model.briefings["draft"]
    assert [each["now"][:10] for each in drafts] == days
    assert all(each["intent"]["content"].startswith("今天就是这个日子") for each in drafts)
    assert len(kin.messages()) == 2


@pytest.mark.parametrize(("ending", "times"), [("resolve", 2), ("archive", 1)])
def test_the_rules_mark_the_day_until_it_is_archived(rig, ending, times):
    kin = rig()
    said = kin.hear("3月5号是我们的纪念日")
    move = concerns.anniversary(
        "纪念日", "3月5号是我们的纪念日", anniversaries.written(3, 5), said, "说了"
    )
    with kin.store.write():
        key = MindWriter(kin.world, DAEMON).concern(move).id
    visit(kin, "2026-03-05")
    request = {"command_id": "c", "evidence_ids": [said], "reason": "done", "concern_id": key}
    kin.call("concern.manage", request=request | {"action": ending})
    visit(kin, "2027-03-05")
    assert texts(kin) == ["你之前说「3月5号是我们的纪念日」", "就是今天，我记着呢。"] * times


def test_a_leap_day_is_kept_on_the_28th_and_an_impossible_date_is_refused():
    due_at = anniversaries.next_due("02-29", at("02 12:00").tzinfo, at("02 12:00"))
    assert due_at == datetime.fromisoformat("2027-02-28T09:00+08:00")
    with pytest.raises(ValueError, match="yearly"):
        concerns.anniversary("x", "x", "02-30", "src", "said")
