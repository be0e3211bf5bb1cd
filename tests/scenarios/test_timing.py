"""When Kin writes first, and when it holds back."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from tests.scenarios.steps import (
    TOPICS,
    a_new_desire,
    at,
    draft_only,
    sent_times,
    settings_for,
    texts,
    urge,
)
from tests.support.fakes.model import WAIT
from tests.support.fakes.server import Response

HOUR = timedelta(hours=1)
either_judge = pytest.mark.parametrize("judge", ["rules", "model"])


def concern(topic, due_at, evidence, intensity=70):
    return {
        "action": "create",
        "key": topic,
        "kind": "care",
        "topic": topic,
        "content": f"明天下午三点{topic}",
        "intensity": intensity,
        "basis": "explicit",
        "confidence": 0.9,
        "due_at": due_at.isoformat(),
        "reason": "it was mentioned",
        "evidence_ids": [evidence],
    }


def expect(kin, topic, due_at, **fields):
    evidence = kin.hear(f"明天下午三点{topic}", historical=True)
    request = concern(topic, due_at, evidence, **fields) | {"command_id": kin.new_id()}
    return kin.call("concern.manage", request=request)["concern_id"]


@either_judge
def test_after_a_long_sleep_stale_intents_expire_and_nothing_floods_out(rig, model, judge):
    kin = rig(settings_for(judge, model), at="2026-03-02T20:00:00+08:00")
    evidence = kin.hear("说说近况", historical=True)
    stale = [urge(kin, "面包", hours=6)]
    draft_only(kin)
    stale += [kin.want(topic, evidence, hours=10) for topic in TOPICS[1:4]]
    for topic in TOPICS[4:7]:
        kin.want(topic, evidence, hours=48)

    kin.skip(hours=15)
    kin.feel(initiative=95)
    kin.live(minutes=60, step=timedelta(minutes=20))

    assert {kin.desire(each)["state"] for each in stale} == {"abandoned"}
    assert [each["state"] for each in kin.messages()] == ["cancelled", "accepted"]


def test_an_event_that_ended_days_ago_is_not_asked_about(rig):
    kin = rig()
    kin.hear("今天下午三点面试")
    kin.skip(days=3)
    kin.live(hours=4, step=HOUR)
    assert kin.messages() == []
    assert [each["state"] for each in kin.call("state")["concerns"]] == ["active"]


def test_a_restart_in_the_owners_night_stays_silent_until_morning(daemon):
    kin = daemon(at="2026-03-02T15:00:00+00:00")
    expect(kin, "面试", at("03 00:30"))

    kin.restart(at="2026-03-02T16:56:00+00:00")
    kin.skip(seconds=1)
    assert "quiet_hours" in [each["code"] for each in kin.call("why")["reasons"]]
    kin.skip(hours=8, minutes=3, seconds=58)
    assert kin.messages() == []

    kin.skip(seconds=1)
    assert sent_times(kin) == [at("03 09:00")]


@either_judge
@pytest.mark.parametrize(
    ("zone", "evening", "morning"),
    [
        ("Asia/Shanghai", "2026-03-02T22:00+08:00", "2026-03-03T07:00+08:00"),
        ("America/New_York", "2026-03-07T22:00-05:00", "2026-03-08T07:00-04:00"),
        ("America/New_York", "2026-10-31T22:00-04:00", "2026-11-01T07:00-05:00"),
    ],
    ids=["plain", "clocks_go_forward", "clocks_go_back"],
)
def test_quiet_hours_end_by_the_owners_clock(rig, model, judge, zone, evening, morning):
    evening = datetime.fromisoformat(evening).astimezone(UTC)
    quiet = '[contact]\nquiet_hours = "22:30-07:00"'
    kin = rig(f'timezone = "{zone}"\n{settings_for(judge, model)}{quiet}', at=evening.isoformat())
    expect(kin, "面试", evening + HOUR / 2)
    kin.live(hours=11, step=HOUR)
    assert sent_times(kin) == [datetime.fromisoformat(morning)]


@either_judge
@pytest.mark.parametrize(
    ("said", "hold"),
    [
        ("我在看电影", "owner_busy"),
        ("I'm in a meeting", "owner_busy"),
        ("晚安", "owner_asleep"),
        ("good night", "owner_asleep"),
    ],
)
def test_kin_waits_while_the_owner_is_away_and_asks_afterwards(rig, model, judge, said, hold):
    kin = rig(settings_for(judge, model), at="2026-03-02T21:00:00+08:00")
    expect(kin, "面试", at("02 21:10"))
    kin.hear(said)
    kin.skip(minutes=20)
    assert kin.messages() == []
    [until] = [each["until"] for each in kin.call("why")["reasons"] if each["code"] == hold]

    kin.live(hours=15, step=HOUR)

    assert sent_times(kin)[0] >= datetime.fromisoformat(until)
    assert kin.desire(kin.messages()[0]["desire_id"])["topic"] == "面试"


def test_coming_back_ends_the_wait(rig):
    kin = rig()
    expect(kin, "面试", at("02 12:10"))
    kin.hear("我在看电影")
    kin.skip(minutes=45)
    kin.hear("不好看，出来了")
    assert sent_times(kin) == [at("02 12:45")]


@either_judge
def test_a_nights_follow_ups_make_no_burst_and_none_is_lost(rig, model, judge):
    kin = rig(settings_for(judge, model))
    events = ["面试", "体检", "考试", "答辩"]
    for hour, topic in enumerate(events, start=1):
        expect(kin, topic, at(f"03 0{hour}:00"))
    kin.skip(hours=20)
    kin.live(hours=8)

    times = sent_times(kin)
    assert [kin.desire(each["desire_id"])["topic"] for each in kin.messages()] == events
    assert times[0] == at("03 09:00")
    assert all(later - earlier >= 1.5 * HOUR for earlier, later in pairwise(times))


def test_spacing_never_costs_a_follow_up_its_day(rig):
    kin = rig()
    kin.call("contact.pause", until=at("03 10:00").isoformat())
    expect(kin, "面试", at("02 12:30"), intensity=60)
    expect(kin, "体检", at("02 13:00"), intensity=60)
    expect(kin, "考试", at("02 20:00"), intensity=99)
    kin.skip(hours=22)
    kin.live(hours=2)
    assert sent_times(kin) == [at("03 10:00"), at("03 10:30"), at("03 12:00")]


def test_a_model_that_also_wants_to_ask_asks_once(rig, model):
    def hear_of_it(briefing):
        waiting = {"concern_ids": ["面试"], "retry_after_seconds": 7 * 3600}
        return WAIT | {
            "concerns": [concern("面试", at("02 17:00"), briefing["new"][0]["id"])],
            "desires": [a_new_desire(briefing, "那家公司如何", **waiting)],
        }

    model.script("appraise", hear_of_it)
    kin = rig(settings_for("model", model))
    kin.hear("今天下午三点面试，好紧张")
    kin.skip(minutes=1)
    assert len(kin.call("state")["desires"]) == 1
    kin.live(hours=30, step=2 * HOUR)
    assert texts(kin) == ["面试"]
    assert at("02 17:00") <= sent_times(kin)[0] < at("03 15:00")


@pytest.mark.parametrize("task", ["appraise", "draft"])
def test_a_follow_up_outlasts_a_failing_model_and_rules_never_stand_in(rig, model, task):
    kin = rig(settings_for("model", model))
    expect(kin, "面试", at("02 12:30"))
    working, model.defaults[task] = model.defaults[task], Response(500)
    kin.live(hours=4)
    assert kin.messages() == []
    assert kin.call("jobs.list", state="quarantined")["jobs"]

    model.defaults[task] = working
    kin.live(hours=4, step=HOUR)
    assert texts(kin) == ["面试"]


@either_judge
def test_the_daily_limit_holds_until_the_owners_next_day(rig, model, judge):
    kin = rig(settings_for(judge, model) + "[contact]\ndaily_limit = 1")
    expect(kin, "面试", at("02 13:00"))
    expect(kin, "体检", at("02 18:00"))
    kin.live(hours=24, step=3 * HOUR)
    assert sent_times(kin) == [at("02 15:00"), at("03 09:00")]


@either_judge
def test_a_pause_holds_contact_until_it_is_lifted(rig, model, judge):
    kin = rig(settings_for(judge, model))
    kin.call("contact.pause")
    expect(kin, "面试", at("02 13:00"))
    kin.live(hours=6, step=2 * HOUR)
    kin.call("contact.resume")
    kin.settle()
    assert sent_times(kin) == [at("02 18:00")]
