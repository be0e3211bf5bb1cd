"""Send outcomes, and how each one changes a bubble's state."""

from datetime import datetime, timedelta
from enum import StrEnum

from config.channels import CHANNELS, ChannelName
from kind.mind.outbox import ACCEPTED, MAX_DOUBTS, REJECTED, UNCONFIRMED, UNSENT, Bubble
from kind.records import Record

_RECONCILE_FOR = timedelta(days=1)


class SendOutcome(StrEnum):
    ACCEPTED = "accepted"  # the platform gave its own id for it
    REJECTED = "rejected"  # refused, for good
    ABSENT = "absent"  # it did not arrive, and may go again under the same id
    SHUT = "shut"  # it did not arrive, and nothing will until the window opens again
    UNCERTAIN = "uncertain"  # it may have arrived
    UNKNOWABLE = "unknowable"  # it may have arrived, and the platform will never say
    UNREACHABLE = "unreachable"  # the platform was not reached, so nothing has changed


NOT_TAKEN = (SendOutcome.ABSENT, SendOutcome.SHUT, SendOutcome.UNREACHABLE)


class Receipt(Record):
    outcome: SendOutcome
    platform_id: str | None = None
    note: str | None = None
    retry_after_s: float = 0


def after_send(bubble: Bubble, receipt: Receipt) -> Bubble:
    if receipt.outcome is SendOutcome.ACCEPTED:
        return bubble.to(ACCEPTED, platform_id=receipt.platform_id, note=None)
    if receipt.outcome is SendOutcome.REJECTED:
        return bubble.to(REJECTED, sent_at=None, note=receipt.note)
    if receipt.outcome in NOT_TAKEN:
        return bubble.to(UNSENT, sent_at=None, note=receipt.note)
    return bubble.to(UNCONFIRMED, note=receipt.note)


def may_repeat(bubble: Bubble, channel: ChannelName, now: datetime) -> bool:
    """Whether an unconfirmed bubble can be resent safely, because the channel deduplicates."""
    within = CHANNELS[channel].dedupes_for
    return bool(within and bubble.sent_at and bubble.sent_at <= now < bubble.sent_at + within)


def for_resend(receipt: Receipt) -> Receipt:
    """Weakens a resend's receipt, since its failure says nothing about the first attempt."""
    if receipt.outcome in NOT_TAKEN:
        return receipt.replace(outcome=SendOutcome.UNREACHABLE)
    if receipt.outcome is SendOutcome.REJECTED:
        return receipt.replace(outcome=SendOutcome.UNKNOWABLE)
    return receipt


def after_reconcile(bubble: Bubble, receipt: Receipt, now: datetime) -> Bubble:
    """Applies a status check. Only confirmation that it never arrived allows a resend."""
    if receipt.outcome in (SendOutcome.ACCEPTED, SendOutcome.ABSENT):
        return after_send(bubble, receipt)
    timed_out = now - (bubble.sent_at or now) > _RECONCILE_FOR
    hopeless = receipt.outcome is SendOutcome.UNKNOWABLE or timed_out
    reached = receipt.outcome is not SendOutcome.UNREACHABLE
    doubts = MAX_DOUBTS if hopeless else bubble.doubts + reached
    return bubble.to(UNCONFIRMED, doubts=doubts, note=receipt.note)
