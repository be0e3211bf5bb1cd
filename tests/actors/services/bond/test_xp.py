from datetime import timedelta

import pytest

from actors.services.tasks import tasks
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.history import Cause
from kind.mind.tasks import TaskState
from tests.actors.services.bond.steps import (
    EN,
    do_task,
    memory,
    open_task,
    report,
    start,
    stats,
    titles,
    xp,
)

MINUTE_MS = 60_000
FIVE_MINUTES = timedelta(minutes=5)


def test_each_event_earns_its_xp_and_is_logged_in_local_time(rig):
    kin = rig()
    assert start(kin)["xp"] == 5
    assert [start(kin, source)["xp"] for source in ("resume", "compact", "clear")] == [7, 9, 11]
    kin.skip(minutes=7)
    do_task(kin)
    do_task(kin, "failed")
    report(kin, "error")
    bond = kin.call("bond")
    assert (bond["level"], bond["xp"], bond["updatedAt"]) == (1, 21, "2026-03-02T04:07:00Z")
    assert bond["stats"] == {
        "tasksDone": 1,
        "failures": 1,
        "sessions": 1,
        "activeMs": 0,
        "firstSeenAt": "2026-03-02T04:00:00Z",
    }
    assert bond["memory"] == [
        "[12:00] 新会话（第 1 个）",
        *["[12:00] 回来了"] * 3,
        "[12:07] 完成任务（第 1 个）：整理相册",
        "[12:07] 获得称号：初次协作",
        "[12:07] 任务失败（第 1 次）",
    ]
    sample = kin.world.metrics.registry.get_sample_value
    assert sample("kin_bond_xp_total") == 21
    assert sample("kin_bond_moments_total", {"kind": "return"}) == 3


def test_eight_moments_show_and_all_can_be_browsed(rig):
    kin = rig(EN + 'timezone = "Europe/London"')
    for _ in range(10):
        start(kin)
    assert memory(kin)[-3:] == [
        "[04:00] New session (#10)",
        "[04:00] Reached level 2",
        "[04:00] New title: Social",
    ]
    pages = [kin.call("bond.moments", limit=4)]
    while pages[-1]["next"]:
        pages.append(kin.call("bond.moments", limit=4, before=pages[-1]["next"]))
    lines = [each["text"] for page in pages for each in page["moments"]]
    assert (len(pages), len(set(lines)), pages[0]["total"]) == (3, 12, 12)
    assert memory(kin) == lines[7::-1]


@pytest.mark.parametrize(
    ("title", "almost", "last"),
    [
        ("first-task", {}, do_task),
        ("helper", {"tasks_done": 18}, lambda kin: (do_task(kin), do_task(kin))),
        ("veteran", {"tasks_done": 99}, do_task),
        ("resilient", {"failures": 4}, lambda kin: do_task(kin, "failed")),
        ("social", {"sessions": 9}, start),
        (
            "regular",
            {"active_ms": 359 * MINUTE_MS},
            lambda kin: (open_task(kin), kin.skip(minutes=1)),
        ),
        ("level-5", {"xp": 495}, start),
        ("level-10", {"xp": 2245}, start),
        ("level-20", {"xp": 9495}, start),
    ],
)
def test_a_title_comes_with_its_count_and_is_logged_once(rig, title, almost, last):
    kin = rig()
    kin.call("bond.import", **{"xp": 0} | almost)
    assert title not in titles(kin)
    last(kin)
    assert title in titles(kin)
    last(kin)
    logged = [each["title_id"] for each in kin.call("bond.moments")["moments"]]
    assert logged.count(title) == 1


def test_a_levels_title_brings_its_look(rig):
    kin = rig()
    looks = [kin.call("bond.import", xp=each)["bond"]["look"] for each in (499, 500, 2250, 9500)]
    assert looks == [None, "scarf", "star", "crown"]


def test_an_all_rounder_has_completed_five_different_kinds(rig):
    kin = rig()
    for kind in ("code", "Code ", "写作", "search", "plan", None):
        do_task(kin, kind=kind)
    do_task(kin, "failed", kind="draw")
    assert "all-rounder" not in titles(kin)
    do_task(kin, kind="draw")
    assert "all-rounder" in titles(kin)


def test_a_night_owl_is_up_before_five_on_five_days(rig):
    kin = rig(at="2026-03-02T04:59:00+08:00")
    for _ in range(4):
        start(kin), do_task(kin)
        kin.skip(days=1)
    kin.skip(minutes=1)
    start(kin)
    assert "night-owl" not in titles(kin)
    kin.skip(hours=19)
    kin.chat("还没睡")
    assert "night-owl" in titles(kin)


