"""The local channel: an accepted bubble waits in the store until `kin chat` shows it."""

from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import Bubble
from kind.work_files import File


class Local:
    def send(self, bubble: Bubble, file: File | None = None) -> Receipt:
        return Receipt(outcome=SendOutcome.ACCEPTED, platform_id=f"local:{bubble.id}")

    def reconcile(self, bubble: Bubble) -> Receipt:
        # Storing the receipt is the delivery, so with no receipt there was none.
        return Receipt(outcome=SendOutcome.ABSENT)
