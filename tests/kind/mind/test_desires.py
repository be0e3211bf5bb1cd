from datetime import timedelta

import pytest

from kind.errors import Invalid
from kind.mind import desires
from kind.mind.concerns import RESOLVED
from kind.mind.desires import DesireMove
from tests.kind.judge.situations import NOW, SETTINGS, concern_from, fallen_due

HOUR = timedelta(hours=1)
CITED = {"evidence_ids": ["src_1"], "reason": "said"}
FIELDS = {"content": "Ask about the cat", "topic": "cat", "kind": "contact", "strength": 50}
FIELDS |= {"expires_at": NOW + 5 * HOUR, "completion": "asked"}


def desire(**changes):
    return desires.create("des_1", DesireMove(action="create", **CITED, **FIELDS | changes), NOW)


def after(start, action, now=NOW, **changes):
    move = DesireMove(action=action, desire_id=start.id, **CITED, **changes)
    return desires.apply(start, move, now)


def test_a_desire_is_ready_while_it_is_wanted_unexpired_and_sound():
    assert desire().is_ready(NOW)
    assert not desire().is_ready(NOW + 5 * HOUR)
    assert not desire().replace(needs_review=True).is_ready(NOW)
    assert not after(desire(), "start").is_ready(NOW)


@pytest.mark.parametrize("end", ["complete", "abandon"])
@pytest.mark.parametrize("action", desires.MOVES)
def test_nothing_leaves_a_final_state(end, action):
    with pytest.raises(Invalid, match=f"cannot {action}"):
        after(after(desire(), end), action)


def test_an_expired_desire_is_neither_made_nor_started():
    with pytest.raises(Invalid, match="already passed"):
        desire(expires_at=NOW)
    with pytest.raises(Invalid, match="has expired"):
        after(desire(), "start", NOW + 5 * HOUR)


def test_a_wait_with_no_terms_lasts_half_an_hour():
    waiting = after(desire(), "wait")
    assert not desires.wait_is_over(waiting, NOW + HOUR / 3)
    assert desires.wait_is_over(waiting, NOW + HOUR / 2)
    assert after(waiting, "resume") == desire()


def test_time_does_not_end_a_wait_for_the_owner():
    waiting = desire(wait_condition="owner_reply")
    assert not desires.wait_is_over(waiting, NOW + 100 * HOUR)


def test_only_later_and_other_words_end_a_wait_for_the_owner():
    waiting = desire(wait_condition="owner_reply").replace(evidence_ids=("src_1",))
    assert desires.is_answered(waiting, NOW + HOUR, {"src_2"})
    assert not desires.is_answered(waiting, NOW - HOUR, {"src_2"})
    assert not desires.is_answered(waiting, NOW, {"src_1"})
    assert not desires.is_answered(after(desire(), "wait"), NOW + HOUR, {"src_2"})


def test_a_follow_up_is_moot_once_its_concern_is_resolved_or_put_off():
    concern, follow_up, now = fallen_due("明天下午三点面试")
    assert not desires.is_moot(follow_up, concern, now)
    assert desires.is_moot(follow_up, concern.replace(state=RESOLVED), now)
    assert desires.is_moot(follow_up, concern.replace(due_at=now + HOUR), now)


def test_live_duplicates_merge_into_the_stronger_and_longer():
    kept, repeat = (
        desire(strength=70),
        desire(content="ask about the CAT!", expires_at=NOW + 9 * HOUR),
    )
    assert desires.duplicate(repeat, [kept], NOW) == kept
    assert desires.merge(kept, repeat) == kept.replace(expires_at=NOW + 9 * HOUR)


def test_a_finished_expired_or_different_desire_is_no_duplicate():
    others = [after(desire(), "complete"), desire(expires_at=NOW + HOUR), desire(kind="explore")]
    assert desires.duplicate(desire(), others, NOW + HOUR) is None


def test_a_follow_up_comes_within_a_day_or_not_at_all():
    concern = concern_from("明天下午三点面试")
    prompt = desires.follow_up("des_1", concern, SETTINGS, concern.due_at)
    assert prompt.concern_ids == (concern.id,)
    assert concern.due_at < prompt.expires_at < concern.due_at + 24 * HOUR
    assert desires.follow_up("des_1", concern, SETTINGS, prompt.expires_at) is None
