"""Shows the owner that Kin is writing. The sign has its own thread, which nothing waits for."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from actors.runtime.world import World
from actors.services.outbox import channel_state, routing
from config.channels import PLATFORMS
from kind.channels import open_bot
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.outbox import MessageKind
from kind.mind.sources import Source

log = logging.getLogger(__name__)

LONGEST_S = 120
_TURN_S = 5
# One sign at a time, or the end of one would take down the next.
_turns = {name: threading.Lock() for name in PLATFORMS}


@contextmanager
def shown(asked: Sequence[Source], world: World, wanted: bool = True) -> Iterator[None]:
    """Shows the sign where the last of the messages was written, until the block ends."""
    done = threading.Event()
    if wanted and asked and (paired := _pairing_to_show(asked[-1], world)):
        work = (paired, asked[-1], done, world)
        threading.Thread(target=_show, args=work, name="typing sign", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _pairing_to_show(source: Source, world: World) -> ChannelPairing | None:
    """Returns None unless an answer could go there now. Feishu's sign may make a phone ring."""
    for name, settings in world.settings.channels.platforms().items():
        if name == source.channel and settings.typing:
            with world.store.read():
                is_open = routing.capacity(world, name, MessageKind.REPLY) != 0
                if is_open and not channel_state.answer_waits_until(name, world):
                    return world.store.pairings.of(name)
    return None


def _show(paired: ChannelPairing, source: Source, done: threading.Event, world: World) -> None:
    ends_at = time.monotonic() + LONGEST_S

    def ended(within_s: float) -> bool:
        left_s = ends_at - time.monotonic()
        return done.wait(min(within_s, left_s)) or left_s <= within_s

    if not _turns[paired.id].acquire(timeout=_TURN_S):
        return
    try:
        bot = open_bot(paired.id, world.settings.channels, world.home, world.environ)
        bot.show_typing(paired, source.message_id.removeprefix(f"{paired.id}:"), ended)
    except Exception as error:  # whatever a platform answers, the reply goes without the sign
        log.debug("%s: no typing sign (%s)", paired.id, type(error).__name__)
    finally:
        _turns[paired.id].release()
