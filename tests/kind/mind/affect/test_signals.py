import pytest

from kind.errors import Invalid
from kind.mind.affect import signals
from kind.mind.affect.signals import SignalMove
from kind.mind.sources import Role
from tests.kind.judge.situations import at, source


def said(kind, minutes, clock, current=None, role=Role.OWNER):
    words = source("…", at(f"03-04 {clock}"), role)
    move = SignalMove(kind=kind, minutes=minutes, evidence_ids=[words.id], reason="said")
    return signals.apply(current, move, [words])


def test_a_signal_runs_from_when_the_owner_spoke():
    busy = said("busy", 90, "10:00")
    assert signals.in_force([busy], None, at("03-04 11:29")) == [busy]
    assert signals.in_force([busy], None, at("03-04 11:30")) == []


def test_a_signal_needs_the_owners_words():
    with pytest.raises(Invalid, match="owner's own words"):
        said("busy", 90, "10:00", role=Role.KIN)


def test_a_late_message_does_not_undo_a_newer_one():
    with pytest.raises(Invalid, match="has said more"):
        said("busy", 90, "09:00", said("busy", 0, "10:00"))


@pytest.mark.parametrize(("kind", "until"), [("busy", "11:00"), ("danger", "20:00")])
def test_any_signal_but_danger_can_be_ended_early(kind, until):
    assert said(kind, 0, "11:00", said(kind, 600, "10:00")).until == at(f"03-04 {until}")


@pytest.mark.parametrize(
    ("kind", "heard", "holds"),
    [("asleep", "10:05", True), ("asleep", "11:00", False), ("danger", "11:00", True)],
)
def test_writing_again_after_a_while_is_coming_back(kind, heard, holds):
    last = source("…", at(f"03-04 {heard}"))
    assert bool(signals.in_force([said(kind, 600, "10:00")], last, at("03-04 12:00"))) is holds
