"""A message that hands over a work. Its last bubble names the file, and carries it."""

from collections.abc import Sequence
from pathlib import Path

from actors.runtime.world import World
from config.language import Phrase
from kind import work_files
from kind.channels.channel import Channel
from kind.errors import Invalid
from kind.mind import works
from kind.mind.contact.receipts import Receipt, SendOutcome
from kind.mind.outbox import Bubble, Message, MessageKind
from kind.mind.works import UPLOADS, DeliveryState, Work
from kind.work_files import File

_ELSEWHERE = Phrase(
    "这里发不了文件，我把它放在 {path}", "I cannot send files here, so I have left it at {path}"
)


def path_of(work: Work, world: World) -> Path:
    return world.home.works / work.id / work.name


def load(work: Work, world: World) -> File:
    file = work_files.read(path_of(work, world))
    if file.sha256 != work.bytes_id:
        raise Invalid("the file has changed since it was checked")
    return file


def delivery_state(work: Work, world: World) -> DeliveryState | None:
    """How far this content has got, whichever making of it was sent."""
    kept = world.store.works
    twins = kept.made.with_content(work.content_id)
    return works.standing([each for twin in twins for each in kept.deliveries.of(twin.id)])


def pending_message(work: Work, world: World) -> Message | None:
    kinds = (MessageKind.REPLY, MessageKind.PROACTIVE)
    pending = (each for kind in kinds for each in world.store.outbox.pending(kind))
    return next((each for each in pending if each.work_id == work.id), None)


def status(work: Work, world: World) -> str:
    if reached := delivery_state(work, world):
        return reached.value
    return "sending" if pending_message(work, world) else "not_sent"


def maker(work: Work) -> str:
    return "kin" if work.exploration_id else "host"


def with_file_note(message: Message, texts: Sequence[str], world: World) -> list[str]:
    """The texts, ending as the message's channel needs. It may have been meant for another."""
    work = world.store.works.made.find(message.work_id) if message.work_id else None
    if work is None:
        return list(texts)
    path = path_of(work, world)
    attached, by_path = f"📎 {work.name}", f"📎 {path}"
    elsewhere = _ELSEWHERE.say(world.settings.language, path=path)
    *said, last = texts or [""]
    for ending in (attached, by_path, elsewhere):
        last = last.removesuffix(ending)
    endings = dict.fromkeys(UPLOADS, attached) | {"local": by_path}
    return [*said, *filter(None, [last.rstrip()]), endings.get(message.channel, elsewhere)]


def send(
    channel: Channel, message: Message, bubble: Bubble, bubbles: Sequence[Bubble], world: World
) -> Receipt:
    """The file is checked before each bubble, so that none announces what cannot follow."""
    if message.work_id is None:
        return channel.send(bubble)
    work = world.store.works.made.find(message.work_id)
    if work is None or work.needs_review:
        return Receipt(outcome=SendOutcome.REJECTED, note="the work no longer stands")
    try:
        file = load(work, world)
    except Invalid as error:
        return Receipt(outcome=SendOutcome.REJECTED, note=str(error))
    carries = bubble.id == bubbles[-1].id and message.channel in UPLOADS
    return channel.send(bubble, file if carries else None)
