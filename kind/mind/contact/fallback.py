"""Decides whether a message that a channel cannot take waits, ends or goes to another."""

from datetime import datetime

from config.channels import ChannelName
from config.settings import Settings
from kind.jobs import Job
from kind.mind.contact import gate
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import ANSWERS, Message, MessageKind

# After this many postponements on one channel, a message falls back to the next.
_WAITS_BEFORE_FALLBACK = 3


def lapses(message: Message, begun: bool, now: datetime) -> bool:
    """Whether a message that no channel can take is dropped instead of waiting.

    A proactive message is judged again when a channel opens. The tail of an old answer, which can
    go nowhere else, must not keep Kin from writing on the other channels.
    """
    old = now - message.created_at > gate.DRAFT_TTL
    return message.kind is MessageKind.PROACTIVE or (begun and old and message.kind in ANSWERS)


def should_fall_back(message: Message, receipt: Receipt, fresh: bool, job: Job) -> bool:
    """Whether to try the next channel. An answer first waits out a short outage on its own."""
    waited = job.waits >= _WAITS_BEFORE_FALLBACK
    if fresh and receipt.outcome is SendOutcome.UNREACHABLE:
        return waited or message.kind not in ANSWERS
    return (fresh and receipt.outcome is SendOutcome.REJECTED) or (
        waited and receipt.outcome is SendOutcome.ABSENT
    )


def other_channels(message: Message, settings: Settings) -> list[ChannelName]:
    """Returns the fallback channels in order. A host only writes first, so takes no answers."""
    order = list(dict.fromkeys(settings.contact.channel))
    if message.kind not in ANSWERS:
        return order
    if message.channel not in order and message.channel in settings.channels.platforms():
        return []  # the owner has configured no fallback for it
    return [name for name in order if name != "host"] or ["local"]
