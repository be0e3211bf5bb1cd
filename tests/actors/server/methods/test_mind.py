import pytest

from kind.client import KinError
from tests.support.fakes.proposals import cited, concern

DESIRE = {
    "action": "create",
    "kind": "contact",
    "topic": "exam",
    "content": "Wish them luck",
    "strength": 50,
    "expires_at": "2026-03-04T00:00Z",
    "completion": "said",
}


@pytest.fixture
def kin(rig):
    return rig()


@pytest.fixture(params=["affect.record", "desire.manage", "concern.manage"])
def write(request, kin):
    """Each of the three writes, as one command whose fields a test may change."""
    said = kin.hear("I have an exam", historical=True)
    name, command = {
        "affect.record": ("event", {"values": {"worry": 50}, **cited(said)}),
        "desire.manage": ("request", DESIRE | cited(said)),
        "concern.manage": ("request", concern(said)),
    }[request.param]

    def call(beside=None, **fields):
        params = {name: command | {"command_id": "c"} | fields} | (beside or {})
        return kin.call(request.param, **params)

    return call


def test_a_repeat_gives_the_first_result_and_other_content_conflicts(kin, write):
    first = write(expected_revision=0, agent_version="host 2")
    assert write(expected_revision=0) == first
    with pytest.raises(KinError, match="conflict: command_id"):
        write(reason="another")
    [change] = kin.call("state", history=100)["history"]
    assert (change["judge"], change["agent_version"]) == ("host", "host 2")


def test_a_refused_write_leaves_no_trace_and_its_id_free(kin, write):
    future = kin.hear("later", at="2027-01-01T00:00Z", historical=True)
    for fields, cause in [
        ({"scope": {"project": "work"}}, "scope.project"),
        ({"beside": {"scope": {"world": "dream"}}}, "scope.world"),
        ({"evidence_ids": ["src_none"]}, "not a known source"),
        ({"evidence_ids": [future]}, "from the future"),
        ({"evidence_ids": []}, "evidence_ids"),
        ({"expected_revision": 99}, "does not exist"),
    ]:
        with pytest.raises(KinError, match=cause):
            write(**fields)
    assert kin.call("state")["revision"] == 0
    assert write(scope=kin.call("state")["scope"])["revision"] == 1


def test_a_stale_revision_conflicts_only_on_a_row_that_changed(kin):
    said = kin.hear("news", historical=True)
    kin.feel(mood=20)
    desire_id = kin.want("say hello")
    opened = kin.call("concern.manage", request=concern(said, command_id="open"))
    stale = {"command_id": "stale", "expected_revision": 0, **cited(said)}
    ease = {"action": "ease", "concern_id": opened["concern_id"]}
    for method, params in [
        ("affect.record", {"event": stale | {"values": {"care": 99, "mood": 99}}}),
        ("desire.manage", {"request": stale | {"action": "abandon", "desire_id": desire_id}}),
        ("concern.manage", {"request": stale | ease}),
    ]:
        with pytest.raises(KinError, match="conflict"):
            kin.call(method, **params)
    assert kin.call("state")["revision"] == opened["revision"]
    assert kin.call("affect.record", event=stale | {"values": {"care": 99}})["moved"] == ["care"]


def test_a_score_fades_by_its_half_life_and_reading_writes_nothing(kin):
    said = kin.hear("news", historical=True)
    kin.feel(said, mood=25)
    kin.clock.advance(2 * 3600)
    written = kin.store.db.execute("SELECT total_changes()").fetchone()
    dimensions = kin.call("state", history=5, query="news")["dimensions"]
    assert kin.store.db.execute("SELECT total_changes()").fetchone() == written
    mood, care = dimensions["mood"], dimensions["care"]
    assert (mood["value"], mood["basis"], mood["evidence_ids"]) == (45, "event_inferred", [said])
    assert (len(dimensions), care["value"], care["basis"]) == (20, 65, "role_default")


def test_a_drive_starts_from_its_events_value_and_lapses(kin):
    kin.feel(initiative=10, motivations={"initiative": {"target": 50, "half_life_minutes": 20}})
    kin.skip(minutes=20)
    view = kin.call("state")["dimensions"]["initiative"]
    assert (view["value"], view["target"]) == (30, 50)
    kin.skip(minutes=60)
    view = kin.call("state")["dimensions"]["initiative"]
    assert (view["value"], view["target"]) == (47.5, 35)


def test_a_host_cannot_use_a_source_twice_or_make_silence_a_grievance(kin):
    said, own = kin.hear("news", historical=True), kin.hear("no word", role="kin")
    kin.feel(said, mood=25)
    assert kin.feel(said, mood=5, care=90)["moved"] == ["care"]
    with pytest.raises(KinError, match="only on a message from the owner"):
        kin.feel(own, grievance=60)
    assert kin.feel(own, grievance=0)["moved"] == ["grievance"]


def test_an_event_with_no_values_queues_an_appraisal(kin):
    assert kin.feel(kin.hear("好紧张", historical=True))["queued"]
    assert kin.call("state")["pending"]
    kin.settle()
    assert kin.score("worry") > 10


def test_live_duplicates_merge_and_a_finished_desire_is_final(kin):
    desire_id = kin.want("Say hello")
    assert kin.want("say hello!") == desire_id
    assert kin.move_desire(desire_id, "complete")["state"] == "completed"
    with pytest.raises(KinError, match="completed"):
        kin.move_desire(desire_id, "resume")
