from datetime import UTC, datetime, timedelta

import pytest

from config.settings import Settings
from kind.mind import desires
from kind.mind.affect.signals import Signal
from kind.mind.concerns import RESOLVED, ConcernKind
from kind.mind.contact import gate
from kind.mind.contact.gate import Block, BlockReason, ContactState, Pause
from kind.mind.desires import DesireKind
from tests.kind.judge.situations import NOW, SETTINGS, at, fallen_due

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
NEW_YORK = Settings(timezone="America/New_York", contact={"quiet_hours": "22:30-07:00"})
CONCERN, FOLLOW_UP, DUE = fallen_due("明天下午三点面试")
IDLE = FOLLOW_UP.replace(id="des_idle", follow_up=False, concern_ids=(), strength=99)


def when(now=NOW, **state):
    return ContactState(**{"now": now, "silent_since": now, **state})


def signal(kind):
    return (Signal(id=kind, since=NOW, until=NOW + 2 * DAY),)


def utc(clock):
    return datetime.fromisoformat(f"2026-{clock}Z")


@pytest.mark.parametrize(
    ("settings", "now", "until"),
    [
        (SETTINGS, utc("03-03 16:56"), at("03-04 09:00")),
        (SETTINGS, at("03-04 09:00"), None),
        (SETTINGS, at("03-04 23:59"), None),
        (NEW_YORK, utc("03-04 03:29"), None),
        (NEW_YORK, utc("03-04 03:30"), utc("03-04 12:00")),
        (NEW_YORK, utc("03-04 11:59"), utc("03-04 12:00")),
        (NEW_YORK, utc("03-08 04:00"), utc("03-08 11:00")),  # clocks go forward
        (NEW_YORK, utc("11-01 03:00"), utc("11-01 12:00")),  # clocks go back
        (Settings(contact={"quiet_hours": ""}), at("03-04 03:00"), None),
    ],
)
def test_quiet_hours_follow_the_owners_wall_clock(settings, now, until):
    ends = gate.quiet_until(now, settings)
    assert (ends and ends.astimezone(UTC)) == until


@pytest.mark.parametrize(
    ("state", "holds"),
    [
        ({}, []),
        ({"pause": Pause(paused=True)}, [BlockReason.PAUSED]),
        ({"pause": Pause(paused=True, until=NOW)}, []),
        ({"silent_since": NOW - 13 * DAY}, []),
        ({"silent_since": NOW - 14 * DAY}, [BlockReason.RESTING]),
        ({"signals": signal("busy")}, [BlockReason.OWNER_BUSY]),
        ({"signals": signal("asleep")}, [BlockReason.OWNER_ASLEEP]),
        ({"signals": signal("serious")}, []),
        ({"listening": True, "in_flight": True}, [BlockReason.LISTENING, BlockReason.IN_FLIGHT]),
        ({"unanswered": 4, "last_sent_at": NOW, "sent_today": 40}, []),
    ],
)
def test_what_closes_the_gate(state, holds):
    assert [each.hold for each in gate.blocks(when(**state), SETTINGS)] == holds


def test_every_hold_has_a_reason():
    assert set(gate.REASONS) == set(BlockReason)


@pytest.mark.parametrize(("unanswered", "days"), [(5, 1), (6, 2), (7, 4)])
def test_unanswered_messages_thin_out(unanswered, days):
    state = {"unanswered": unanswered, "last_sent_at": NOW}
    assert gate.blocks(when(**state), SETTINGS) == [Block(BlockReason.UNANSWERED, NOW + days * DAY)]
    assert gate.blocks(when(NOW + days * DAY, **state), SETTINGS) == []


def test_the_owner_may_set_a_daily_limit_and_forbid_writing_while_unanswered():
    strict = Settings(contact={"daily_limit": 2, "while_unanswered": False})
    assert gate.blocks(when(sent_today=1), strict) == []
    assert gate.blocks(when(sent_today=2, unanswered=1), strict) == [
        Block(BlockReason.UNANSWERED),
        Block(BlockReason.DAILY_LIMIT, at("03-05 00:00")),
    ]


