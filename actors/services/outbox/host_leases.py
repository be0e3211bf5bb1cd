"""A host's side of the host channel: claim an intent, recheck the draft, settle each receipt.

Bubbles become `sending` as soon as a host is told to send them, so those of a host that dies are
never offered to another.
"""

from datetime import timedelta

from actors.runtime.world import World
from actors.services.outbox import attachments, channel_state, delivery, drafts, host_offers
from actors.services.outbox.messages import record_failed_attempt
from config.language import Phrase
from kind.errors import Conflict, Invalid
from kind.judge.interface import Draft
from kind.mind import outbox
from kind.mind.contact import gate
from kind.mind.contact.gate import BlockReason
from kind.mind.history import HOST
from kind.mind.outbox import Bubble, BubbleState, Message
from kind.protocol.hosts import RecheckRequest, Settled, SettleRequest, Verdict
from store.tables.hosts import Lease, Offer

_OVER = Phrase("这次认领已经结束或过期", "The claim has ended or lapsed")


def claim(lease_s: float, world: World) -> Lease | None:
    store = world.store
    host_offers.end_expired_leases(world)
    for waiting in host_offers.unclaimed(world):
        new = Lease(id=store.db.new_id("clm"), lease_s=lease_s, lapses_at=world.now())
        if isinstance(waiting, Offer):
            if not host_offers.cancel_if_blocked(waiting, world):
                revision = store.desires.get(waiting.id).revision
                return _renew(new.replace(desire_id=waiting.id, desire_revision=revision), world)
        elif block := _block_reason(waiting, world):
            host_offers.close(waiting, block, world)
        else:
            bubbles = store.bubbles.of(waiting.id)
            texts = channel_state.current_texts(waiting, bubbles, world)
            texts = attachments.with_file_note(waiting, texts, world)  # it may have been rerouted
            if not outbox.begun(bubbles) and texts != [bubble.text for bubble in bubbles]:
                store.bubbles.replace(waiting.id, texts)
            return _renew(new.replace(message_id=waiting.id), world)
    return None


def recheck(request: RecheckRequest, world: World) -> Verdict:
    store = world.store
    host_offers.end_expired_leases(world)
    lease = store.hosts.leases.get(request.claim_id)
    message = store.outbox.find(lease.message_id or "")
    offered = store.hosts.offers.find(lease.desire_id or "")
    if lease.held and message and host_offers.is_open(message):
        _renew(lease, world)
        return _recheck_message(request, message, world)
    if lease.held and offered and message is None:
        return _recheck_draft(request, _renew(lease, world), offered, world)
    store.hosts.leases.put(lease.replace(held=False))
    reason = _OVER.say(world.settings.language)
    return Verdict(verdict="stop", reason=reason, message_id=lease.message_id)


def settle(request: SettleRequest, world: World) -> Settled:
    store = world.store
    before = store.bubbles.get(request.bubble_id)
    message = store.outbox.get(before.message_id)
    if message.channel != "host" or before.state is BubbleState.UNSENT:
        raise Invalid(f"no host was told that {before.id} may go")
    bubble = _apply_receipt(before, request, world)
    store.bubbles.update(bubble)
    if bubble.platform_id and bubble.read_at and not before.read_at:
        store.bubbles.mark_read(message.channel, bubble.platform_id, bubble.read_at)
    if bubble.state is not before.state:
        if bubble.state is BubbleState.ACCEPTED:
            delivery.record_sent(message, bubble, world)
        _close_or_renew(message, bubble, world)
    state = store.outbox.get(message.id).state
    return Settled(bubble=bubble, message_state=state, duplicate=bubble == before)


def _renew(lease: Lease, world: World) -> Lease:
    expires_at = host_offers.LEASE_CLOCK.now() + timedelta(seconds=lease.lease_s)
    lease = lease.replace(lapses_at=expires_at)
    world.store.hosts.leases.put(lease)
    return lease


def _block_reason(message: Message, world: World) -> BlockReason | None:
    """Runs the sender's recheck, treating unsettled bubbles as unsent."""
    bubbles = [
        each.to(BubbleState.UNSENT) if each.state is BubbleState.SENDING else each
        for each in world.store.bubbles.of(message.id)
    ]
    return delivery.recheck(message, bubbles, world)


def _stopped(block: BlockReason, message_id: str | None, world: World) -> Verdict:
    reason = gate.REASONS[block].say(world.settings.language)
    return Verdict(verdict="stop", hold=block, reason=reason, message_id=message_id)


