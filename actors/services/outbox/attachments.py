"""Attaches a work to a message. The last bubble names the file and carries it."""

from collections.abc import Sequence
from pathlib import Path

from actors.runtime.world import World
from config.channels import CHANNELS
from config.language import Phrase
from kind import work_files
from kind.errors import Invalid
from kind.mind import works
from kind.mind.outbox import Message, MessageKind
from kind.mind.works import DeliveryState, Work
from kind.work_files import File

_ELSEWHERE = Phrase(
    "这里发不了文件，我把它放在 {path}", "I cannot send files here, so I have left it at {path}"
)


def path_of(work: Work, world: World) -> Path:
    return world.home.works / work.id / work.name


def load(work: Work, world: World) -> File:
    file = work_files.read(path_of(work, world))
    if file.sha256 != work.bytes_id:
        raise Invalid("the file has changed since it was checked", zh="文件在检查之后被改动过")
    return file


def delivery_state(work: Work, world: World) -> DeliveryState | None:
    """Returns the furthest delivery state among all works with this content."""
    store = world.store.works
    same_content = store.made.with_content(work.content_id)
    deliveries = [each for other in same_content for each in store.deliveries.of(other.id)]
    return works.best_delivery_state(deliveries)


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
    """Returns the texts with the file note for the message's channel, replacing any earlier one."""
    work = world.store.works.made.find(message.work_id) if message.work_id else None
    if work is None:
        return list(texts)
    path = path_of(work, world)
    elsewhere = _ELSEWHERE.say(world.settings.language, path=path)
    endings = {"upload": f"📎 {work.name}", "path": f"📎 {path}", "none": elsewhere}
    *said, last = texts or [""]
    for ending in endings.values():
        last = last.removesuffix(ending)
    return [*said, *filter(None, [last.rstrip()]), endings[CHANNELS[message.channel].files]]


def file_for(message: Message, is_last: bool, world: World) -> File | None:
    """Returns the file to send with a bubble, if any. Raises `Invalid` if it cannot be sent.

    It is checked before every bubble, so that none announces a file that cannot follow.
    """
    if message.work_id is None:
        return None
    work = world.store.works.made.find(message.work_id)
    if work is None or work.needs_review:
        raise Invalid("the work no longer stands", zh="这件作品已经不作数了")
    file = load(work, world)
    return file if is_last and CHANNELS[message.channel].files == "upload" else None
