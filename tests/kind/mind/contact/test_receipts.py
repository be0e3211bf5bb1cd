from datetime import timedelta

import pytest

from kind.mind.contact import outbox, receipts
from kind.mind.contact.outbox import Bubble
from kind.mind.contact.receipts import Fate, Receipt
from tests.kind.judge.situations import NOW

SENDING = Bubble(id="m-1", message_id="m", position=1, text="在吗", state="sending", sent_at=NOW)


@pytest.mark.parametrize(
    ("fate", "sent", "reconciled", "doubts"),
    [
        (Fate.ACCEPTED, "accepted", "accepted", 0),
        (Fate.ABSENT, "unsent", "unsent", 0),
        (Fate.REJECTED, "rejected", "unconfirmed", 1),
        (Fate.UNREACHABLE, "unsent", "unconfirmed", 0),
        (Fate.UNCERTAIN, "unconfirmed", "unconfirmed", 1),
        (Fate.UNKNOWABLE, "unconfirmed", "unconfirmed", outbox.MAX_DOUBTS),
    ],
)
def test_only_a_bubble_known_not_to_have_arrived_may_go_again(fate, sent, reconciled, doubts):
    after = receipts.after_send(SENDING, Receipt(fate=fate))
    assert after.state == sent
    assert (after.sent_at is not None) == (after.state in outbox.MAY_HAVE_ARRIVED)
    after = receipts.after_reconcile(SENDING, Receipt(fate=fate), NOW)
    assert (after.state, after.doubts) == (reconciled, doubts)


def test_asking_an_unreachable_platform_ends_after_a_day():
    down = Receipt(fate=Fate.UNREACHABLE)
    assert outbox.next_bubble([receipts.after_reconcile(SENDING, down, NOW + timedelta(hours=23))])
    given_up = receipts.after_reconcile(SENDING, down, NOW + timedelta(hours=25))
    assert outbox.next_bubble([given_up]) is None
