"""Chooses the channel for a message."""

from collections.abc import Iterable
from datetime import datetime

from actors.runtime.world import World
from config.channels import PLATFORMS, ChannelName
from kind.mind.contact import pairing
from kind.mind.outbox import MessageKind


def route(
    world: World,
    kind: MessageKind = MessageKind.PROACTIVE,
    among: Iterable[ChannelName] | None = None,
) -> ChannelName | None:
    """Returns the first of the owner's channels that can take a message now."""
    names = world.settings.contact.channel if among is None else among
    return next((name for name in names if capacity(world, name, kind) != 0), None)


def route_after(
    world: World, kind: MessageKind, failed: ChannelName, order: Iterable[ChannelName]
) -> ChannelName | None:
    """Routes only to channels after `failed`, so that two cannot pass a message back and forth."""
    names = list(dict.fromkeys(order))
    return route(world, kind, names[names.index(failed) + 1 :] if failed in names else names)


def capacity(world: World, name: ChannelName, kind: MessageKind) -> int | None:
    """Returns how many bubbles the channel can take now, or None for no limit."""
    channels, now = world.settings.channels, world.now()
    if not channels.is_set_up(name):
        return 0
    if name not in PLATFORMS:
        return None
    paired = world.store.pairings.of(name)
    if paired.owner is None:
        return 0
    if window := channels.window(name):
        reminder = kind is MessageKind.REMINDER
        return pairing.max_sends_per_message(
            pairing.sends_left(paired, window, now, reminder=reminder)
        )
    return None


def reachable_until(world: World) -> datetime | None:
    """Returns when the last channel closes if the owner stays silent, or None if one never does."""
    until = world.now()
    for name in world.settings.contact.channel:
        if name not in PLATFORMS:
            return None
        paired = world.store.pairings.of(name)
        if paired.owner and (window := world.settings.channels.window(name)):
            until = max(until, pairing.shuts_at(paired, window) or until)
        elif paired.owner:
            return None
    return until
