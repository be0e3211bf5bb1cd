"""The sender rechecks messages, sends one bubble at a time and records receipts. It calls no model.

A bubble is committed as `sending` before it is sent. After a crash it is never resent blindly: the
channel is first asked whether it arrived.
"""

from collections.abc import Sequence
from datetime import timedelta

from actors.runtime.payloads import Deliver, FireReminder
from actors.runtime.runner import postpone
from actors.runtime.spec import ActorSpec
from actors.runtime.world import World
from actors.services.outbox import attachments, channel_state, host_offers, routing, voice
from actors.services.outbox.delivery import close_message, recheck, record_sent
from actors.services.tasks import corrected_reminders, firing
from actors.services.tasks.reminders import follow_zone
from config.channels import ChannelName
from kind import jobs
from kind.channels.bot import BotChannel
from kind.channels.channel import Channel
from kind.errors import Invalid
from kind.jobs import Job, JobState
from kind.mind import outbox
from kind.mind.contact import receipts
from kind.mind.contact.fallback import lapses, other_channels, should_fall_back
from kind.mind.contact.gate import BlockReason
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.contact.split_bubbles import fit
from kind.mind.history import Cause
from kind.mind.outbox import Bubble, BubbleState, Message

_RETRY_AFTER = timedelta(minutes=1)
# The outcomes after which the job continues without a backoff.
_PROGRESS = (SendOutcome.ACCEPTED, SendOutcome.REJECTED, SendOutcome.UNKNOWABLE, SendOutcome.SHUT)


def deliver(
    payload: Deliver, job: Job, world: World, spoken: voice.Recording | None = None
) -> None:
    store, must_record = world.store, False
    with store.write():
        message = store.outbox.get(payload.message_id)
        bubbles = store.bubbles.of(payload.message_id)
        bubble = outbox.next_bubble(bubbles)
        is_unsent = bubble is not None and bubble.state is BubbleState.UNSENT
        block = recheck(message, bubbles, world) if bubble else None
        if bubble is None or (is_unsent and block):
            store.jobs.finish(job)
            close_message(message, bubbles, block, world)
            return
        if is_unsent:
            if not _ready(message, bubble, bubbles, job, world):
                return
            must_record = spoken is None and voice.is_wanted(message, bubble, world)
            if not must_record:
                bubble = bubble.to(BubbleState.SENDING, sent_at=world.now())
                store.bubbles.update(bubble)
                channel_state.count_send(message.channel, world)
    if must_record:
        # It is still unsent, so a crash loses nothing, and everything is checked again afterwards.
        deliver(payload, job, world, voice.record(bubble, world))
        return

    channel = channel_state.open_channel(message.channel, world)
    if channel is None:
        note = f"{message.channel} is no longer set up"
        receipt = Receipt(outcome=SendOutcome.UNREACHABLE, note=note)
    elif is_unsent and spoken and spoken.text == bubble.text and isinstance(channel, BotChannel):
        receipt = channel.send(bubble, spoken.note)
    elif is_unsent:
        receipt = _send(channel, message, bubble, bubbles, world)
    elif not block and channel_state.may_repeat(message, bubble, world):
        receipt = receipts.for_resend(_send(channel, message, bubble, bubbles, world))
    else:
        receipt = channel.reconcile(bubble)

    with store.write():
        message = store.outbox.get(message.id)  # its text may have been forgotten meanwhile
        if bubble.sent_at and bubble.sent_at > world.now():  # and the clock set back
            bubble = bubble.replace(sent_at=world.now())
        channel_state.record_receipt(message.channel, receipt, world, counted=is_unsent)
        if is_unsent:
            settled = receipts.after_send(bubble, receipt)
        else:
            settled = receipts.after_reconcile(bubble, receipt, world.now())
        begun = outbox.begun([each for each in bubbles if each.id != bubble.id])
        may_reroute = not begun and should_fall_back(message, receipt, is_unsent, job)
        if other := _fallback(message, world) if may_reroute else None:
            settled = bubble.to(BubbleState.UNSENT, sent_at=None)
        store.bubbles.update(settled.replace(note=None) if message.needs_review else settled)
        if settled.state is BubbleState.ACCEPTED:
            record_sent(message, settled, world)
        if other:
            _reroute(message, other, receipt.note or "", job, world)
        elif receipt.outcome in _PROGRESS or (
            not is_unsent and receipt.outcome is SendOutcome.ABSENT
        ):
            store.jobs.update(jobs.released(job, JobState.QUEUED))
        else:
            store.jobs.update(postpone(job, receipt.note or "", receipt.retry_after_s, world))


def _send(
    channel: Channel, message: Message, bubble: Bubble, bubbles: Sequence[Bubble], world: World
) -> Receipt:
    try:
        file = attachments.file_for(message, bubble.id == bubbles[-1].id, world)
    except Invalid as error:
        return Receipt(outcome=SendOutcome.REJECTED, note=str(error))
    return channel.send(bubble, file)


def _ready(
    message: Message, bubble: Bubble, bubbles: Sequence[Bubble], job: Job, world: World
) -> bool:
    """Whether the bubble can be sent now. If not, the job has been requeued or finished."""
    store, begun = world.store, outbox.begun(bubbles)
    capacity = routing.capacity(world, message.channel, message.kind)
    until = None
    if capacity == 0:
        note = f"{message.channel} cannot take it now"
        others = other_channels(message, world.settings)
        if not begun and (other := routing.route(world, message.kind, others)):
            _reroute(message, other, note, job, world)
        elif lapses(message, begun, world.now()):
            store.jobs.finish(job)
            close_message(message, bubbles, BlockReason.NO_CHANNEL, world)
        else:
            again = jobs.released(job, JobState.QUEUED)
            store.jobs.update(again.replace(due_at=world.now() + _RETRY_AFTER, error=note))
        return False
    texts = channel_state.current_texts(message, bubbles, world)
    fitted = fit(attachments.with_file_note(message, texts, world), message.channel, capacity)
    if not begun and fitted != [each.text for each in bubbles]:
        store.bubbles.replace(message.id, fitted)
    elif (until := channel_state.ready_at(message, bubble, bubbles, job, world)) is None:
        return True
    store.jobs.update(jobs.released(job, JobState.QUEUED).replace(due_at=until or job.due_at))
    return False


def _fallback(message: Message, world: World) -> ChannelName | None:
    others = other_channels(message, world.settings)
    return routing.route_after(world, message.kind, message.channel, others)


def _reroute(message: Message, channel: ChannelName, why: str, job: Job, world: World) -> None:
    world.store.outbox.save(message.replace(channel=channel), Cause("reroute", why, world.now()))
    if channel == "host":  # a host claims its messages itself
        world.store.jobs.drop(job)
    else:
        world.store.jobs.update(jobs.released(job, JobState.QUEUED).replace(waits=0))


def schedule_reminders(world: World) -> None:
    follow_zone(world)
    for reminder in world.store.reminders.due(world.now()):
        world.enqueue(FireReminder(reminder_id=reminder.id))


def fire(payload: FireReminder, job: Job, world: World) -> None:
    with world.finishing(job):
        reminder = firing.ready(payload.reminder_id, world)
        if reminder and not firing.waits_for_words(reminder, world):
            firing.fire(reminder, world)


ACTOR = ActorSpec(
    "sender",
    handlers={Deliver: deliver, FireReminder: fire},
    on_tick=[corrected_reminders.settle, schedule_reminders, host_offers.schedule],
)
