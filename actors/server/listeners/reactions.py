"""Saves the owner's reactions. Kin remembers them, and does not answer them."""

from collections.abc import Sequence

from actors.runtime.world import World
from actors.services.intake import receive
from kind.channels.bot import Incoming
from kind.mind.contact.pairing import ChannelPairing
from kind.mind.sources import REACTION, Role, new_source


def save(reactions: Sequence[Incoming], paired: ChannelPairing, world: World) -> None:
    for each in reactions:
        if each.sender == paired.owner:
            key, now = f"{REACTION}{paired.id}:{each.id}", world.now()
            at = min(each.at, now)
            source = new_source(key, Role.OWNER, each.text, now, at=at, channel=paired.id)
            with world.store.write():
                receive.receive(world, [source])
                world.store.bubbles.mark_read(paired.id, each.reply_to, at)