def test_follow_ups_come_first_and_only_ready_contact_desires_at_all():
    wanted = [IDLE, IDLE.replace(kind=DesireKind.EXPLORE), IDLE.replace(expires_at=DUE), FOLLOW_UP]
    assert gate.sayable(wanted, [CONCERN], when(DUE), SETTINGS) == [FOLLOW_UP, IDLE]


def test_a_backlog_is_spaced_out_but_something_new_may_follow_at_once():
    fresh = IDLE.replace(created_at=DUE + HOUR)
    wanted, sent = [FOLLOW_UP, IDLE, fresh], {"last_sent_at": DUE + HOUR / 2}
    assert gate.sayable(wanted, [CONCERN], when(DUE + HOUR, **sent), SETTINGS) == [fresh]
    assert gate.sayable(wanted, [CONCERN], when(DUE + 2 * HOUR, **sent), SETTINGS) == wanted


def test_in_danger_only_the_check_in_may_go():
    distress, check_in, _ = fallen_due("不想活了")
    check_in = check_in.replace(expires_at=DUE + HOUR)
    state = when(DUE, signals=signal("danger"))
    wanted = [FOLLOW_UP, IDLE, check_in]
    assert gate.sayable(wanted, [CONCERN, distress], state, SETTINGS) == [check_in]


@pytest.mark.parametrize(
    ("concern", "state", "hold"),
    [
        (CONCERN, when(DUE, in_flight=True), None),
        (CONCERN, when(DUE, heard_seq=1), BlockReason.OWNER_WROTE),
        (CONCERN, when(at("03-06 00:00")), BlockReason.QUIET_HOURS),
        (CONCERN, when(DUE, signals=signal("danger")), BlockReason.CAUTION),
        (CONCERN, when(FOLLOW_UP.expires_at), BlockReason.DESIRE_ENDED),
        (CONCERN.replace(state=RESOLVED), when(DUE), BlockReason.DESIRE_ENDED),
    ],
)
def test_a_message_under_way_is_checked_again(concern, state, hold):
    assert gate.recheck(desires.step(FOLLOW_UP, "start"), [concern], 0, state, SETTINGS) == hold


LOW = CONCERN.replace(id="con_low", kind=ConcernKind.DISTRESS, evidence_ids=("src_low",))
SURGERY = CONCERN.replace(kind=ConcernKind.CARE, intensity=85)
ALARM = (signal("danger")[0].replace(evidence_ids=("src_low",)),)


@pytest.mark.parametrize(
    ("desire", "concern", "signals", "hold"),
    [
        (IDLE, LOW, (), BlockReason.WORK_LOCK),
        (FOLLOW_UP, CONCERN, (), BlockReason.WORK_LOCK),
        (FOLLOW_UP, SURGERY, (), None),
        (FOLLOW_UP, SURGERY, ALARM, BlockReason.CAUTION),
        (FOLLOW_UP.replace(concern_ids=(LOW.id,)), LOW, (), None),
        (IDLE.replace(evidence_ids=("src_low",)), LOW, (), None),
        (IDLE.replace(evidence_ids=("src_low",)), CONCERN, ALARM, None),
        (IDLE, CONCERN, ALARM, BlockReason.CAUTION),
        (FOLLOW_UP.replace(evidence_ids=("src_low",)), CONCERN, ALARM, BlockReason.CAUTION),
    ],
)
def test_only_care_passes_the_work_lock(desire, concern, signals, hold):
    state = when(DUE, locked=True, signals=signals)
    assert gate.sayable([desire], [concern], state, SETTINGS) == ([] if hold else [desire])
    assert gate.recheck(desires.step(desire, "start"), [concern], 0, state, SETTINGS) == hold
