from datetime import timedelta

import pytest

from config.dimensions import DEFAULTS
from config.dimensions import Dimension as D
from config.settings import Affect
from kind.errors import Invalid
from kind.mind.affect import scores
from kind.mind.affect.scores import Motivation
from kind.mind.sources import Role
from tests.kind.judge.situations import NOW, source

HOUR = timedelta(hours=1)
USUAL = Affect()
DRIVE = Motivation(target=95, half_life_minutes=60)


def moved(dimension, value, motivation=None, role=Role.OWNER, settings=USUAL):
    rest = scores.at_rest(dimension, settings, NOW)
    return scores.move(rest, value, motivation, [source("…", role=role)], settings, NOW)


@pytest.mark.parametrize("dimension", D)
def test_a_score_goes_halfway_to_its_baseline_in_a_half_life(dimension):
    _, baseline, hours = DEFAULTS[dimension]
    assert moved(dimension, 100).value(NOW + hours * HOUR) == (100 + baseline) / 2


def test_a_clock_set_back_amplifies_nothing():
    assert moved(D.WORRY, 50).value(NOW - 48 * HOUR) == 50


def test_an_event_keeps_the_parameters_that_it_used():
    settings = Affect(baselines={"worry": 20}, half_life_hours={"worry": 1})
    curve = moved(D.WORRY, 60, settings=settings)
    assert curve.value(NOW + HOUR) == 40
    again = scores.move(curve, 60, None, [source("…")], USUAL, NOW + HOUR)
    assert (again.before, again.value(NOW + 13 * HOUR)) == (40, 35)


@pytest.mark.parametrize(("value", "an_hour_on"), [(55, 75), (None, 65)])
def test_a_drive_starts_from_the_value_set_or_else_the_current_one(value, an_hour_on):
    assert moved(D.INITIATIVE, value, DRIVE).value(NOW + HOUR) == an_hour_on


def test_a_drive_lapses_after_four_half_lives_and_the_value_goes_on_from_there():
    curve = moved(D.INITIATIVE, 15, DRIVE)
    assert curve.drive_at(NOW + 4 * HOUR) is None
    assert [curve.value(NOW + n * HOUR) for n in (4, 6)] == [90, 62.5]


def test_a_later_event_does_not_prolong_a_drive():
    curve = moved(D.INITIATIVE, 15, DRIVE)
    later = scores.move(curve, 40, None, [source("…")], USUAL, NOW + HOUR)
    assert later.drive.lapses_at == NOW + 4 * HOUR


def test_evidence_that_has_been_used_moves_nothing():
    with pytest.raises(Invalid, match="already been moved"):
        scores.move(moved(D.MOOD, 80), 90, None, [], USUAL, NOW)


@pytest.mark.parametrize("role", [Role.KIN, Role.INTERNAL])
@pytest.mark.parametrize("dimension", [D.GRIEVANCE, D.POSSESSIVENESS, D.REASSURANCE])
def test_only_the_owners_words_raise_what_could_become_a_reproach(dimension, role):
    with pytest.raises(Invalid, match="message from the owner"):
        moved(dimension, 60, role=role)
    assert moved(dimension, 5, role=role).start == 5


def test_scores_are_compared_rounded_halves_up():
    assert scores.reaches(74.5, 75)
    assert not scores.reaches(74.49, 75)
