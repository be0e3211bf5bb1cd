import pytest

from config.dimensions import Dimension as D
from config.settings import Settings
from kind.mind.affect import expression
from kind.mind.affect.scores import at_rest
from kind.mind.affect.signals import Signal
from tests.kind.judge.situations import NOW, SETTINGS, at

FLIRTING = Settings(affect={"flirting": True})


def hints(signal=None, settings=SETTINGS, needs_review=False, **scores):
    curves = {each: at_rest(each, settings.affect, NOW) for each in D}
    for name, score in scores.items():
        cited = (f"src_{name}",)
        curves[name] = curves[name].replace(
            start=score, evidence_ids=cited, needs_review=needs_review
        )
    signals = [Signal(id=signal, since=NOW, until=at("03-05 10:00"))] if signal else []
    return expression.hints(curves, signals, settings, NOW)


def keys(**state):
    return [hint.key for hint in hints(**state)]


def test_a_baseline_is_not_a_feeling():
    assert keys(settings=Settings(affect={"baselines": {"mood": 90}})) == []


def test_a_hint_carries_its_dimensions_and_evidence():
    (hint,) = hints(worry=50)
    assert (hint.dimensions, hint.evidence_ids) == ((D.WORRY,), ("src_worry",))


def test_a_blend_outranks_single_scores_and_a_dimension_speaks_once():
    assert keys(worry=50, longing=70, playfulness=90) == ["playful_longing", "worried"]


def test_grave_worry_leaves_no_room_for_jokes():
    assert keys(worry=100, longing=70, playfulness=90) == ["afraid_for_them", "longing"]


def test_the_three_largest_shifts_are_kept():
    found = keys(worry=90, care=80, sharing=95, anticipation=80)
    assert found == ["afraid_for_them", "eager_to_share", "expectant"]


def test_flirtation_needs_consent():
    assert keys(flirtation=90) == []
    assert keys(flirtation=90, settings=FLIRTING) == ["flirtatious"]


@pytest.mark.parametrize("signal", ["serious", "busy"])
def test_a_serious_or_busy_owner_suspends_flirtation_and_possessiveness(signal):
    assert keys(signal=signal, settings=FLIRTING, flirtation=90, possessiveness=90) == []


def test_danger_leaves_only_the_safety_hint():
    assert keys(signal="danger", playfulness=100, mood=100, grievance=90) == ["safety"]


def test_a_score_under_review_gives_no_hint():
    assert keys(worry=90, needs_review=True) == []
