from datetime import timedelta

import pytest

from kind.client import KinError
from kind.mind.contact.pairing import ChannelPairing
from tests.scenarios.steps import at, texts
from tests.support.fakes.model import call, calls
from tests.support.fakes.server import DROP, Response


def remind(kin, clock, text="吃药", **fields):
    asked = {"id": kin.new_id(), "text": text, "at": at(clock).isoformat()} | fields
    return kin.call("reminder.set", **asked)


def ahead(kin):
    return [(each["text"], each["timing"]) for each in kin.call("reminder.list")["reminders"]]


def test_it_fires_once_on_time_in_quiet_hours_under_a_lock_and_a_pause(rig):
    kin = rig()
    remind(kin, "03 03:00")
    assert not kin.call("task.list")["lock_held"]
    kin.call("contact.pause")
    kin.skip(hours=14, minutes=59)
    kin.call("task.open", id="t", title="写报告")
    assert texts(kin, "reminder") == []
    kin.skip(minutes=1)
    assert texts(kin, "reminder") == ["到点啦：吃药"]
    kin.live(hours=2)
    assert (len(kin.messages("reminder")), ahead(kin)) == (1, [])


def test_missed_repeats_make_one_late_message_even_after_long_silence(rig):
    kin = rig()
    remind(kin, "03 08:00", repeat="daily")
    kin.skip(days=20)
    assert texts(kin, "reminder") == ["这条提醒迟到了，原定今天 08:00：吃药"]
    kin.skip(hours=20)
    assert texts(kin, "reminder")[1:] == ["到点啦：吃药"]


def test_it_fires_once_across_kills(daemon):
    kin = daemon()
    remind(kin, "02 12:30")
    kin.restart()
    kin.tick(minutes=30)
    kin.restart()
    kin.skip(minutes=1)
    kin.skip(minutes=1)
    assert [len(each["bubbles"]) for each in kin.messages("reminder")] == [1]


def test_a_repeat_changes_nothing_and_a_past_time_is_refused(rig):
    kin = rig()
    first = remind(kin, "03 08:00", id="r")
    assert remind(kin, "04 08:00", id="r") == first
    with pytest.raises(KinError, match="that time has passed"):
        remind(kin, "02 08:00")
    assert len(ahead(kin)) == 1


@pytest.mark.parametrize("ending", ["cancel", "forget"])
def test_one_that_ends_while_its_job_waits_is_not_sent(rig, ending):
    kin = rig()
    reminder = remind(kin, "02 12:30")
    kin.tick(minutes=30)
    kin.step("ticker")
    if ending == "cancel":
        kin.call("reminder.cancel", id=reminder["id"])
    else:
        kin.call("source.forget", source_id=reminder["evidence_ids"][0])
    kin.settle()
    assert (kin.messages("reminder"), ahead(kin), kin.store.jobs.all()) == ([], [], [])


def test_one_beyond_wechats_window_comes_with_a_warning(rig):
    kin = rig('[contact]\nchannel = "wechat"\n[channels.wechat]\nbase_url = "http://kin.invalid"\n')
    with kin.store.write():
        kin.store.pairings.put(ChannelPairing(id="wechat", owner="me", heard_at=kin.now()))
    assert remind(kin, "03 11:00")["warning"] is None
    assert "明天 12:00" in remind(kin, "03 13:00")["warning"]


def test_rules_set_confirm_skip_and_cancel_in_chat(rig):
    kin = rig()
    kin.chat("每天晚上十点提醒我睡觉")
    kin.chat("每天晚上十点提醒我睡觉")
    assert texts(kin, "reply") == ["好，每天 22:00 提醒你：睡觉"] * 2
    kin.chat("今晚不用提醒我睡觉了")
    assert texts(kin, "reply")[-1] == "好，这次跳过，下次是明天 22:00：睡觉"
    kin.live(timedelta(hours=2), hours=36)
    assert texts(kin, "reminder") == ["到点啦：睡觉"]
    kin.chat("取消睡觉的提醒")
    assert (texts(kin, "reply")[-1], ahead(kin)) == ("好，不提醒了：睡觉", [])


@pytest.mark.parametrize(
    ("said", "listed"),
    [("取消吃药的提醒", ["吃药", "吃药"]), ("取消跑步的提醒", ["喝水", "吃药", "吃药"])],
)
def test_rules_ask_which_of_those_that_match_is_meant_or_of_all_if_none_does(rig, said, listed):
    kin = rig()
    for clock, text in [("02 15:00", "喝水"), ("02 20:00", "吃药"), ("03 09:00", "吃药")]:
        remind(kin, clock, text)
    kin.chat(said)
    question, lines = texts(kin, "reply")
    assert f"取消{listed[0]}的提醒" in question
    assert ([line.split()[-1] for line in lines.splitlines()], len(ahead(kin))) == (listed, 3)


def test_rules_ask_for_a_missing_time_and_take_only_the_first_answer(rig):
    kin = rig()
    kin.chat("remind me to call mum")
    assert (texts(kin, "reply")[0].split("?")[0], ahead(kin)) == ("When shall I remind you", [])
    kin.chat("6pm")
    kin.chat("7pm")
    assert texts(kin, "reply")[1:] == ["OK, I'll remind you today at 18:00: call mum"]
    assert ahead(kin) == [("call mum", "今天 18:00")]


def test_rules_leave_a_hosts_chat_and_a_models_chat_alone(rig, model):
    kin = rig(model.settings)
    kin.hear("明天早上八点提醒我吃药")
    kin.chat("明天早上八点提醒我吃药")
    assert ahead(kin) == []


