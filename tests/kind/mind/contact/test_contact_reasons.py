import pytest

from kind.mind import desires
from kind.mind.contact import contact_reasons
from kind.mind.contact.gate import REASONS, Pause
from kind.mind.desires import DesireKind
from tests.kind.judge.situations import SETTINGS, at, concern_from, fallen_due, situation

CONCERN, FOLLOW_UP, DUE = fallen_due("明天下午三点面试")
IDLE = FOLLOW_UP.replace(follow_up=False)


def reasons(by_rules=True, **state):
    return list(contact_reasons.reasons(situation(**state).mind, SETTINGS, by_rules))


@pytest.mark.parametrize(
    ("desire", "state", "code"),
    [
        (IDLE, {}, "below_threshold"),
        (IDLE, {"by_rules": False}, "judge_decides"),
        (FOLLOW_UP, {}, "judge_decides"),
        (FOLLOW_UP, {"last_sent_at": DUE}, "spacing"),
        (IDLE.replace(needs_review=True), {}, "needs_review"),
        (IDLE.replace(kind=DesireKind.EXPLORE, needs_review=True), {}, "needs_review"),
        (desires.wait(IDLE, "time", 60, DUE), {}, "desire_waits"),
    ],
)
def test_each_desire_says_what_holds_it(desire, state, code):
    [reason] = reasons(now=DUE, held=[CONCERN], wanted=[desire], **state)
    assert (reason.code, reason.about) == (code, desire.id)


def test_a_shut_gate_and_a_coming_follow_up_say_until_when():
    coming = concern_from("明天下午三点面试")
    assert [(each.code, each.until) for each in reasons(now=at("03-05 03:00"), held=[coming])] == [
        ("quiet_hours", at("03-05 09:00")),
        ("no_desire", None),
        ("follow_up_ahead", coming.due_at),
    ]


@pytest.mark.parametrize("change", [{"state": "resolved"}, {"needs_review": True}])
def test_a_follow_up_that_will_not_come_is_not_promised(change):
    concern = concern_from("明天下午三点面试").replace(**change)
    assert [each.code for each in reasons(held=[concern])] == ["no_desire"]


NOON = at("03-05 12:00")
COMING = CONCERN.replace(due_at=at("03-05 17:00"), fell_due=False)


@pytest.mark.parametrize(
    ("state", "until"),
    [
        ({}, "03-05 17:00"),
        ({"pause": Pause(paused=True, until=at("03-05 14:00"))}, "03-05 17:00"),
        ({"pause": Pause(paused=True, until=at("03-05 19:00"))}, "03-05 19:00"),
        ({"pause": Pause(paused=True, until=at("03-06 02:00"))}, "03-06 09:00"),
        ({"listening": True, "in_flight": True}, "03-05 17:00"),
    ],
)
def test_a_follow_up_is_promised_for_when_the_gate_will_be_open(state, until):
    last = reasons(now=NOON, held=[COMING], **state)[-1]
    assert (last.code, last.until) == ("follow_up_ahead", at(until))


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"pause": Pause(paused=True)}, "paused"),
        ({"pause": Pause(paused=True, until=at("04-05 12:00"))}, "paused"),
        ({"reachable": False}, "no_channel"),
        ({"locked": True}, "work_lock"),
        ({"banned_ids": frozenset([COMING.id])}, "banned"),
    ],
)
def test_a_follow_up_that_the_gate_will_stop_says_why(state, cause):
    last = reasons(now=NOON, held=[COMING], **state)[-1]
    assert (last.code, last.until) == ("follow_up_held", None)
    assert last.text.endswith(REASONS[cause].zh)
