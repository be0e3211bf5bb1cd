"""The sender rechecks, delivers one bubble at a time, and settles receipts. It calls no model.

A bubble is durably `sending` before it leaves. So after a crash it is never sent blindly: the
channel is first asked what became of it.
"""

from collections.abc import Sequence
from datetime import timedelta

from actors.runtime.payloads import Deliver, Look, Tick
from actors.runtime.runner import postpone
from actors.runtime.world import World
from actors.services.intake import receive
from actors.services.mind import snapshot
from actors.services.outbox import attachments, channel_state, routing
from actors.services.outbox.messages import record_failed_attempt
from actors.services.tasks import reminders
from actors.services.works import deliveries
from config.channels import ChannelName
from config.language import Phrase
from kind import jobs
from kind.jobs import Job, JobState
from kind.mind import desires, outbox
from kind.mind.contact import gate, receipts
from kind.mind.contact.gate import BlockReason
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.contact.split_bubbles import fit
from kind.mind.history import Cause
from kind.mind.outbox import ANSWERS, Bubble, BubbleState, Message, MessageKind, MessageState
from kind.mind.proposal import Trigger
from kind.mind.sources import Role, new_source

# A channel that has put a message off this often gives way to the next.
_WAITS_BEFORE_FALLBACK = 3
_LOOK_AGAIN = timedelta(minutes=1)
# The fates after which the next step need not wait.
_PROGRESS = (SendOutcome.ACCEPTED, SendOutcome.REJECTED, SendOutcome.UNKNOWABLE, SendOutcome.SHUT)

# What each ending of a message means for its desire. What may have arrived is never redrafted.
_ENDINGS: dict[MessageState, tuple[desires.DesireAction, Phrase]] = {
    MessageState.ACCEPTED: ("complete", Phrase("已送达", "It was delivered")),
    MessageState.PARTIAL: ("complete", Phrase("送达了一部分", "Part of it was delivered")),
    MessageState.UNCONFIRMED: ("abandon", Phrase("可能已送达", "It was possibly sent")),
    MessageState.REJECTED: ("abandon", Phrase("渠道拒收", "The channel refused it")),
    MessageState.CANCELLED: ("resume", Phrase("没有发出", "It was not sent")),
}


def deliver(payload: Deliver, job: Job, world: World) -> None:
    store = world.store
    with store.write():
        message, bubbles = (
            store.outbox.get(payload.message_id),
            store.bubbles.of(payload.message_id),
        )
        bubble = outbox.next_bubble(bubbles)
        fresh = bubble is not None and bubble.state is BubbleState.UNSENT
        hold = recheck(message, bubbles, world) if bubble else None
        if bubble is None or (fresh and hold):
            store.jobs.finish(job)
            close_message(message, bubbles, hold, world)
            return
        if fresh and not _ready(message, bubble, bubbles, job, world):
            return
        if fresh:
            bubble = bubble.to(BubbleState.SENDING, sent_at=world.now())
            store.bubbles.update(bubble)
            channel_state.count_send(message.channel, world)

    channel = channel_state.open_channel(message.channel, world)
    if channel is None:
        receipt = Receipt(
            outcome=SendOutcome.UNREACHABLE, note=f"{message.channel} is no longer set up"
        )
    elif fresh:
        receipt = attachments.send(channel, message, bubble, bubbles, world)
    elif not hold and channel_state.may_repeat(message, bubble, world):
        receipt = receipts.of_repeat(attachments.send(channel, message, bubble, bubbles, world))
    else:
        receipt = channel.reconcile(bubble)

    with store.write():
        message = store.outbox.get(message.id)  # what it says may have been forgotten meanwhile
        channel_state.record_receipt(message.channel, receipt, world, counted=fresh)
        if fresh:
            settled = receipts.after_send(bubble, receipt)
        else:
            settled = receipts.after_reconcile(bubble, receipt, world.now())
        begun = outbox.begun([each for each in bubbles if each.id != bubble.id])
        gives_way = not begun and _gives_way(message, receipt, fresh, job)
        if other := _fallback(message, world) if gives_way else None:
            settled = bubble.to(BubbleState.UNSENT, sent_at=None)
        store.bubbles.update(settled.replace(note=None) if message.needs_review else settled)
        if settled.state is BubbleState.ACCEPTED:
            record_sent(message, settled, world)
        if other:
            _reroute(message, other, receipt.note or "", job, world)
        elif receipt.outcome in _PROGRESS or (not fresh and receipt.outcome is SendOutcome.ABSENT):
            store.jobs.update(jobs.released(job, JobState.QUEUED))
        else:
            store.jobs.update(postpone(job, receipt.note or "", receipt.retry_after_s, world))


