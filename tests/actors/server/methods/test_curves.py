"""Curves drawn from history read as the scores did at the time."""

from datetime import datetime

import pytest

from kind.client import KinError


def drawn(kin, dimension, days=1):
    history = kin.call("affect.history", days=days, dimensions=[dimension])
    [series] = history["series"]
    points = zip(series["values"], series["baselines"], strict=True)
    return dict(zip(map(datetime.fromisoformat, history["times"]), points, strict=True))


def test_each_point_is_what_the_score_was_then(rig):
    kin, seen = rig(), {}
    drive = {"initiative": {"target": 90, "half_life_minutes": 60}}
    for value, motivations in [(70, None), (20, drive), (20, None), (60, drive), (45, None)]:
        kin.feel(initiative=value, motivations=motivations)
        for _ in range(3):
            seen[kin.now()] = kin.score("initiative")
            kin.clock.advance(3 * 3600)
    points = drawn(kin, "initiative")
    inside = {at: score for at, score in seen.items() if at in points}
    assert len(inside) == 8
    assert {at: points[at][0] for at in inside} == pytest.approx(inside, abs=0.01)


def test_a_step_is_sharp_and_nothing_is_drawn_before_the_first(rig):
    kin = rig()
    said = kin.hear("有点担心", historical=True)
    kin.feel(said, worry=70)
    kin.clock.advance(12 * 3600)
    values = [value for value, _ in drawn(kin, "worry").values()]
    assert values[:120] == [None] * 120
    assert (values[120], values[121], values[-1]) == (10, 70, 40)
    [event] = kin.call("affect.history")["events"]
    assert event["said"]["source_id"] == said
    assert event["moves"] == [{"dimension": "worry", "before": 10, "after": 70}]


def test_a_rise_and_a_fall_in_one_instant_are_both_drawn(rig):
    kin = rig()
    kin.feel(initiative=90)
    kin.feel(initiative=20)
    assert [value for value, _ in drawn(kin, "initiative").values()][-4:] == [35, 90, 90, 20]


def test_earlier_history_keeps_the_baseline_that_it_had(rig):
    kin = rig()
    kin.feel(worry=70)
    kin.clock.advance(12 * 3600)
    then = kin.now()
    kin.clock.advance(18 * 3600)
    kin.write_settings("[affect.baselines]\nworry = 30")
    kin.daemon.reloader.reload()
    kin.feel(worry=50)
    points = drawn(kin, "worry")
    assert (points[then], points[kin.now()]) == ((40, 10), (50, 30))


def test_those_that_moved_most_are_drawn_and_the_points_are_bounded(rig):
    kin = rig()
    kin.feel(focus=61, care=90, worry=90)
    for n in range(70):
        kin.clock.advance(61)
        kin.feel(mood=10 + 80 * (n % 2))
    history = kin.call("affect.history")
    assert [each["dimension"] for each in history["series"]] == ["mood", "worry", "care"]
    assert len(history["events"]) == 60
    assert len(history["times"]) <= 361
    with pytest.raises(KinError, match="days"):
        kin.call("affect.history", days=400)


def test_a_forgotten_event_leaves_the_curve(rig):
    kin = rig()
    said = kin.hear("有个秘密", historical=True)
    kin.feel(
        said, initiative=90, motivations={"initiative": {"target": 99, "half_life_minutes": 180}}
    )
    kin.call("source.forget", source_id=said)
    assert kin.call("affect.history")["series"] == []
    kin.clock.advance(3600)
    kin.feel(initiative=55)
    kin.clock.advance(2 * 3600)
    values = [value for value, _ in drawn(kin, "initiative").values() if value]
    assert (max(values), values[-1]) == (55, 45)


def moves(kin, *values):
    """A move of initiative each hour, each on a source of its own."""
    sources = []
    for value in values:
        sources.append(kin.hear(f"第 {value} 件事", historical=True))
        kin.feel(sources[-1], initiative=value)
        kin.clock.advance(3600)
    return sources


def test_forgetting_the_last_event_leaves_the_course_that_the_others_gave(rig):
    kin = rig()
    first, second = moves(kin, 15, 55)
    course, score = drawn(kin, "initiative"), kin.score("initiative")
    last = kin.hear("有个秘密", historical=True)
    drive = {"initiative": {"target": 99, "half_life_minutes": 180}}
    kin.feel(last, initiative=70, motivations=drive)
    revision = kin.call("state")["revision"]

    kin.call("source.forget", source_id=last)
    state = kin.call("state")
    now = state["dimensions"]["initiative"]
    assert drawn(kin, "initiative") == course
    assert (now["value"], now["evidence_ids"], now["needs_review"]) == (score, [second], False)
    assert state["revision"] > revision
    kin.call("source.forget", source_id=second)
    assert [each["said"]["source_id"] for each in kin.call("affect.history")["events"]] == [first]


@pytest.mark.parametrize("change", ["forgotten", "corrected"])
def test_a_score_never_goes_back_to_rest_on_words_that_no_longer_stand(rig, change):
    kin = rig()
    first, second, last = moves(kin, 15, 55, 25)
    if change == "forgotten":
        kin.call("source.forget", source_id=second)
    else:
        kin.call("source.correct", id="fix", subject=second, text="不是这样")
    kin.call("source.forget", source_id=last)
    now = kin.call("state")["dimensions"]["initiative"]
    expected = ([first], False) if change == "forgotten" else ([second], True)
    assert (now["evidence_ids"], now["needs_review"]) == expected
