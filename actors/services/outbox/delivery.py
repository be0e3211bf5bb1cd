"""Rechecks a message before it is sent, and records how it ended. The sender and hosts share it."""

from collections.abc import Sequence

from actors.runtime.payloads import Look, Tick
from actors.runtime.world import World
from actors.services.intake import receive
from actors.services.mind import snapshot
from actors.services.outbox.messages import record_failed_attempt
from actors.services.tasks import reminders
from actors.services.works import deliveries
from config.language import Phrase
from kind.mind import desires, outbox
from kind.mind.contact import gate
from kind.mind.contact.gate import BlockReason
from kind.mind.history import Cause
from kind.mind.outbox import Bubble, BubbleState, Message, MessageKind, MessageState
from kind.mind.proposal import Trigger
from kind.mind.sources import Role, new_source

# The desire's next step for each final message state. What may have arrived is never redrafted.
_ENDINGS: dict[MessageState, tuple[desires.DesireAction, Phrase]] = {
    MessageState.ACCEPTED: ("complete", Phrase("已送达", "It was delivered")),
    MessageState.PARTIAL: ("complete", Phrase("送达了一部分", "Part of it was delivered")),
    MessageState.UNCONFIRMED: ("abandon", Phrase("可能已送达", "It was possibly sent")),
    MessageState.REJECTED: ("abandon", Phrase("渠道拒收", "The channel refused it")),
    MessageState.CANCELLED: ("resume", Phrase("没有发出", "It was not sent")),
}


def recheck(message: Message, bubbles: Sequence[Bubble], world: World) -> BlockReason | None:
    if message.needs_review or message.withdrawn:
        return BlockReason.DESIRE_ENDED
    if message.desire_id is None:
        return None  # the owner asked for it
    desire = world.store.desires.find(message.desire_id)
    if desire is None:  # its row is damaged
        return BlockReason.DESIRE_ENDED
    block = snapshot.block_reason(desire, message.heard_seq, world)
    if block or outbox.begun(bubbles):
        return block
    if desire.revision > message.revision:
        return BlockReason.DESIRE_CHANGED
    return BlockReason.STALE if world.now() - message.created_at > gate.DRAFT_TTL else None


def record_sent(message: Message, bubble: Bubble, world: World) -> None:
    if message.kind is not MessageKind.NOTICE:
        now, channel = world.now(), message.channel
        at = bubble.sent_at or now
        said = new_source(bubble.id, Role.KIN, bubble.text, now, at=at, channel=channel)
        receive.receive(world, [said])


def close_message(
    message: Message, bubbles: Sequence[Bubble], block: BlockReason | None, world: World
) -> None:
    store, language = world.store, world.settings.language
    for bubble in bubbles:
        if bubble.state is BubbleState.UNSENT:
            store.bubbles.update(bubble.to(BubbleState.CANCELLED, note=block))
    if message.channel != "local":  # or the local inbox would have to pass over them for ever
        store.bubbles.mark_shown([bubble.id for bubble in bubbles], world.now())
    state = outbox.outcome(store.bubbles.of(message.id))
    action, ending = _ENDINGS[state]
    reason = ending.say(language) + (f": {gate.REASONS[block].say(language)}" if block else "")
    sent_at = max((bubble.sent_at for bubble in bubbles if bubble.sent_at), default=None)
    message = message.replace(state=state, sent_at=sent_at)
    store.outbox.save(message, Cause(state, reason, world.now()))
    if message.kind is MessageKind.REMINDER and state in reminders.MISSED and not message.withdrawn:
        reminders.record_missed(message, world)
    if message.work_id:
        deliveries.on_message_closed(message, store.bubbles.of(message.id), world)
    desire = store.desires.find(message.desire_id or "")
    if desire is None:
        return
    # A desire that was set to wait stays waiting, unless the message was in fact sent.
    if desire.state is desires.IN_PROGRESS or (sent_at and desire.state in desires.LIVE):
        store.desires.save(desires.step(desire, action), Cause(action, reason, world.now()))
    if state is MessageState.REJECTED:
        record_failed_attempt(world)
    else:
        world.enqueue(Look(occasion=Trigger.MESSAGE_SENT) if sent_at else Tick())
