"""The judge proposes, and only what the rules can verify is stored."""

import json
from datetime import timedelta

import pytest

from actors.evaluator.appraisal import MAX_CONFLICTS
from kind.mind.sources import source_id
from tests.support.fakes.model import SPEAK, WAIT, completion
from tests.support.fakes.proposals import cited, concern, moves, score
from tests.support.fakes.server import Response

NEW = source_id("new")


@pytest.fixture
def kin(rig, model):
    return rig(model.settings)


@pytest.fixture
def appraise(kin, model):
    """Has the model answer a new message, and gives the parts that were refused."""

    def run(**sections):
        model.script("appraise", WAIT | sections)
        kin.hear("an earthquake happened", id="new")
        kin.skip(seconds=30)
        return refused(kin)

    return run


def refused(kin):
    return kin.call("state")["last_appraisal"]["refused"]


def subjects(model):
    return [[each["text"] for each in briefing["new"]] for briefing in model.briefings["appraise"]]


def test_a_burst_is_one_appraisal_and_pending_until_then(kin, model):
    for text in "abc":
        kin.hear(text)
        kin.skip(seconds=10)
    assert kin.call("state")["pending"]
    kin.skip(seconds=20)
    assert subjects(model) == [["a", "b", "c"]]
    assert not kin.call("state")["pending"]


def test_a_burst_that_goes_on_is_appraised_within_two_minutes(kin, model):
    for text in "abcdef":
        kin.hear(text)
        kin.skip(seconds=20)
    assert subjects(model) == [list("abcdef")]


def test_only_the_owners_live_words_are_appraised_and_with_both_times(kin, model):
    kin.hear("imported", historical=True)
    kin.hear("my own", role="kin")
    kin.hear("late", at="2026-03-02T08:00+08:00")
    kin.skip(minutes=2)
    [briefing] = model.briefings["appraise"]
    [late] = briefing["new"]
    assert (late["at"], late["recorded_at"]) == ("2026-03-02T08:00+08:00", "2026-03-02T12:00+08:00")
    assert briefing["now"].startswith("2026-03-02T12:02+08:00")


def test_invented_and_unshown_evidence_is_refused_while_the_rest_commits(kin, appraise):
    unshown = kin.hear("long ago", historical=True, at="2020-01-01T00:00Z")
    for _ in range(25):
        kin.hear("chatter", historical=True)
    faults = appraise(
        scores=[score("worry", 80, NEW, "src_made_up"), score("mood", 90, NEW)],
        concerns=[concern(unshown)],
    )
    assert faults == [
        "worry: evidence src_made_up is not a known source",
        f"concern: evidence {unshown} is not a known source",
    ]
    assert (kin.score("worry"), kin.score("mood"), kin.call("state")["concerns"]) == (10, 90, [])


def test_evidence_from_the_future_is_refused_and_appraised_in_its_time(kin, model, appraise):
    future = kin.hear("an earthquake happened later", at="2026-03-02T12:10+08:00")
    assert appraise(scores=[score("worry", 80, NEW, future)]) == [
        f"worry: evidence {future} is from the future"
    ]
    kin.skip(minutes=10)
    assert subjects(model)[-1] == ["an earthquake happened later"]


def test_one_source_moves_a_dimension_once(kin, appraise):
    old = kin.hear("old news", historical=True)
    faults = appraise(
        scores=[score("mood", 80, NEW), score("mood", 99, NEW), score("care", 9, old)]
    )
    assert faults == [
        "mood: mood has already been moved by this evidence",
        "care: it cites nothing new",
    ]
    assert (kin.score("mood"), kin.score("care")) == (80, 65)


@pytest.mark.parametrize(
    "section",
    [
        {"scores": [score("mood", 101, NEW)]},
        {"scores": [score("hunger", 50, NEW)]},
        {"scores": "high"},
        {"mystery": 1},
        {"concerns": [concern(NEW, due_at="2026-03-03T15:00")]},
        {"concerns": [{"action": "resolve", "concern_id": "con_none", **cited(NEW)}]},
        {"desires": [{"action": "start", "desire_id": "des_none", **cited(NEW)}]},
        SPEAK,
    ],
)
def test_an_invalid_section_is_refused_visibly(kin, appraise, section):
    meaning = {"meaning": "news", "confidence": 1, "basis": "explicit", "evidence_ids": [NEW]}
    assert len(appraise(understanding=meaning, **section)) == 1
    [kept] = kin.call("state")["understandings"]
    assert (kept["meaning"], kept["judge"], kept["evidence_ids"]) == ("news", "model:fake", [NEW])


def test_kins_own_words_are_no_explicit_basis(kin, appraise):
    own = kin.hear("you have an exam", role="kin")
    [fault] = appraise(concerns=[concern(own)])
    assert "owner's own words" in fault


