"""Offers and sends works, and records their deliveries."""

from collections.abc import Sequence

from actors.runtime.world import World
from actors.services.outbox import attachments, messages
from actors.services.tasks import evidence, tasks
from actors.services.works import storage
from config.language import Phrase
from kind.errors import Invalid
from kind.mind import desires, works
from kind.mind.desires import Desire
from kind.mind.history import DAEMON, Cause
from kind.mind.outbox import Bubble, BubbleState, Message, MessageKind, MessageState
from kind.mind.sources import Role, Source, source_id
from kind.mind.tasks import Status, StepKind
from kind.mind.works import Delivery, DeliveryState, Work

_ASKED = Phrase("你要的东西", "You asked for it")
_OFFERED = Phrase("做好了，想给对方看看", "It is made, and they may like to see it")
# Receipts name a work by its id alone, so that forgetting its words need not reach them.
_RECEIPTS = {
    DeliveryState.ACCEPTED: Phrase("作品 {id} 已经送到", "The work {id} was delivered"),
    DeliveryState.UNCONFIRMED: Phrase("作品 {id} 可能已送达", "The work {id} was possibly sent"),
    DeliveryState.MENTIONED: Phrase(
        "渠道不收文件，只说了作品 {id} 放在哪里",
        "The channel takes no files, so the owner was told where the work {id} is",
    ),
    DeliveryState.FAILED: Phrase("作品 {id} 没有送到", "The work {id} was not delivered"),
}


def offer(work: Work, grounds: Sequence[Source], world: World) -> None:
    """Creates a desire to send the work, which the judge and contact gate treat like any other."""
    store, language = world.store, world.settings.language
    unsent = (None, DeliveryState.FAILED)
    if not _offers(work, world) and attachments.delivery_state(work, world) in unsent:
        cause = Cause("create", _OFFERED.say(language), world.now(), grounds)
        desire = store.desires.save(works.offer(store.desires.new_id(), work, language), cause)
        offered = work.replace(offer_id=desire.id)
        store.works.made.save(offered, Cause("offer", work.reason, cause.now))


def send_requested(work: Work, words: Sequence[str], asked: Sequence[Source], world: World) -> None:
    """Sends a work that the owner asked for, on the channel where they last asked."""
    if work.needs_review:
        raise Invalid(
            "that work rests on something that was corrected or forgotten",
            zh="这件作品依据的内容已经被更正或忘掉了",
        )
    if _is_being_sent(work, world):
        return
    attachments.load(work, world)
    reason = _ASKED.say(world.settings.language)
    _withdraw_offers(work, reason, world)
    messages.enqueue_message(world, MessageKind.REPLY, words, reason, asked, work_id=work.id)


def on_message_closed(message: Message, bubbles: Sequence[Bubble], world: World) -> None:
    """Records the delivery when a message with a work closes, unless it was cancelled."""
    work = world.store.works.made.find(message.work_id or "")
    if work is None or work.needs_review or message.state is MessageState.CANCELLED:
        return
    carrier = bubbles[-1]
    delivery = Delivery(
        id=message.id.replace("msg_", "del_"),
        work_id=work.id,
        message_id=message.id,
        channel=message.channel,
        state=works.delivery_state(carrier, message.channel),
        platform_id=carrier.platform_id,
        at=carrier.sent_at or world.now(),
    )
    record(delivery, work, DAEMON, world)
    if said := world.store.sources.find(source_id(carrier.id)):
        storage.attach(work, [said], DAEMON, world)


def record(delivery: Delivery, work: Work, judge: str, world: World) -> None:
    store = world.store
    if store.works.deliveries.find(delivery.id):
        return
    said = _RECEIPTS[delivery.state].say(world.settings.language, id=work.id)
    receipt = evidence.record(f"work:{delivery.id}", Role.RECEIPT, said, world)
    store.works.deliveries.save(delivery, Cause("deliver", said, world.now(), [receipt], judge))
    storage.attach(work, [receipt], judge, world)
    if delivery.state is DeliveryState.ACCEPTED:
        _withdraw_offers(work, said, world)
    if task := store.tasks.find(work.task_id or ""):
        reached = delivery.state in (DeliveryState.ACCEPTED, DeliveryState.MENTIONED)
        status = Status.SUCCEEDED if reached else Status.FAILED
        tasks.report(task, delivery.id, StepKind.DELIVERY, said, world, status=status)


def _is_being_sent(work: Work, world: World) -> bool:
    """Whether the work is being sent. An offer can be cancelled, so counts only once it is sent."""
    message = attachments.pending_message(work, world)
    if message and message.kind is MessageKind.PROACTIVE:
        return world.store.bubbles.of(message.id)[-1].state is not BubbleState.UNSENT
    return message is not None


def _offers(work: Work, world: World) -> list[Desire]:
    """Returns the live desires to send any work with this content."""
    offer_ids = {other.offer_id for other in world.store.works.made.with_content(work.content_id)}
    return [desire for desire in world.store.desires.live() if desire.id in offer_ids]


def _withdraw_offers(work: Work, reason: str, world: World) -> None:
    cause = Cause("complete", reason, world.now())
    for desire in _offers(work, world):
        world.store.desires.save(desires.step(desire, "complete"), cause)
