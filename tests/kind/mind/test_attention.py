from datetime import timedelta

from config.dimensions import Dimension
from kind.mind import attention
from kind.mind.attention import Attention
from kind.mind.proposal import Trigger
from tests.kind.judge.situations import NOW, SETTINGS, at, fallen_due, situation

CONCERN, FOLLOW_UP, DUE = fallen_due("明天下午三点面试")
CALM = Attention(high_drives=frozenset({Dimension.CURIOSITY}))
KEEN = situation(scores={Dimension.INITIATIVE: 74.5}).mind
READY = situation(now=DUE, held=[CONCERN], wanted=[FOLLOW_UP]).mind


def occasions(seen, *minds):
    found = []
    for mind in minds:
        seen, occasion = attention.notice(seen, mind, SETTINGS)
        found.append(occasion)
    return found


def test_a_drive_asks_once_for_each_crossing_and_a_high_baseline_never():
    calm, crossed = situation().mind, Trigger.DRIVE_CROSSED
    assert occasions(Attention(), calm, KEEN, KEEN, calm, KEEN) == [
        None,
        crossed,
        None,
        None,
        crossed,
    ]


def test_what_the_judge_raised_or_weighed_itself_is_no_news():
    seen = attention.after_appraisal(CALM, KEEN, {Dimension.INITIATIVE}, set(), SETTINGS)
    assert occasions(seen, KEEN) == [None]
    for weighed, occasion in [({FOLLOW_UP.id}, None), (set(), Trigger.FREE_TO_WRITE)]:
        seen = attention.after_appraisal(CALM, READY, set(), weighed, SETTINGS)
        assert occasions(seen, READY) == [occasion]


def test_a_quiet_look_waits_out_the_night_and_is_taken_once():
    night, morning = (situation(now=at(each)).mind for each in ("03-05 03:00", "03-05 09:00"))
    seen = CALM.replace(next_look_at=NOW)
    assert occasions(seen, night, morning, morning) == [None, Trigger.QUIET_LOOK, None]


def test_nothing_is_asked_for_while_resting():
    silent = KEEN.contact.replace(silent_since=NOW - timedelta(days=14))
    assert occasions(CALM.replace(next_look_at=NOW), KEEN.replace(contact=silent)) == [None]


def test_what_waits_to_be_said_always_has_a_look_ahead():
    seen, _ = attention.notice(CALM, READY, SETTINGS)
    assert seen.next_look_at == DUE + timedelta(hours=2)
    seen = attention.after_failed_attempt(CALM, READY, SETTINGS)
    assert seen.next_look_at == DUE + timedelta(minutes=20)
    assert occasions(seen, READY) == [None]