def test_a_look_moves_only_drives(kin, model, appraise):
    appraise(look_again_minutes=20)
    model.script("appraise", moves(initiative=60, mood=5, grievance=90))
    kin.skip(minutes=20)
    assert [kin.score(each) for each in ("initiative", "mood", "grievance")] == [60, 65, 10]
    assert len(refused(kin)) == 2
    assert kin.call("status")["sources"] == 1


@pytest.mark.parametrize("dimension", ["grievance", "possessiveness", "reassurance"])
def test_only_the_owner_raises_what_silence_must_not(kin, model, dimension):
    own = kin.hear("they have not written for days", role="kin")
    model.script("appraise", moves(**{dimension: 90}), moves(**{dimension: 80}))
    kin.feel(own)
    kin.settle()
    assert "only on a message from the owner" in refused(kin)[0]
    kin.hear("go away")
    kin.skip(seconds=30)
    assert kin.score(dimension) == 80


@pytest.mark.parametrize(("asked", "minutes"), [(1, 20), (45, 45), (999, 120), (None, 120)])
def test_the_quiet_look_comes_within_its_bounds(kin, model, appraise, asked, minutes):
    appraise(look_again_minutes=asked)
    kin.skip(minutes=minutes - 1)
    assert len(model.briefings["appraise"]) == 1
    kin.skip(minutes=1)
    assert model.briefings["appraise"][1]["occasion"] == "quiet_look"


def test_quiet_looks_rest_during_quiet_hours(rig, model):
    kin = rig(model.settings, at="2026-03-02T23:00+08:00")
    kin.hear("hm")
    kin.live(hours=9, minutes=30)
    assert len(model.briefings["appraise"]) == 1
    kin.skip(minutes=30)
    assert len(model.briefings["appraise"]) == 2


def test_a_drive_that_crosses_the_threshold_asks_once(kin, model):
    kin.feel(motivations={"initiative": {"target": 100, "half_life_minutes": 20}})
    kin.live(timedelta(minutes=5), minutes=80)
    assert [each["occasion"] for each in model.briefings["appraise"]] == ["drive_crossed"]


def propose(kin):
    """Leaves a proposal queued, and not yet committed."""
    kin.hear("something happened")
    kin.clock.advance(30)
    assert kin.step("evaluator")


def interfere(kin, **values):
    added = kin.call("message.add", id=kin.new_id(), role="owner", text="old", historical=True)
    kin.feel(added["source_id"], **values)


@pytest.mark.parametrize(("changed", "calls"), [("mood", 2), ("focus", 1)])
def test_a_proposal_is_made_again_only_if_its_own_row_changed(kin, model, changed, calls):
    model.defaults["appraise"] = moves(mood=90)
    propose(kin)
    assert kin.call("state")["pending"]
    interfere(kin, **{changed: 20})
    kin.settle()
    assert (len(model.requests), kin.score("mood")) == (calls, 90)


def test_a_row_that_keeps_changing_costs_only_its_own_section(kin, model):
    model.defaults["appraise"] = moves(care=90, mood=90)
    propose(kin)
    for _ in range(MAX_CONFLICTS + 1):
        assert kin.score("care") == 65
        interfere(kin, mood=20)
        kin.step("evaluator")
        kin.step("evaluator")
    assert (kin.score("care"), kin.score("mood")) == (90, 20)
    assert "conflict" in refused(kin)[0]


def test_failure_keeps_the_old_state_and_never_falls_back_to_rules(kin, model):
    model.defaults["appraise"] = Response(500)
    kin.hear("好紧张")
    kin.live(hours=3)
    state = kin.call("state")
    assert (state["pending"], state["revision"]) == (True, 0)


@pytest.mark.parametrize(
    "refusal", [completion(None, "content_filter"), Response(400, "Content Exists Risk")]
)
def test_a_content_filter_skips_that_source_and_no_other(kin, model, refusal):
    model.defaults["appraise"] = lambda b: (
        refusal if "TABOO" in json.dumps(b) else moves(mood=90)(b)
    )
    before = kin.hear("before")
    kin.hear("TABOO")
    kin.skip(seconds=30)
    assert kin.call("state")["dimensions"]["mood"]["evidence_ids"] == [before]
    assert kin.call("state")["last_appraisal"]["decision"] == "skipped"

    model.requests.clear()
    after = kin.hear("after")
    kin.skip(seconds=30)
    assert kin.call("state")["dimensions"]["mood"]["evidence_ids"] == [after]
    assert len(model.requests) == 1
    assert kin.call("jobs.list")["jobs"] == []


def test_a_spent_budget_holds_appraisal_until_tomorrow_and_no_reply(rig, model):
    kin = rig(model.settings + "[appraisal]\ndaily_tokens = 150")
    kin.chat("one")
    kin.chat("two")
    kin.live(hours=11)
    budget = kin.call("status")["budget"]
    assert (budget["spent"], list(budget["roles"]), budget["used_tokens"]) == (True, ["reply"], 200)
    assert (len(kin.messages("reply")), len(kin.messages("notice"))) == (2, 1)
    kin.skip(hours=1)
    assert subjects(model) == [["one", "two"]]
