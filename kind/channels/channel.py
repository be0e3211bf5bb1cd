"""What every channel promises: to say truthfully what it knows about a bubble."""

from typing import Protocol

from kind.mind.contact.receipts import Receipt
from kind.mind.outbox import Bubble
from kind.work_files import File


class Channel(Protocol):
    def send(self, bubble: Bubble, file: File | None = None) -> Receipt: ...

    def reconcile(self, bubble: Bubble) -> Receipt:
        """What became of a bubble that may have been sent. It sends nothing."""
