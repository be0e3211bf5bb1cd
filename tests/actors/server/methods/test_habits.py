"""Preferences that the owner sets by hand, and the tokens of recent days."""

import pytest

from kind.client import KinError


def holds(kin):
    return [reason["code"] for reason in kin.call("why")["reasons"]]


def test_a_preference_set_by_hand_holds_invents_no_words_and_is_undone_once(rig):
    kin = rig()
    sources = kin.call("status")["sources"]
    for _ in range(2):
        habit = kin.call("habits.set", name="quiet_hours", value="11:00-13:00")
    assert (habit["judge"], habit["evidence_ids"]) == ("owner", [])
    assert kin.call("status")["sources"] == sources
    assert "quiet_hours" in holds(kin)
    kin.call("habits.undo", name="quiet_hours")
    assert "quiet_hours" not in holds(kin)


def test_a_bad_value_is_refused_with_the_form_that_it_takes(rig):
    with pytest.raises(KinError, match="daily_limit takes a number"):
        rig().call("habits.set", name="daily_limit", value="-1")


def test_tokens_are_counted_by_the_homes_days(rig, model):
    kin = rig(f'timezone = "Asia/Shanghai"\n{model.settings}', at="2026-03-02T07:00:00+08:00")
    kin.chat("早")
    used = kin.call("status")["budget"]["used_tokens"]
    kin.clock.advance(24 * 3600)
    days = kin.call("usage.days", days=3)["days"]
    assert used > 0
    assert [day["tokens"] for day in days] == [0, used, 0]
    assert days[1]["start"] == "2026-03-01T16:00:00Z"
