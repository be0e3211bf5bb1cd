"""Serves the methods for the chat platforms."""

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
    return p.ChannelList(channels=[_view(name, daemon) for name in names])


@controls(p.CHANNEL_PAIR)
def pair(request: p.ChannelRequest, daemon: Control) -> p.PairingCode:
    daemon.reloader.reload()  # the channel may have been added a moment ago
    daemon.listeners.follow_settings(afresh=request.name)
    if listener := daemon.listeners.get(request.name):
        return p.PairingCode(**listener.inbound.invite().non_null("code", "expires_at"))
    raise Invalid(daemon.reloader.error or f"{request.name} is not set up; see `kin channel add`")


@controls(p.CHANNEL_UNPAIR)
def unpair(request: p.ChannelRequest, daemon: Control) -> Nothing:
    daemon.reloader.reload()
    with daemon.world.store.write(WRITE_TIMEOUT_S):
        daemon.world.store.pairings.put(pairing.ChannelPairing(id=request.name))
    return Nothing()


def _view(name: PlatformName, daemon: Control) -> p.ChannelView:
    world, listener = daemon.world, daemon.listeners.get(name)
    invitation = listener.inbound.invitation if listener else None
    paired, now = world.store.pairings.of(name), world.now()
    view = p.ChannelView(
        name=name,
        connected=bool(listener and listener.connected),
        fault=listener.fault if listener else None,
        paired=paired.owner is not None,
        invitation=("open" if invitation.stands(now) else "lapsed") if invitation else None,
        heard_at=paired.heard_at,
    )
    if window := world.settings.channels.window(name):
        left = pairing.sends_left(paired, window, now, reminder=True)
        return view.replace(
            sends_left=left, shuts_at=pairing.shuts_at(paired, window) if left else None
        )
    return view
