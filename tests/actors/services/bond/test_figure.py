from datetime import datetime, timedelta

import pytest

from kind.protocol import METHODS
from tests.actors.services.bond.steps import EN, do_task, open_task, report, start


def poses(kin):
    """Each state from now on, with the seconds until it ends."""
    figure, now = kin.call("bond.figure"), kin.now()
    return [
        (
            each["state"],
            each["until"] and (datetime.fromisoformat(each["until"]) - now).total_seconds(),
        )
        for each in (figure, *figure["then"])
    ]


SETBACK = [("error", 4), ("disappointed", 10)]


@pytest.mark.parametrize(
    ("event", "shown"),
    [
        (start, [("welcome", 6)]),
        (lambda kin: start(kin, "resume"), []),
        (do_task, [("celebrate", 6)]),
        (lambda kin: do_task(kin, "failed"), SETBACK),
        (lambda kin: report(kin, "error"), SETBACK),
        (
            lambda kin: (kin.call("bond.import", xp=45), start(kin)),
            [("welcome", 6), ("celebrate", 12)],
        ),
        (lambda kin: kin.call("bond.touch", action="feed"), [("eat", 1.5), ("joy", 3.1)]),
        (lambda kin: kin.call("bond.touch", action="play"), [("play", 1.5), ("joy", 3.1)]),
    ],
)
def test_each_emote_passes(rig, event, shown):
    kin = rig()
    event(kin)
    assert poses(kin) == [*shown, ("idle", None)]
    kin.skip(seconds=12)
    assert poses(kin) == [("idle", None)]


def test_lengths_are_settings_and_the_queued_emote_takes_its_turn(rig):
    kin = rig("[bond]\nerror_seconds = 1\ndisappointed_seconds = 2")
    open_task(kin)
    report(kin, "error")
    kin.skip(seconds=1)
    assert poses(kin) == [("disappointed", 2), ("working", None)]


def test_it_waits_or_thinks_while_any_session_does(rig):
    kin = rig()
    report(kin, "running", session="a")
    report(kin, "running", session="b")
    assert report(kin, "waiting", session="c")["state"] == "wait"
    assert report(kin, "ended", session="c")["state"] == "think"
    assert report(kin, "finished", session="a")["state"] == "think"
    assert report(kin, "finished", session="b")["state"] == "idle"


def test_a_session_that_is_never_ended_lapses(rig):
    kin = rig()
    report(kin, "waiting", session="a")
    kin.skip(minutes=110)
    report(kin, "running", session="b")
    assert poses(kin) == [("wait", 600), ("think", 1800), ("idle", None)]
    kin.skip(minutes=30)
    assert poses(kin) == [("idle", None)]


def test_a_late_repeat_of_a_report_starts_nothing_again(rig):
    kin = rig()
    kin.call("session.report", id="first", state="running")
    report(kin, "finished")
    assert kin.call("session.report", id="first", state="running")["state"] == "idle"


def test_a_finished_turn_shows_a_bubble_for_a_while(rig):
    kin = rig(EN)
    bubble = report(kin, "finished")["bubble"]
    assert bubble == {"text": "Over to you", "until": "2026-03-02T04:00:04Z"}
    kin.skip(seconds=4)
    assert kin.call("bond.figure")["bubble"] is None


def test_it_thinks_over_its_own_reply_and_then_shows_the_bubble(rig, model):
    kin = rig(model.settings + "\n[conversation]\nmerge_bursts = false")
    kin.call("chat.send", id="1", text="在吗")
    assert poses(kin) == [("welcome", 6), ("think", None)]
    kin.settle()
    assert poses(kin)[-1] == ("idle", None)
    assert kin.call("bond.figure")["bubble"]


def test_a_touch_says_a_line_of_the_pool_and_changes_no_number(rig):
    kin = rig('[bond]\nfeed_lines = ["{小鱼干}！"]')
    before = kin.call("bond")
    kin.skip(minutes=1)
    fed, played = (kin.call("bond.touch", action=action) for action in ("feed", "play"))
    assert (fed["line"], fed["hearts"]) == ("{小鱼干}！", True)
    assert played["line"] in ("接住了！", "这局算你赢", "歇一会儿真好")
    assert kin.call("bond") == before


def test_it_hides_in_a_home_that_is_not_set_up_and_then_shows_the_latest_moment(rig):
    kin = rig(None)
    assert kin.call("bond.figure")["hidden"]
    start(kin)
    figure = kin.call("bond.figure")
    assert (figure["hidden"], figure["moment"]) == (False, "[12:00] 新会话（第 1 个）")


def test_it_sleeps_when_the_owner_usually_does(rig):
    kin = rig(at="2026-03-06T03:00:00+08:00")
    assert poses(kin) == [("idle", None)]
    for day in range(1, 5):
        for hour in (6, 10, 14, 19):
            kin.hear(
                "嗯", at=(kin.now() + timedelta(days=-day, hours=hour)).isoformat(), historical=True
            )
    assert poses(kin) == [("sleep", None)]
    open_task(kin)
    assert poses(kin) == [("working", None)]


def test_a_model_can_only_read_the_bond():
    tools = {name for name, method in METHODS.items() if method.tool}
    earning = ("bond", "session", "task.close", "task.report", "chat.send", "message.add")
    assert {name for name in tools if name.startswith(earning)} == {"bond", "bond.moments"}
