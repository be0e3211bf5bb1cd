from datetime import timedelta

import pytest

from kind.mind import outbox
from kind.mind.contact import receipts
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import Bubble
from tests.kind.judge.situations import NOW

SENDING = Bubble(id="m-1", message_id="m", position=1, text="在吗", state="sending", sent_at=NOW)


@pytest.mark.parametrize(
    ("outcome", "sent", "reconciled", "doubts"),
    [
        (SendOutcome.ACCEPTED, "accepted", "accepted", 0),
        (SendOutcome.ABSENT, "unsent", "unsent", 0),
        (SendOutcome.REJECTED, "rejected", "unconfirmed", 1),
        (SendOutcome.UNREACHABLE, "unsent", "unconfirmed", 0),
        (SendOutcome.UNCERTAIN, "unconfirmed", "unconfirmed", 1),
        (SendOutcome.UNKNOWABLE, "unconfirmed", "unconfirmed", outbox.MAX_DOUBTS),
    ],
)
def test_only_a_bubble_known_not_to_have_arrived_may_go_again(outcome, sent, reconciled, doubts):
    after = receipts.after_send(SENDING, Receipt(outcome=outcome))
    assert after.state == sent
    assert (after.sent_at is not None) == (after.state in outbox.MAY_HAVE_ARRIVED)
    after = receipts.after_reconcile(SENDING, Receipt(outcome=outcome), NOW)
    assert (after.state, after.doubts) == (reconciled, doubts)


def test_asking_an_unreachable_platform_ends_after_a_day():
    down = Receipt(outcome=SendOutcome.UNREACHABLE)
    assert outbox.next_bubble([receipts.after_reconcile(SENDING, down, NOW + timedelta(hours=23))])
    given_up = receipts.after_reconcile(SENDING, down, NOW + timedelta(hours=25))
    assert outbox.next_bubble([given_up]) is None