def test_a_marathon_is_one_task_for_two_hours(rig):
    kin = rig()
    first = open_task(kin)
    kin.live(FIVE_MINUTES, minutes=10)
    kin.call("task.close", id=first["id"], outcome="completed")
    open_task(kin)
    kin.live(FIVE_MINUTES, minutes=115)
    assert "marathon" not in titles(kin)
    kin.skip(minutes=5)
    assert "marathon" in titles(kin)


def test_active_time_is_bounded_by_increment_and_shared_by_tasks(rig):
    kin = rig()
    kin.skip(minutes=3)
    both = [open_task(kin), open_task(kin)]
    kin.skip(minutes=2)
    kin.skip(hours=1)
    kin.clock.advance(30)
    for task in both:
        kin.call("task.close", id=task["id"], outcome="failed")
    kin.skip(minutes=3)
    assert stats(kin)["activeMs"] == 7.5 * MINUTE_MS


def test_an_abandoned_task_stops_accruing_until_it_stirs(rig):
    kin = rig("[bond]\ntask_silence_hours = 0.25")
    task = open_task(kin)
    kin.live(FIVE_MINUTES, minutes=30)
    assert (stats(kin)["activeMs"], kin.call("bond.figure")["state"]) == (15 * MINUTE_MS, "idle")
    kin.call("task.report", id="1", task_id=task["id"], kind="attempt", status="running", text="…")
    kin.skip(minutes=1)
    assert stats(kin)["activeMs"] == 16 * MINUTE_MS


def test_a_dismissed_task_counts_only_once_its_host_overrules_that(rig):
    kin = rig()
    task = kin.store.tasks.get(open_task(kin)["id"])
    cause = Cause("dismiss", "small talk", kin.now())
    with kin.store.write():
        tasks.end(task, TaskState.DISMISSED, cause, kin.world)
    assert (xp(kin), memory(kin), kin.call("bond.figure")["state"]) == (0, [], "idle")
    kin.call("task.close", id=task.id, outcome="completed")
    assert xp(kin) == 10


def test_tokens_are_a_figure_apart(rig, model):
    kin = rig(model.settings)
    for session in ("a", "a", "b"):
        kin.call("session.report", id="1", session=session, tokens=700)
    kin.hear("今天有点累")
    kin.skip(minutes=10)
    used = kin.store.usage.tokens_between(kin.now() - timedelta(1), kin.now() + timedelta(1))
    assert used > 0
    assert (kin.call("bond")["tokens"], xp(kin)) == ({"hosts": 1400, "kin": used}, 0)


def test_kins_own_conversation_earns_by_coming_back_and_not_by_chatter(rig):
    kin, earned = rig(), []
    for hours in (0, 0.1, 2, 2, 3, 0.1, 12):
        kin.skip(hours=hours)
        kin.chat("在吗")
        earned.append(xp(kin))
    assert (earned, stats(kin)["sessions"]) == ([5, 5, 5, 5, 7, 7, 12], 2)


def test_a_session_that_a_host_started_is_not_counted_again(rig):
    kin = rig()
    start(kin)
    kin.chat("在吗")
    assert xp(kin) == 5
    kin.skip(hours=4)
    kin.chat("回来了")
    assert (xp(kin), stats(kin)["sessions"]) == (7, 1)


def test_added_and_historical_messages_earn_nothing(rig):
    kin = rig()
    kin.hear("你好")
    kin.hear("你好", channel="wechat")
    kin.hear("你好", channel="local", historical=True)
    assert (xp(kin), memory(kin)) == (0, [])
    with kin.store.write():
        kin.store.pairings.put(ChannelPairing(id="wechat", account="bot", owner="lin"))
    for channel in ("wechat", "local", "endpoint"):
        kin.hear("你好", channel=channel)
    assert xp(kin) == 0


@pytest.mark.parametrize(
    ("say", "fields", "base", "each"), [("chat", {}, 5, 2), ("hear", {"channel": "local"}, 0, 0)]
)
def test_only_a_compaction_of_kins_own_conversation_earns(rig, say, fields, base, each):
    kin = rig("[continuity]\nwindow_tokens = 1000")
    for number in range(12):
        getattr(kin, say)(f"第{number}件事：" + "今天走了很远的路，看到很多树。" * 6, **fields)
        kin.hear(f"记下第{number}件了", role="kin")
    kin.live(timedelta(minutes=1), minutes=4)
    compactions = len(kin.store.segments.compactions.all())
    assert compactions > 0
    assert xp(kin) == base + each * compactions


def test_forgetting_a_tasks_source_takes_its_title_and_leaves_the_xp(rig):
    kin = rig()
    task = do_task(kin, title="给阿澜挑生日礼物")
    kin.call("source.forget", source_id=task["evidence_ids"][0])
    assert (xp(kin), memory(kin)[0]) == (10, "[12:00] 完成任务（第 1 个）")
    kin.settle()
    assert not any("阿澜".encode() in each.read_bytes() for each in kin.home.path.glob("kin.db*"))
