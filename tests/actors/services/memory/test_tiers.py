from datetime import timedelta

import pytest

from actors.services.memory import tiers
from kind.client import KinError
from kind.mind.tiers import replay_is_due

ON = '[memory]\ntiers = "on"'


def said(kin, text, days_ago):
    at = kin.now() - timedelta(days=days_ago)
    return kin.hear(text, historical=True, at=at.isoformat())


def memory(kin, source_id):
    return kin.call("tiers", source_id=source_id)["memory"]


def teas(kin):
    return [said(kin, f"oolong {n}", 200 + 3 * n) for n in range(8)]


def offered(kin, among):
    return [each for each in kin.call("context", query="oolong")["source_ids"] if each in among]


def observe(kin, days=7):
    """Each day the owner asks after one old memory, and the host uses it."""
    for _ in range(days):
        word = kin.new_id().replace("test-", "topic")
        old = said(kin, word, 100)
        kin.call("memory.used", source_ids=[old], evidence_id=kin.hear(word))
        kin.skip(days=1)


@pytest.mark.parametrize(("days", "tier"), [(29, "hot"), (31, "warm"), (89, "warm"), (91, "cold")])
def test_a_memory_cools_with_the_days(rig, days, tier):
    kin = rig()
    assert memory(kin, said(kin, "oolong", days))["tier"] == tier
    assert kin.call("tiers")["counts"] == {"hot": 0, "warm": 0, "cold": 0} | {tier: 1}


def test_being_found_is_no_use(rig):
    kin = rig()
    old = said(kin, "oolong", 200)
    assert kin.call("recall", query="oolong")["hits"]
    assert offered(kin, [old])
    assert memory(kin, old) == {"source_id": old, "tier": "cold", "uses": []}


def test_a_report_counts_once_for_its_message(rig):
    kin = rig()
    old, reply = said(kin, "oolong", 200), kin.hear("you liked oolong", role="kin")
    reports = [kin.call("memory.used", source_ids=[old, old], evidence_id=reply) for _ in range(2)]
    assert [each["counted"] for each in reports] == [1, 0]
    assert [use["evidence_id"] for use in memory(kin, old)["uses"]] == [reply]
    assert kin.call("tiers")["counts"] == {"hot": 2, "warm": 0, "cold": 0}
    for evidence, cause in (("src_none", "not a known source"), (old, "its own use")):
        with pytest.raises(KinError, match=cause):
            kin.call("memory.used", source_ids=[old], evidence_id=evidence)


def test_a_citation_and_a_reading_each_count_once_an_occasion(rig):
    kin = rig()
    old = said(kin, "oolong", 200)
    kin.feel(old, mood=70, worry=40)
    kin.skip(minutes=1)
    tiers.record_read(kin.world, old), tiers.record_read(kin.world, old)
    assert [use["kind"] for use in memory(kin, old)["uses"]] == ["cited", "read"]
    assert memory(kin, old)["tier"] == "hot"


def test_appraising_a_new_message_is_no_use_of_it(rig):
    kin = rig()
    assert memory(kin, kin.hear("明天面试，好紧张"))["uses"] == []


def test_a_passed_trial_changes_nothing_without_consent(rig):
    kin = rig()
    old = teas(kin)
    observe(kin)
    assert kin.call("tiers")["obstacles"] == ["consent"]
    assert len(offered(kin, old)) == 8


def test_days_without_the_owner_are_not_observed(rig):
    kin = rig(ON)
    observe(kin, 2)
    kin.live(step=timedelta(days=1), days=9)
    assert kin.call("tiers")["observed_days"] == 2


def test_a_replay_of_nothing_proves_nothing(rig):
    kin = rig(ON)
    for _ in range(7):
        kin.hear("hello")
        kin.skip(days=1)
    assert kin.call("tiers")["obstacles"] == ["queries"]


def test_active_tiers_thin_the_context_spare_the_search_and_can_be_undone(rig):
    kin = rig(ON)
    old = teas(kin)
    observe(kin, 6)
    assert len(offered(kin, old)) == 8
    observe(kin, 1)
    assert kin.call("tiers")["active"]
    assert len(offered(kin, old)) == 3
    assert set(old) <= {
        hit["source_id"] for hit in kin.call("recall", query="oolong", limit=30)["hits"]
    }
    kin.call("tiers.undo")
    observe(kin, 8)
    assert len(offered(kin, old)) == 8
    kin.call("tiers.restart")
    observe(kin)
    assert len(offered(kin, old)) == 3


def test_a_loss_in_the_replay_keeps_the_tiers_from_acting(rig):
    kin = rig(ON)
    old = teas(kin)
    worst = offered(kin, old)[-1]
    kin.call("memory.used", source_ids=[worst], evidence_id=kin.hear("oolong"))
    observe(kin)
    trial = kin.call("tiers")
    assert (trial["obstacles"], trial["replay"]["losses"]) == (["losses"], 1)
    assert len(offered(kin, old)) == 8


def test_switched_off_no_trial_runs(rig):
    kin = rig('[memory]\ntiers = "off"')
    observe(kin)
    assert (kin.call("tiers")["observed_days"], kin.call("tiers")["replay"]) == (0, None)


@pytest.mark.parametrize(("setting", "days"), [("on", range(7, 16)), ("trial", [7, 14])])
def test_a_trial_that_only_observes_is_replayed_weekly(setting, days):
    assert [day for day in range(16) if replay_is_due(day, setting)] == list(days)
