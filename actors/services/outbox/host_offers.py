"""The host channel: a host drafts and sends, and Kin approves and keeps the record.

This module holds what waits for a host, and reroutes it if none comes. `host_leases` is the host's
side.
"""

from datetime import timedelta

from actors.runtime.payloads import Compose, Deliver
from actors.runtime.world import World
from actors.services.outbox import channel_state, delivery, drafts, routing
from actors.services.outbox.messages import record_failed_attempt
from config.channels import ChannelName
from config.language import Phrase
from kind.clock import Clock
from kind.mind import desires, outbox
from kind.mind.contact.gate import BlockReason
from kind.mind.desires import Desire
from kind.mind.history import Cause
from kind.mind.outbox import BubbleState, Message, MessageKind, MessageState
from store.tables.hosts import Lease, Offer

# Leases run on real time, even when Kin's clock is simulated.
LEASE_CLOCK = Clock()

_UNCLAIMED = Phrase("没有宿主来取", "No host claimed it")


def offer(desire: Desire, heard_seq: int, world: World) -> None:
    """Lets a host claim a desire that has just been started."""
    world.store.hosts.offers.put(Offer(id=desire.id, heard_seq=heard_seq, offered_at=world.now()))


def schedule(world: World) -> None:
    offers = world.store.hosts.offers
    end_expired_leases(world)
    timeout = timedelta(minutes=world.settings.host.unclaimed_minutes)
    # If "host" is no longer a configured channel, nobody will claim, so do not wait.
    overdue = world.now() - timeout if "host" in world.settings.contact.channel else world.now()
    passed_on = {each.id for each in offers.all() if each.passed_on}
    for waiting in unclaimed(world):
        if isinstance(waiting, Message):
            if waiting.created_at <= overdue or waiting.desire_id in passed_on:
                _reroute_message(waiting, world)
        elif not cancel_if_blocked(waiting, world) and waiting.offered_at <= overdue:
            _reroute_offer(waiting, world)
    for desire_id in passed_on:
        desire = world.store.desires.find(desire_id)
        if desire is None or desire.state is not desires.IN_PROGRESS:
            offers.drop(desire_id)


def unclaimed(world: World) -> list[Message | Offer]:
    """Returns what a host may claim. Reminders come first, since the owner asked for them."""
    store = world.store
    taken = {key for each in store.hosts.leases.held() for key in (each.message_id, each.desire_id)}
    waiting: list[Message | Offer] = [
        message
        for kind in (MessageKind.REMINDER, MessageKind.PROACTIVE)
        for message in store.outbox.pending(kind)
        if message.channel == "host" and not channel_state.asleep_until(message, world)
    ]
    waiting += (each for each in store.hosts.offers.all() if not each.passed_on)
    return [each for each in waiting if each.id not in taken]


def expired_leases(world: World) -> list[Lease]:
    now = LEASE_CLOCK.now()
    return [lease for lease in world.store.hosts.leases.held() if lease.lapses_at <= now]


def end_expired_leases(world: World) -> None:
    """Releases expired leases, and marks any bubbles that they were sending as unconfirmed."""
    store = world.store
    for lease in expired_leases(world):
        store.hosts.leases.put(lease.replace(held=False))
        bubbles = store.bubbles.of(lease.message_id or "")
        if doubtful := [each for each in bubbles if each.state is BubbleState.SENDING]:
            for bubble in doubtful:
                store.bubbles.update(bubble.to(BubbleState.UNCONFIRMED, doubts=outbox.MAX_DOUBTS))
            close(store.outbox.get(doubtful[0].message_id), None, world)


def cancel_if_blocked(offered: Offer, world: World) -> BlockReason | None:
    """Withdraws an offer that is now blocked, and returns the reason."""
    if block := drafts.cancel_if_blocked(offered.id, offered.heard_seq, world):
        _withdraw(offered, world)
    return block


def close(message: Message, block: BlockReason | None, world: World) -> None:
    """Closes a message and releases its leases. Unsettled bubbles count as never sent."""
    bubbles = world.store.bubbles
    for bubble in bubbles.of(message.id):
        if bubble.state is BubbleState.SENDING:
            bubbles.update(bubble.to(BubbleState.UNSENT, sent_at=None))
    for lease in world.store.hosts.leases.held():
        if lease.message_id == message.id:
            world.store.hosts.leases.put(lease.replace(held=False))
    delivery.close_message(message, bubbles.of(message.id), block, world)


def is_open(message: Message) -> bool:
    return message.state is MessageState.PENDING and message.channel == "host"


def _withdraw(offered: Offer, world: World) -> None:
    world.store.hosts.offers.drop(offered.id)
    for lease in world.store.hosts.leases.held():
        if lease.desire_id == offered.id:
            world.store.hosts.leases.put(lease.replace(held=False))


def _next_channel(kind: MessageKind, world: World) -> ChannelName | None:
    return routing.route_after(world, kind, "host", world.settings.contact.channel)


def _reroute_offer(offered: Offer, world: World) -> None:
    if _next_channel(MessageKind.PROACTIVE, world):
        world.store.hosts.offers.put(offered.replace(passed_on=True))
        world.enqueue(Compose(desire_id=offered.id, heard_seq=offered.heard_seq))
    else:
        _withdraw(offered, world)
        drafts.return_to_ready(world.store.desires.get(offered.id), _UNCLAIMED, world)
        record_failed_attempt(world)


def _reroute_message(message: Message, world: World) -> None:
    """Reroutes an unclaimed message. With no other channel, a reminder keeps waiting."""
    if channel := _next_channel(message.kind, world):
        cause = Cause("reroute", _UNCLAIMED.say(world.settings.language), world.now())
        world.store.outbox.save(message.replace(channel=channel), cause)
        world.enqueue(Deliver(message_id=message.id))
    elif message.kind is MessageKind.PROACTIVE:
        close(message, BlockReason.STALE, world)
        record_failed_attempt(world)