def test_a_retried_reply_sets_no_second_reminder(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("set_reminder", text="关火", in_minutes=30), DROP)
    model.script("reply", call("set_reminder", text="把火关掉", at="2026-03-02T12:30"))
    asked = kin.chat("半小时后提醒我关火")
    kin.skip(minutes=1)
    assert len(model.briefings["reply"]) == 4
    [reminder] = kin.call("reminder.list")["reminders"]
    assert (reminder["timing"], reminder["evidence_ids"]) == ("今天 12:30", [asked])


def test_a_model_sets_two_and_a_retried_skip_skips_once(rig, model):
    kin = rig(model.settings)
    daily = {"text": "吃药", "repeat": "daily"}
    both = [("set_reminder", daily | {"at": f"2026-03-03T{hour}:00"}) for hour in ("08", "20")]
    model.script("reply", calls(*both))
    kin.chat("从明天起，早晚八点提醒我吃药")
    assert ahead(kin) == [("吃药", "每天 08:00"), ("吃药", "每天 20:00")]
    morning = kin.call("reminder.list")["reminders"][0]["id"]
    skip = {"id": morning, "next_only": True}
    model.script("reply", call("cancel_reminder", **skip), DROP, call("cancel_reminder", **skip))
    kin.chat("明早不用了")
    kin.skip(minutes=1)
    assert kin.store.reminders.get(morning).due_at == at("04 08:00")


def test_a_model_rewords_one_by_cancelling_it_and_setting_the_same_time(rig, model):
    kin = rig(model.settings)
    old = remind(kin, "03 08:00")["id"]
    new = {"text": "吃维生素", "at": "2026-03-03T08:00"}
    model.script("reply", calls(("cancel_reminder", {"id": old}), ("set_reminder", new)))
    kin.chat("不是吃药，是吃维生素")
    assert ahead(kin) == [("吃维生素", "明天 08:00")]
    results = model.briefings["reply"][-1]["tool_results"]
    assert ["'next'" in str(each) for each in results] == [False, True]


def test_a_day_that_does_not_exist_goes_back_to_the_model(rig, model):
    kin = rig(model.settings)
    model.script("reply", call("set_reminder", text="吃药", at="2027-02-30T08:00"))
    kin.chat("二月三十号提醒我吃药")
    assert "day" in str(model.briefings["reply"][-1]["tool_results"])
    assert (texts(kin, "reply"), ahead(kin)) == (["嗯，我在"], [])


@pytest.mark.parametrize(
    ("due", "woken", "waits"),
    [
        ("02 18:00", "03 02:00", True),
        ("03 03:00", "04 02:00", True),
        ("02 23:50", "03 00:20", False),
        ("03 03:00", "03 06:00", False),
    ],
)
def test_a_late_one_goes_at_night_only_if_it_was_for_that_night(rig, webhook, due, woken, waits):
    kin = rig(webhook.as_channel)
    remind(kin, due)
    kin.skip(seconds=(at(woken) - kin.now()).total_seconds())
    assert len(webhook.texts) == (not waits)
    kin.skip(hours=7)
    [text] = webhook.texts
    assert text.startswith("这条提醒迟到了")


def test_a_late_one_need_not_wait_for_an_owner_who_is_up(rig, webhook):
    kin = rig(webhook.as_channel)
    remind(kin, "02 18:00")
    kin.skip(hours=14)
    kin.hear("睡不着")
    kin.skip(minutes=1)
    assert len(webhook.texts) == 1


def test_one_held_up_by_an_outage_waits_for_the_morning_and_says_so(rig, webhook):
    kin = rig(webhook.as_channel)
    remind(kin, "02 18:00")
    webhook.posts.append(Response(429))
    kin.skip(hours=6)
    kin.skip(hours=8)
    assert webhook.texts == []
    kin.skip(hours=7)
    assert webhook.texts == ["这条提醒迟到了，原定2026年3月2日 18:00：吃药"]


def test_a_host_that_comes_back_at_night_gets_it_in_the_morning(rig):
    kin = rig('language = "en"\n[contact]\nchannel = "host"')
    remind(kin, "02 18:00", "pills")
    kin.skip(hours=6)
    kin.skip(hours=8)
    assert kin.call("contact.claim", wait_s=0)["claim"] is None
    kin.skip(hours=7)
    assert kin.call("contact.claim", wait_s=0)["claim"]["bubbles"] == [
        "This reminder is late. It was due on 2026-03-02 at 18:00: pills"
    ]


def test_the_owner_learns_once_of_one_that_may_not_have_arrived(rig, webhook):
    kin = rig(webhook.as_channel)
    remind(kin, "02 18:00")
    webhook.posts.append(Response(500))
    webhook.gets.append(Response(405))
    kin.live(hours=7)
    assert (webhook.methods, kin.messages("notice")) == (["POST", "GET"], [])
    kin.chat("在吗")
    kin.chat("在吗")
    assert texts(kin, "notice") == ["今天 18:00 的提醒可能没送到：「到点啦：吃药」"]


def test_an_id_cannot_be_used_for_other_words(rig):
    kin = rig()
    first = remind(kin, "15:00", " 吃药 ", id="r")
    assert remind(kin, "15:00", " 吃药 ", id="r") == first
    with pytest.raises(KinError, match="other words"):
        remind(kin, "15:00", "喝水", id="r")