def _ready(
    message: Message, bubble: Bubble, bubbles: Sequence[Bubble], job: Job, world: World
) -> bool:
    """Whether the bubble can leave now. If not, its job has been dealt with."""
    store, begun = world.store, outbox.begun(bubbles)
    room, texts = routing.capacity(world, message.channel, message.kind), [b.text for b in bubbles]
    until = None
    if room == 0:
        shut = f"{message.channel} cannot take it now"
        if not begun and (other := routing.route(world, message.kind, _others(message, world))):
            _reroute(message, other, shut, job, world)
        elif _lapses(message, begun, world):
            store.jobs.finish(job)
            close_message(message, bubbles, BlockReason.NO_CHANNEL, world)
        else:
            again = jobs.released(job, JobState.QUEUED)
            store.jobs.update(again.replace(due_at=world.now() + _LOOK_AGAIN, error=shut))
        return False
    worded = attachments.with_file_note(
        message, channel_state.current_texts(message, bubbles, world), world
    )
    fitted = fit(worded, message.channel, room)
    if not begun and fitted != texts:
        store.bubbles.replace(message.id, fitted)
    elif (until := channel_state.ready_at(message, bubble, bubbles, job, world)) is None:
        return True
    store.jobs.update(jobs.released(job, JobState.QUEUED).replace(due_at=until or job.due_at))
    return False


def recheck(message: Message, bubbles: Sequence[Bubble], world: World) -> BlockReason | None:
    if message.needs_review:
        return BlockReason.DESIRE_ENDED
    if message.desire_id is None:
        return None  # it was asked for
    desire = world.store.desires.get(message.desire_id)
    hold = snapshot.block_reason(desire, message.heard_seq, world)
    if hold or outbox.begun(bubbles):
        return hold
    if desire.revision > message.revision:
        return BlockReason.DESIRE_CHANGED
    return BlockReason.STALE if world.now() - message.created_at > gate.DRAFT_KEEPS else None


def _lapses(message: Message, begun: bool, world: World) -> bool:
    """Whether a message that no channel can take ends, rather than waits.

    What was unasked is judged again when a channel opens. The tail of an old answer, which can
    go nowhere else, must not keep Kin from writing on the other channels.
    """
    old = world.now() - message.created_at > gate.DRAFT_KEEPS
    return message.kind is MessageKind.PROACTIVE or (begun and old and message.kind in ANSWERS)


def _gives_way(message: Message, receipt: Receipt, fresh: bool, job: Job) -> bool:
    """An answer belongs where it was asked for, so it waits out a short outage."""
    waited = job.waits >= _WAITS_BEFORE_FALLBACK
    if fresh and receipt.outcome is SendOutcome.UNREACHABLE:
        return waited or message.kind not in ANSWERS
    return (fresh and receipt.outcome is SendOutcome.REJECTED) or (
        waited and receipt.outcome is SendOutcome.ABSENT
    )


def _others(message: Message, world: World) -> list[ChannelName]:
    """Where else it may go, in order. A host takes no answers: it only writes first."""
    order = list(dict.fromkeys(world.settings.contact.channel))
    if message.kind not in ANSWERS:
        return order
    if message.channel not in order and message.channel in world.settings.channels.platforms():
        return []  # the owner has named nothing to stand in for it
    return [name for name in order if name != "host"] or ["local"]


def _fallback(message: Message, world: World) -> ChannelName | None:
    return routing.route_after(world, message.kind, message.channel, _others(message, world))


def _reroute(message: Message, channel: ChannelName, why: str, job: Job, world: World) -> None:
    world.store.outbox.save(message.replace(channel=channel), Cause("reroute", why, world.now()))
    if channel == "host":  # a host claims its own
        world.store.jobs.drop(job)
    else:
        world.store.jobs.update(jobs.released(job, JobState.QUEUED).replace(waits=0))


def record_sent(message: Message, bubble: Bubble, world: World) -> None:
    if message.kind is not MessageKind.NOTICE:
        said = new_source(
            bubble.id,
            Role.KIN,
            bubble.text,
            world.now(),
            at=bubble.sent_at or world.now(),
            channel=message.channel,
        )
        receive.receive(world, [said])


def close_message(
    message: Message, bubbles: Sequence[Bubble], hold: BlockReason | None, world: World
) -> None:
    store, language = world.store, world.settings.language
    for bubble in bubbles:
        if bubble.state is BubbleState.UNSENT:
            store.bubbles.update(bubble.to(BubbleState.CANCELLED, note=hold))
    if message.channel != "local":  # or the local inbox would have to pass over them for ever
        store.bubbles.mark_shown([bubble.id for bubble in bubbles], world.now())
    state = outbox.outcome(store.bubbles.of(message.id))
    action, ending = _ENDINGS[state]
    reason = ending.say(language) + (f": {gate.REASONS[hold].say(language)}" if hold else "")
    sent_at = max((bubble.sent_at for bubble in bubbles if bubble.sent_at), default=None)
    store.outbox.save(
        message.replace(state=state, sent_at=sent_at), Cause(state, reason, world.now())
    )
    if message.kind is MessageKind.REMINDER and state in reminders.MISSED:
        reminders.record_missed(message, world)
    if message.work_id:
        deliveries.on_message_closed(
            message.replace(state=state), store.bubbles.of(message.id), world
        )
    if message.desire_id is None:
        return
    desire = store.desires.get(message.desire_id)
    # One that its author has set waiting stays so, unless it has in fact been said.
    if desire.state is desires.IN_PROGRESS or (sent_at and desire.state in desires.LIVE):
        store.desires.save(desires.step(desire, action), Cause(action, reason, world.now()))
    if state is MessageState.REJECTED:
        record_failed_attempt(world)
    else:
        world.enqueue(Look(occasion=Trigger.MESSAGE_SENT) if sent_at else Tick())
