"""The sender's dealings with one channel: opening it, its limits, and whose turn it is."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from actors.runtime.world import World
from actors.services.mind import snapshot
from config.channels import PLATFORMS, ChannelName
from kind.channels import open_bot
from kind.channels.bot import Paired
from kind.channels.channel import Channel
from kind.channels.local import Local
from kind.channels.webhook import Webhook
from kind.clock import SimulatedClock
from kind.jobs import Job
from kind.mind import reminders
from kind.mind.contact import pacing, pairing, receipts
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import ANSWERS, Bubble, Message, MessageKind


def open_channel(name: ChannelName, world: World) -> Channel | None:
    """The channel, or None if its settings have been taken away."""
    channels = world.settings.channels
    if link := _link(name, world):
        return Paired(partial(open_bot, link.id, channels, world.home, world.environ), link)
    if name == "webhook":
        return Webhook(channels.webhook) if channels.webhook else None
    return Local() if name == "local" else None


def ready_at(
    message: Message, bubble: Bubble, bubbles: Sequence[Bubble], job: Job, world: World
) -> datetime | None:
    """When to look again at a bubble that must wait, or None if it may go."""
    if message.kind in ANSWERS and (
        ahead := world.store.outbox.answer_ahead_due(job, message.channel)
    ):
        return ahead  # of two jobs due at once, the older runs first
    if message.channel == "local":
        return None
    link = _link(message.channel, world)
    pauses = [link.limited_until if link else None]
    if not isinstance(world.clock, SimulatedClock):
        pauses.append(pacing.typed_by(bubble, bubbles))
    waits = [pacing.pause_ends(pauses, world.now()), asleep_until(message, world)]
    return max((until for until in waits if until and until > world.now()), default=None)


def may_repeat(message: Message, bubble: Bubble, world: World) -> bool:
    repeatable = receipts.may_repeat(bubble, message.channel, world.now())
    return repeatable and not asleep_until(message, world)


def count_send(name: ChannelName, world: World) -> None:
    """Counted before it leaves, so that a crash cannot overdraw a window."""
    if link := _link(name, world):
        world.store.pairings.put(link.replace(sends=link.sends + 1))


def record_receipt(name: ChannelName, receipt: Receipt, world: World, *, counted: bool) -> None:
    """Keeps what a receipt says of the whole channel."""
    link, now = _link(name, world), world.now()
    if link is None:
        return
    if counted and receipt.outcome in receipts.NOT_TAKEN:
        link = link.replace(sends=max(link.sends - 1, 0))
    if receipt.outcome is SendOutcome.SHUT:
        link = link.replace(refused_until=now + pairing.REFUSAL_LASTS)
    gap = timedelta() if isinstance(world.clock, SimulatedClock) else pacing.SEND_GAP
    if receipt.outcome is SendOutcome.ABSENT:
        gap = max(gap, timedelta(seconds=receipt.retry_after_s))
    world.store.pairings.put(link.replace(limited_until=now + gap))


def asleep_until(message: Message, world: World) -> datetime | None:
    """When something that was asked for, and is late, may go without waking the owner."""
    if message.kind is MessageKind.REMINDER:
        return reminder_waits_until(message.created_at, message.channel, world)
    if message.kind not in ANSWERS or snapshot.contact_state(world).danger:
        return None
    heard_at = _heard_at(message.channel, world)
    return pacing.asleep_until(heard_at, world.now(), snapshot.effective_settings(world))


def reminder_waits_until(due_at: datetime, name: ChannelName, world: World) -> datetime | None:
    if name == "local":  # it makes no sound
        return None
    settings = snapshot.effective_settings(world)
    return pacing.reminder_waits_until(due_at, _heard_at(name, world), world.now(), settings)


def current_texts(message: Message, bubbles: Sequence[Bubble], world: World) -> list[str]:
    """The texts of a message that has not begun, as they must read now."""
    texts, zone = [bubble.text for bubble in bubbles], world.settings.timezone
    if message.kind is MessageKind.REMINDER:
        return [reminders.held_up(text, message.created_at, zone, world.now()) for text in texts]
    return texts


def _heard_at(name: ChannelName, world: World) -> datetime | None:
    heard, link = world.store.sources.last_heard(), _link(name, world)
    times = (heard.at if heard else None, link.heard_at if link else None)
    return max(filter(None, times), default=None)


def _link(name: ChannelName, world: World) -> ChannelPairing | None:
    return world.store.pairings.of(name) if name in PLATFORMS else None
