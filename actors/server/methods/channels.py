"""Serves the methods for the chat platforms."""

from collections.abc import Callable

from actors.server.control import Control
from actors.server.methods.registry import WRITE_TIMEOUT_S, controls
from config.channels import PlatformName
from kind.errors import Invalid
from kind.mind.contact import pairing
from kind.protocol import channels as p
from kind.protocol.method import Nothing


@controls(p.CHANNEL_LIST)
def list_channels(_: Nothing, daemon: Control) -> p.ChannelList:
    names = daemon.world.settings.channels.platforms()
    return p.ChannelList(channels=[view(name, daemon) for name in names])


@controls(p.CHANNEL_PAIR)
def pair(request: p.ChannelRequest, daemon: Control) -> p.PairingCode:
    return p.PairingCode(**invite(request.name, daemon).non_null("code", "expires_at"))


@controls(p.CHANNEL_UNPAIR)
def unpair(request: p.ChannelRequest, daemon: Control) -> Nothing:
    return forget_owner(request.name, daemon)


def invite(
    name: PlatformName, daemon: Control, on_paired: Callable[[], object] | None = None
) -> pairing.Invitation:
    daemon.reloader.reload()  # the channel may have been added a moment ago
    daemon.listeners.follow_settings(afresh=name)
    if listener := daemon.listeners.get(name):
        return listener.inbound.invite(on_paired)
    if daemon.reloader.error:
        raise daemon.reloader.error
    raise Invalid(
        f"{name} is not set up; see `kin channel add`",
        zh=f"还没有设置 {name}，请先运行 `kin channel add`",
    )


def forget_owner(name: PlatformName, daemon: Control) -> Nothing:
    daemon.reloader.reload()
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        daemon.world.store.pairings.put(pairing.ChannelPairing(id=name))
    return Nothing()


def view(name: PlatformName, daemon: Control) -> p.ChannelView:
    world, listener = daemon.world, daemon.listeners.get(name)
    invitation = listener.inbound.invitation if listener else None
    fault = listener.fault if listener else None
    paired, now = world.store.pairings.of(name), world.now()
    found = p.ChannelView(
        name=name,
        connected=bool(listener and listener.connected),
        fault=str(fault) if fault else None,
        fault_text=fault.say(world.settings.language) if fault else None,
        paired=paired.owner is not None,
        invitation=("open" if invitation.stands(now) else "lapsed") if invitation else None,
        heard_at=paired.heard_at,
    )
    if window := world.settings.channels.window(name):
        left = pairing.sends_left(paired, window, now, reminder=True)
        return found.replace(
            sends_left=left, shuts_at=pairing.shuts_at(paired, window) if left else None
        )
    return found
