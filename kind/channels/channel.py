"""The interface of a channel: send a bubble, and report truthfully what is known of it."""

from typing import Protocol

from kind.mind.contact.receipts import Receipt
from kind.mind.outbox import Bubble
from kind.work_files import File


class Channel(Protocol):
    def send(self, bubble: Bubble, file: File | None = None) -> Receipt: ...

    def reconcile(self, bubble: Bubble) -> Receipt:
        """Looks up the outcome of a bubble that may have been sent. Sends nothing."""
