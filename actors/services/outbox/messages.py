"""Puts a message in the outbox. Its text and ids are durable before anything is sent."""

from collections.abc import Sequence

from actors.runtime.payloads import Deliver
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.outbox import attachments, routing
from config.channels import CHANNELS, PLATFORMS, ChannelName
from config.language import Phrase
from kind.judge.rules import RulesJudge
from kind.mind import attention
from kind.mind.contact.split_bubbles import fit
from kind.mind.history import DAEMON, Cause
from kind.mind.outbox import ANSWERS, Message, MessageKind
from kind.mind.sources import Role, Source
from store.tables.singletons import Notices

_MADE_FOR_YOU = Phrase("我做了个东西，想给你看看", "I made something, and wanted you to see it")
_NO_MODEL = Phrase(
    "还没有设置模型，所以 Kin 不能聊天，但会记住你的话。"
    "设置方法：在 Kin 所在的电脑上运行 `kin model`。",
    "No model is set, so Kin cannot converse, though it remembers what you write. To set one, "
    "run `kin model` on the computer where Kin lives.",
)


def enqueue_message(
    world: World,
    kind: MessageKind,
    bubbles: Sequence[str],
    reason: str,
    evidence: Sequence[Source],
    judge: str = DAEMON,
    **fields: object,
) -> Message:
    """Saves a message and enqueues its delivery. `fields` override its own, such as `channel`."""
    store, now = world.store, world.now()
    if offered := store.works.made.offered_by(str(fields.get("desire_id"))):
        fields["work_id"] = offered.id
        if judge == RulesJudge.name:  # its templates know nothing of works
            bubbles = [_MADE_FOR_YOU.say(world.settings.language)]
            fields["gist"] = f"{bubbles[0]} {offered.name}"
    with_file = _file_channel(world, kind, evidence) if fields.get("work_id") else None
    channel = with_file or _channel(world, kind, evidence)
    message = Message(id=store.outbox.new_id(), kind=kind, channel=channel, created_at=now)
    cause = Cause("draft", reason, now, evidence, judge)
    message = store.outbox.save(message.replace(**fields), cause)
    capacity = routing.capacity(world, message.channel, kind)
    texts = attachments.with_file_note(message, bubbles, world)
    store.bubbles.add(message.id, fit(texts, message.channel, capacity))
    if message.channel != "host":  # a host claims its messages itself
        world.enqueue(Deliver(message_id=message.id))
    return message


def _channel(world: World, kind: MessageKind, evidence: Sequence[Source]) -> ChannelName:
    if kind not in ANSWERS:
        return routing.route(world, kind) or world.settings.contact.channel[0]
    # An answer goes back to where it was asked for.
    asked_on = evidence[-1].channel if evidence else None
    return next((name for name in world.settings.channels.platforms() if name == asked_on), "local")


def _file_channel(
    world: World, kind: MessageKind, evidence: Sequence[Source]
) -> ChannelName | None:
    """Returns the first channel that takes files, or None if answering the owner's message."""
    if kind in ANSWERS and evidence and evidence[-1].role is Role.OWNER:
        return None
    order = world.settings.contact.channel
    return routing.route(world, kind, [c for c in order if CHANNELS[c].files == "upload"])


def record_failed_attempt(world: World) -> None:
    """Records that no message was sent. Call it after settling both the job and the desire."""
    stored = world.store.singletons.attention
    mind = snapshot.full_snapshot(world)
    stored.set(attention.after_failed_attempt(stored.get(), mind, world.settings))


def notify_once(
    world: World, topic: str, about: str, text: Phrase, source: Source, **fields: object
) -> None:
    """Replies with a notice, unless the last one on this topic had the same `about`."""
    given = world.store.singletons.notices.get().about
    if given.get(topic) != about:
        world.store.singletons.notices.set(Notices(about=given | {topic: about}))
        bubbles = [text.say(world.settings.language, **fields)]
        enqueue_message(world, MessageKind.NOTICE, bubbles, topic, [source])


def clear_notice(world: World, topic: str) -> None:
    given = dict(world.store.singletons.notices.get().about)
    if given.pop(topic, None) is not None:
        world.store.singletons.notices.set(Notices(about=given))


def notify_no_model(source: Source, world: World) -> None:
    if source.channel in PLATFORMS:  # `kin chat` shows its own notice
        notify_once(world, f"no_model:{source.channel}", "", _NO_MODEL, source)
