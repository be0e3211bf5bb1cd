from datetime import timedelta

import pytest

from kind.errors import Invalid
from kind.mind import concerns
from kind.mind.concerns import ConcernMove, ConcernState
from tests.kind.judge.situations import NOW, SETTINGS, appraise

HOUR = timedelta(hours=1)


@pytest.fixture
def opening():
    return appraise("明天下午三点面试").concerns[0].replace(intensity=80)


@pytest.fixture
def concern(opening):
    return concerns.create("con_1", opening, NOW)


def after(concern, action, now=NOW, **changes):
    move = ConcernMove(
        action=action, concern_id=concern.id, evidence_ids=["src_1"], reason="said", **changes
    )
    return concerns.apply(concern, move, SETTINGS.concerns, now)


def test_intensity_holds_twelve_hours_and_then_halves_every_two_days(concern):
    felt = [concern.intensity_at(NOW + n * HOUR, SETTINGS.concerns) for n in (0, 12, 60, 108)]
    assert felt == [80, 80, 40, 20]


def test_easing_halves_what_is_felt_now(concern):
    eased = after(concern, "ease", NOW + 60 * HOUR)
    assert (eased.state, eased.intensity) == ("easing", 20)


@pytest.mark.parametrize(
    ("state", "action"),
    [("resolved", "update"), ("resolved", "ease"), ("archived", "resolve"), ("active", "reopen")],
)
def test_a_move_that_the_state_does_not_allow_is_refused(concern, state, action):
    with pytest.raises(Invalid, match=f"cannot {action} a concern that is {state}"):
        after(concern.replace(state=ConcernState(state)), action)


@pytest.mark.parametrize(("first", "reopened"), [("update", 0), ("resolve", 1), ("archive", 1)])
def test_creating_a_known_key_updates_or_reopens(concern, opening, first, reopened):
    again = concerns.apply(after(concern, first), opening, SETTINGS.concerns, NOW)
    assert (again.state, again.reopened) == ("active", reopened)


def test_a_concern_falls_due_once_and_only_while_it_is_open_and_sound(concern):
    due = concern.due_at
    assert concern.is_due(due)
    assert not concern.is_due(due - HOUR)
    others = [
        concern.replace(fell_due=True),
        concern.replace(needs_review=True),
        after(concern, "resolve"),
    ]
    assert not any(each.is_due(due) for each in others)


@pytest.mark.parametrize(("hours", "again"), [(24, True), (-1, False)])
def test_only_a_new_time_in_the_future_is_asked_about_again(concern, hours, again):
    now = concern.due_at + 3 * HOUR
    moved = after(concern.replace(fell_due=True), "update", now, due_at=now + hours * HOUR)
    assert moved.is_due(now + 48 * HOUR) is again


def test_an_incomplete_move_names_what_it_lacks():
    with pytest.raises(ValueError, match="resolve needs concern_id"):
        ConcernMove(action="resolve", evidence_ids=["src_1"], reason="said")
