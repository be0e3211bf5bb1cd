"""A message is a few bubbles, each stored with a stable id before it is sent.

    unsent ─► sending ─► accepted
      │  ▲       ├─────► rejected
      │  └───────┤ (known not to have arrived)
      ▼          ▼
  cancelled   unconfirmed ─► accepted, or back to unsent

Nothing leads from sending or unconfirmed to cancelled: what may have arrived is never
recorded as withheld.
"""

from collections.abc import Sequence
from enum import StrEnum

from config.channels import ChannelName
from kind.errors import Invalid
from kind.records import Entry, Record, Time


class BubbleState(StrEnum):
    UNSENT = "unsent"
    SENDING = "sending"
    ACCEPTED = "accepted"
    UNCONFIRMED = "unconfirmed"
    REJECTED = "rejected"
    CANCELLED = "cancelled"


UNSENT, SENDING, ACCEPTED, UNCONFIRMED, REJECTED, CANCELLED = BubbleState
MAY_HAVE_ARRIVED = (SENDING, ACCEPTED, UNCONFIRMED)

MOVES: dict[BubbleState, tuple[BubbleState, ...]] = {
    UNSENT: (SENDING, CANCELLED),
    SENDING: (ACCEPTED, REJECTED, UNCONFIRMED, UNSENT),
    UNCONFIRMED: (ACCEPTED, UNCONFIRMED, UNSENT),
}


class MessageKind(StrEnum):
    PROACTIVE = "proactive"
    REPLY = "reply"
    REMINDER = "reminder"  # asked for, so the contact gate does not apply
    NOTICE = "notice"  # the daemon speaking of itself; never remembered as Kin's words


ANSWERS = (MessageKind.REPLY, MessageKind.NOTICE)


class MessageState(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    PARTIAL = "partial"
    UNCONFIRMED = "unconfirmed"
    REJECTED = "rejected"
    CANCELLED = "cancelled"


class Message(Entry):
    kind: MessageKind
    channel: ChannelName
    state: MessageState = MessageState.PENDING
    created_at: Time
    sent_at: Time | None = None
    desire_id: str | None = None
    heard_seq: int = 0
    gist: str = ""
    work_id: str | None = None  # the work that its last bubble hands over
    reminder_id: str | None = None
    withdrawn: bool = False  # its reminder was removed or moved while it waited


class Bubble(Record):
    id: str
    message_id: str
    position: int
    text: str
    state: BubbleState = UNSENT
    platform_id: str | None = None
    sent_at: Time | None = None
    shown_at: Time | None = None
    read_at: Time | None = None  # by the platform's word
    doubts: int = 0
    note: str | None = None

    def to(self, state: BubbleState, **changes: object) -> "Bubble":
        if state not in MOVES.get(self.state, ()):
            raise Invalid(
                f"a bubble that is {self.state} cannot become {state}",
                zh="这条消息现在的发送状态不允许这样做",
            )
        return self.replace(state=state, **changes)


# After this many failed status checks, a bubble stays unconfirmed and the rest go on.
MAX_DOUBTS = 6


def next_bubble(bubbles: Sequence[Bubble]) -> Bubble | None:
    """Returns the first bubble that still needs sending or reconciling."""
    for bubble in bubbles:
        if bubble.state is REJECTED:
            return None  # the rest would make no sense without it
        if bubble.state in MOVES and bubble.doubts < MAX_DOUBTS:
            return bubble
    return None


def begun(bubbles: Sequence[Bubble]) -> bool:
    return any(bubble.state in MAY_HAVE_ARRIVED for bubble in bubbles)


def outcome(bubbles: Sequence[Bubble]) -> MessageState:
    states = {bubble.state for bubble in bubbles}
    if UNCONFIRMED in states:
        return MessageState.UNCONFIRMED
    if ACCEPTED in states:
        return MessageState.ACCEPTED if len(states) == 1 else MessageState.PARTIAL
    return MessageState.REJECTED if REJECTED in states else MessageState.CANCELLED