def _recheck_draft(request: RecheckRequest, lease: Lease, offered: Offer, world: World) -> Verdict:
    store, draft = world.store, _draft(request)
    if request.action == "send" and not request.bubbles:
        raise Invalid("bubbles: this intent is not written yet, so send needs them")
    if block := host_offers.cancel_if_blocked(offered, world):
        return _stopped(block, None, world)
    desire = store.desires.get(offered.id)
    if desire.revision != lease.desire_revision:  # edited, so it is offered again
        store.hosts.leases.put(lease.replace(held=False))
        return _stopped(BlockReason.DESIRE_CHANGED, None, world)
    draft = drafts.unless_banned(draft, world)
    if draft.action == "send":
        for mention in draft.findings:  # reject a wrong id, or the finding would stay untold
            store.explorations.findings.get(mention.finding_id)
        shown = drafts.evidence(desire, world)
        result = drafts.enqueue_if_new(
            draft, desire, offered.heard_seq, shown, HOST, world, for_host=True
        )
        if isinstance(result, Message):
            store.hosts.offers.drop(offered.id)
            store.hosts.leases.put(lease.replace(message_id=result.id))
            return _mark_sending(result, world)
        draft = drafts.withdrawal_as_repeat(world)
        if not offered.redrafted:
            store.hosts.offers.put(offered.replace(redrafted=True))
            return Verdict(verdict="redraft", reason=draft.reason, too_close_to=result.text)
    store.hosts.offers.drop(offered.id)
    store.hosts.leases.put(lease.replace(held=False))
    drafts.wait_or_withdraw(draft, desire, HOST, world)
    record_failed_attempt(world)
    return Verdict(verdict="stop", reason=draft.reason)


def _recheck_message(request: RecheckRequest, message: Message, world: World) -> Verdict:
    bubbles = world.store.bubbles.of(message.id)
    if block := _block_reason(message, world):
        host_offers.close(message, block, world)
        return _stopped(block, message.id, world)
    if request.action == "send":
        if not set(request.bubbles) <= {bubble.text for bubble in bubbles}:
            raise Conflict("conflict: its bubbles are fixed already; leave them out")
        return _mark_sending(message, world)
    if message.desire_id is None:
        raise Invalid(f"a reminder was asked for, so it cannot {request.action}")
    if not any(each.state in (outbox.ACCEPTED, outbox.UNCONFIRMED) for each in bubbles):
        desire = world.store.desires.get(message.desire_id)
        drafts.wait_or_withdraw(_draft(request), desire, HOST, world)
    host_offers.close(message, None, world)
    record_failed_attempt(world)
    return Verdict(verdict="stop", reason=request.reason or "", message_id=message.id)


def _draft(request: RecheckRequest) -> Draft:
    return Draft(**request.non_null("action", "bubbles", "findings", "reason", "wait_minutes"))


def _mark_sending(message: Message, world: World) -> Verdict:
    bubbles = world.store.bubbles
    for bubble in bubbles.of(message.id):
        if bubble.state is BubbleState.UNSENT:
            bubbles.update(bubble.to(BubbleState.SENDING, sent_at=world.now()))
    going = [each for each in bubbles.of(message.id) if each.state is BubbleState.SENDING]
    return Verdict(verdict="go", message_id=message.id, bubbles=going)


def _apply_receipt(bubble: Bubble, receipt: SettleRequest, world: World) -> Bubble:
    """Applies a receipt to a bubble. Acceptance overrides any assumed state, and is final."""
    accepted = bubble.state is BubbleState.ACCEPTED
    other_id = receipt.platform_id not in (None, bubble.platform_id)
    if accepted and (receipt.state == "rejected" or other_id):
        raise Conflict(f"conflict: {bubble.id} was accepted as {bubble.platform_id}")
    if receipt.state == "read":
        if not accepted:
            raise Invalid(f"{bubble.id} is {bubble.state}: settle it as accepted first")
        return bubble.replace(read_at=bubble.read_at or world.now())
    state = BubbleState(receipt.state)
    if accepted or (bubble.state is outbox.REJECTED and state is not outbox.ACCEPTED):
        return bubble
    return bubble.replace(
        state=state,
        platform_id=receipt.platform_id if state is outbox.ACCEPTED else None,
        sent_at=None if state is outbox.REJECTED else bubble.sent_at or world.now(),
        doubts=outbox.MAX_DOUBTS if state is outbox.UNCONFIRMED else 0,
        note=None,
    )


def _close_or_renew(message: Message, settled: Bubble, world: World) -> None:
    """Closes the message on its last receipt or a rejection. A late receipt amends the result."""
    more = any(each.state is BubbleState.SENDING for each in world.store.bubbles.of(message.id))
    if not more or settled.state is BubbleState.REJECTED:
        host_offers.close(message, None, world)
    for lease in world.store.hosts.leases.held():
        if lease.message_id == message.id:
            _renew(lease, world)
