"""What growth has settled reaches every reader, marked as what it is."""

import pytest

from actors.services.growth import rebase
from config.dimensions import Dimension
from kind.client import KinError
from kind.mind.growth.records import Change, ChangeState, Parameter, Trait, TraitState
from kind.mind.history import Cause

ENGLISH = 'language = "en"\n'


def cause(kin, *source_ids):
    evidence = list(kin.store.sources.by_ids(source_ids).values())
    return Cause("create", "borne out", kin.clock.now(), evidence)


def trait(kin, text="asks about details", state=TraitState.ESTABLISHED):
    said, ledger = (
        kin.hear("you always want to know more", historical=True),
        kin.store.growth.traits,
    )
    with kin.store.write():
        entry = Trait(id=ledger.new_id(), text=text, state=state, created_at=kin.clock.now())
        return ledger.save(entry, cause(kin, said))


def grow(kin, dimension="mood", step=2, parameter=Parameter.BASELINE):
    root, ledger = trait(kin), kin.store.growth.changes
    change = Change(
        id=ledger.new_id(),
        trait_id=root.id,
        dimension=dimension,
        parameter=parameter,
        step=step,
        state=ChangeState.APPLIED,
        proposed_at=kin.clock.now(),
    )
    with kin.store.write():
        why = cause(kin, *root.evidence_ids)
        change = ledger.save(change, why)
        rebase.rebase(Dimension(dimension), why, kin.world)
    return change


def view(kin, dimension="mood"):
    return kin.call("state")["dimensions"][dimension]


def block(kin):
    return kin.call("context", query="weather")["text"]


def test_a_live_curve_goes_on_from_its_value_and_its_history_stays(rig):
    kin = rig()
    kin.feel(mood=85)
    kin.skip(hours=2)
    felt, [earlier] = view(kin), kin.call("why", subject="mood")["steps"]
    change = grow(kin)
    assert view(kin) == felt | {"value": 75, "baseline": 67, "target": 67}
    kin.skip(hours=2)
    assert kin.score("mood") == 71
    explained = kin.call("why", subject="mood")
    assert explained["steps"][0] == earlier
    assert [each["id"] for each in explained["rests_on"]] == [change.id]


def test_a_drive_outlasts_a_rebase(rig):
    kin = rig()
    kin.feel(curiosity=50, motivations={"curiosity": {"target": 90, "half_life_minutes": 60}})
    kin.skip(hours=1)
    grow(kin, "curiosity")
    kin.skip(hours=1)
    assert kin.score("curiosity") == 80


def test_a_later_event_fades_as_growth_has_it(rig):
    kin = rig()
    grow(kin)
    grow(kin, step=10, parameter=Parameter.HALF_LIFE)
    kin.feel(mood=87)
    kin.skip(hours=2.2)
    assert kin.score("mood") == 77
    assert "mood baseline 65 to 67, mood half-life 2 to 2.2 h" in block(kin)


@pytest.mark.parametrize("moved", [False, True])
def test_a_grown_baseline_is_never_shown_as_a_feeling(rig, moved):
    kin = rig(ENGLISH + "[affect.baselines]\ncloseness = 86\n")
    if moved:
        kin.feel(closeness=86)
    for _ in range(2):
        grow(kin, "closeness")
    assert "(tendencies, not feelings): closeness baseline 86 to 90" in block(kin)
    assert "\nstate:" not in block(kin)
    assert "\nhint:" not in block(kin)
    if not moved:
        assert view(kin, "closeness")["basis"] == "role_default"
        assert "growth has moved" in kin.call("why", subject="closeness")["summary"]


@pytest.mark.parametrize("forgotten", [False, True])
@pytest.mark.parametrize("felt_first", [False, True])
def test_a_curve_turns_back_when_its_change_lapses(rig, forgotten, felt_first):
    kin = rig()
    if felt_first:
        kin.feel(mood=85)
    [said] = grow(kin).evidence_ids
    if not felt_first:
        kin.feel(mood=85)
    if forgotten:
        kin.call("source.forget", source_id=said)
    else:
        kin.call("source.correct", id="fix", subject=said, text="I meant my sister")
    kin.skip(seconds=0)
    state = kin.call("state")
    assert (state["traits"], state["grown"]) == ([], [])
    assert (view(kin)["value"], view(kin)["baseline"], view(kin)["needs_review"]) == (85, 65, False)
    kin.skip(minutes=1)
    assert kin.call("state")["revision"] == state["revision"]


def test_only_established_traits_are_given_and_none_in_danger(rig):
    kin = rig()
    settled, guess = trait(kin), trait(kin, "likes puns", TraitState.HYPOTHESIS)
    assert [each["id"] for each in kin.call("state")["traits"]] == [settled.id]
    context = kin.call("context", query="weather")
    assert f"established trait ({settled.id}, " in context["text"]
    assert "puns" not in context["text"]
    assert context["source_ids"] == list(settled.evidence_ids)

    choice = {"text": "ask", "reason": "a test", "evidence_ids": settled.evidence_ids}
    kin.call("choice.state", request=choice | {"command_id": "a", "rests_on": [settled.id]})
    assert kin.call("state")["expression"]["choice"]
    with pytest.raises(KinError, match="not current"):
        kin.call("choice.state", request=choice | {"command_id": "b", "rests_on": [guess.id]})
    kin.hear("我不想活了")
    assert "trait" not in block(kin)


def test_a_model_is_told_of_traits_and_grown_baselines(rig, model):
    kin = rig(model.settings)
    grow(kin)
    kin.chat("hello")
    kin.skip(seconds=30)
    for task in ("reply", "appraise"):
        briefing = model.briefings[task][-1]
        assert [each["text"] for each in briefing["established_traits"]] == ["asks about details"]
        assert briefing["moved_by_growth"] == ["mood baseline 65 to 67"]
        assert briefing["baselines"]["mood"] == 67


def test_why_names_a_change_and_its_trait(rig):
    kin = rig(ENGLISH)
    explained = kin.call("why", subject=grow(kin).id)
    assert explained["summary"].lower() == "baseline of mood 65 → 67 (in force)"
    assert explained["rests_on"][0]["summary"] == "asks about details (established)"
    assert kin.call("why", subject="about details")["kind"] == "trait"
