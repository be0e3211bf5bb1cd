"""A work is a file that was made. It is identified by its content, not by its name."""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from pydantic import Field

from config.channels import CHANNELS, ChannelName
from config.language import Language, Phrase
from kind.mind.desires import Desire, DesireKind
from kind.mind.outbox import Bubble, BubbleState
from kind.records import Entry, Time

_OFFER_TTL = timedelta(days=3)
_OFFER_STRENGTH = 80

_GIVE = Phrase("把做好的 {name} 给对方：{title}", "Give them {name}, now that it is made: {title}")
_TOPIC = Phrase("做好的东西", "something newly made")
_GIVEN = Phrase("文件已经送到", "The file has been delivered")


class Work(Entry):
    name: str = Field(description="The file's name when it was made.")
    title: str
    content_id: str = Field(description="The SHA-256 of the file, or of a ZIP's members' hashes.")
    bytes_id: str = Field(description="The SHA-256 of the file as it is kept.")
    size: int
    line_id: str = Field(description="The id of its first version.")
    version: int = 1
    complete: bool = True
    made_at: Time
    node_id: str | None = None
    exploration_id: str | None = Field(None, description="The run that made it, unless a host did.")
    desire_id: str | None = None
    plan_id: str | None = None
    task_id: str | None = None
    offer_id: str | None = Field(None, description="The desire to hand it over unasked.")


class DeliveryState(StrEnum):
    ACCEPTED = "accepted"
    UNCONFIRMED = "unconfirmed"
    MENTIONED = "mentioned"  # the channel takes no files, so the owner was told where it is
    FAILED = "failed"


class Delivery(Entry):
    work_id: str
    message_id: str | None = None
    channel: str
    state: DeliveryState
    platform_id: str | None = None
    at: Time


def follows(work: Work, earlier: Work) -> bool:
    """Whether a work is a new version of an earlier one. A matching name alone is too weak."""
    if work.task_id or earlier.task_id:
        return work.task_id == earlier.task_id or work.content_id == earlier.content_id
    same_plan = work.plan_id is not None and work.plan_id == earlier.plan_id
    same_aim = same_plan or work.title == earlier.title
    return work.content_id == earlier.content_id or (same_aim and work.name == earlier.name)


def placed(work: Work, line: Sequence[Work]) -> Work:
    """Numbers a work as the next version in `line`. The same content keeps the same version."""
    if not line:
        return work
    same = next((each.version for each in line if each.content_id == work.content_id), None)
    return work.replace(line_id=line[0].line_id, version=same or max(w.version for w in line) + 1)


def delivery_state(carrier: Bubble, channel: ChannelName) -> DeliveryState:
    if carrier.state is BubbleState.ACCEPTED:
        has_it = CHANNELS[channel].files != "none"
        return DeliveryState.ACCEPTED if has_it else DeliveryState.MENTIONED
    doubtful = carrier.state is BubbleState.UNCONFIRMED
    return DeliveryState.UNCONFIRMED if doubtful else DeliveryState.FAILED


def best_delivery_state(deliveries: Sequence[Delivery]) -> DeliveryState | None:
    """Returns the best state that any of the deliveries reached."""
    states = {each.state for each in deliveries}
    return next((state for state in DeliveryState if state in states), None)


def offer(desire_id: str, work: Work, language: Language) -> Desire:
    return Desire(
        id=desire_id,
        kind=DesireKind.CONTACT,
        content=_GIVE.say(language, name=work.name, title=work.title),
        topic=_TOPIC.say(language),  # a judge repeats it where forgetting would not find a name
        strength=_OFFER_STRENGTH,
        completion=_GIVEN.say(language),
        created_at=work.made_at,
        expires_at=work.made_at + _OFFER_TTL,
    )
