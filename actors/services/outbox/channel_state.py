"""Per-channel state for the sender: opening a channel, its rate limits and its pacing."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from actors.runtime.world import World
from actors.services.mind import snapshot
from config.channels import PLATFORMS, ChannelName
from kind.channels import open_bot
from kind.channels.bot import BotChannel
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
    """Returns the channel, or None if it is no longer configured."""
    channels = world.settings.channels
    if paired := _pairing_of(name, world):
        return BotChannel(partial(open_bot, paired.id, channels, world.home, world.environ), paired)
    if name == "webhook":
        return Webhook(channels.webhook) if channels.webhook else None
    return Local() if name == "local" else None


def ready_at(
    message: Message, bubble: Bubble, bubbles: Sequence[Bubble], job: Job, world: World
) -> datetime | None:
    """Returns when to retry a bubble that must wait, or None if it can be sent now."""
    if message.kind in ANSWERS and (
        ahead := world.store.outbox.answer_ahead_due(job, message.channel)
    ):
        return ahead  # of two jobs due at once, the older runs first
    if message.channel == "local":
        return None
    paired = _pairing_of(message.channel, world)
    pauses = [paired.limited_until if paired else None]
    if not isinstance(world.clock, SimulatedClock):
        pauses.append(pacing.typed_by(bubble, bubbles))
    waits = [pacing.pause_ends(pauses, world.now()), asleep_until(message, world)]
    return max((until for until in waits if until and until > world.now()), default=None)


def may_repeat(message: Message, bubble: Bubble, world: World) -> bool:
    repeatable = receipts.may_repeat(bubble, message.channel, world.now())
    return repeatable and not asleep_until(message, world)


def count_send(name: ChannelName, world: World) -> None:
    """Counts a send before it happens, so that a crash cannot exceed the window's quota."""
    if paired := _pairing_of(name, world):
        world.store.pairings.put(paired.replace(sends=paired.sends + 1))


def record_receipt(name: ChannelName, receipt: Receipt, world: World, *, counted: bool) -> None:
    """Updates the channel's quota and rate limit from a receipt."""
    paired, now = _pairing_of(name, world), world.now()
    if paired is None:
        return
    if counted and receipt.outcome in receipts.NOT_TAKEN:
        paired = paired.replace(sends=max(paired.sends - 1, 0))
    if receipt.outcome is SendOutcome.SHUT:
        paired = paired.replace(refused_until=now + pairing.REFUSAL_LASTS)
    gap = timedelta() if isinstance(world.clock, SimulatedClock) else pacing.SEND_GAP
    if receipt.outcome is SendOutcome.ABSENT:
        gap = max(gap, timedelta(seconds=receipt.retry_after_s))
    world.store.pairings.put(paired.replace(limited_until=now + gap))


def asleep_until(message: Message, world: World) -> datetime | None:
    """Returns when a late reply or reminder can be sent without waking the owner."""
    if message.kind is MessageKind.REMINDER:
        return reminder_waits_until(message.created_at, message.channel, world)
    return answer_waits_until(message.channel, world) if message.kind in ANSWERS else None


def answer_waits_until(name: ChannelName, world: World) -> datetime | None:
    if snapshot.contact_state(world).danger:
        return None
    heard_at = _heard_at(name, world)
    return pacing.asleep_until(heard_at, world.now(), snapshot.effective_settings(world))


def reminder_waits_until(due_at: datetime, name: ChannelName, world: World) -> datetime | None:
    if name == "local":  # it makes no sound
        return None
    settings = snapshot.effective_settings(world)
    return pacing.reminder_waits_until(due_at, _heard_at(name, world), world.now(), settings)


def current_texts(message: Message, bubbles: Sequence[Bubble], world: World) -> list[str]:
    """Returns an unsent message's texts, with a delayed reminder marked as late."""
    texts, zone = [bubble.text for bubble in bubbles], world.settings.timezone
    if message.kind is MessageKind.REMINDER:
        return [
            reminders.reworded_if_late(text, message.created_at, zone, world.now())
            for text in texts
        ]
    return texts


def _heard_at(name: ChannelName, world: World) -> datetime | None:
    heard, paired = world.store.sources.last_heard(), _pairing_of(name, world)
    times = (
        min(heard.at, heard.recorded_at) if heard else None,
        paired.heard_at if paired else None,
    )
    return max(filter(None, times), default=None)


def _pairing_of(name: ChannelName, world: World) -> ChannelPairing | None:
    return world.store.pairings.of(name) if name in PLATFORMS else None
